extends Node3D
## Turns steadily.

@export var turns_per_s := 0.3


func _process(delta: float) -> void:
	rotate_y(TAU * turns_per_s * delta)
