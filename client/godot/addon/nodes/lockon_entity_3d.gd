class_name LockonEntity3D
extends Node3D
## A base for the scenes that [LockonSpawner3D] spawns, which tells them what they show.
##
## One of [member actor], [member projectile] and [member object] is set before
## [method Node._ready], and is fresh in each [method Node._process].

## The connection that it came from.
var client: LockonClient
## The actor that it shows, or null.
var actor: LockonActor
## The projectile that it shows, or null.
var projectile: LockonProjectile
## The object that it shows, or null.
var object: LockonObject


## Called when it has ended or gone out of the player's sight. Override it to let a trail fade
## before you free the node. What comes back into sight gets a new node.
func _vanish() -> void:
	queue_free()
