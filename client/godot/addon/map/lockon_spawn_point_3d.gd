@tool
class_name LockonSpawnPoint3D
extends Marker3D
## Where a life starts in the exported map. The feet stand here, and the actor faces along -Z.
##
## A map with none gets spawn points that the server chooses.

## The team that starts here, counted from 1 in the server's match.teams. 0 serves any.
@export_range(0, 64) var team := 0
