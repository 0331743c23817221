# Players against the server's enemies.
extends: pve
