# A scripted mode with zones and pickups.
extends: ../../../../server/modes/hill.yaml
