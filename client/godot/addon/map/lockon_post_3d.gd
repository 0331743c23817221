@tool
class_name LockonPost3D
extends Marker3D
## Where the centre of a pickup, zone, barrier or smoke stands from the start of each round.
##
## Exporting the map lists it in the settings beside the map. Posts of one name must be alike.
## Turning or scaling a post does not turn or scale its object.

## The object's name in the server's settings, and in [member LockonSpawner3D.object_scenes].
@export var object_name := "health"
## What it is.
@export_enum("pickup", "zone", "barrier", "smoke") var kind := "pickup"
## Of a ball, or how near an actor's centre must come to a pickup.
@export_range(0.1, 50, 0.1, "or_greater", "suffix:m") var radius := 1.0
## Of a barrier or a zone that is a box along the world's axes. Leave it zero for a ball.
@export var size := Vector3.ZERO
## What a pickup gives, or what it takes to break a barrier. 0 is nothing, or unbreakable.
@export_range(0, 1000, 1, "or_greater") var health := 25.0
## How long a pickup takes to come back. 0 is never.
@export_range(0, 120, 1, "or_greater", "suffix:s") var respawn := 20.0
