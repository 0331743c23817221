extends Node3D
## Sets off its particles and its light once, and frees itself.


func _ready() -> void:
	var longest_s := 0.0
	for child in get_children():
		var particles := child as CPUParticles3D
		if particles:
			particles.emitting = true
			longest_s = maxf(longest_s, particles.lifetime)
		elif child is OmniLight3D:
			create_tween().tween_property(child, ^"light_energy", 0.0, 0.35).finished.connect(
				child.queue_free
			)
	create_tween().tween_callback(queue_free).set_delay(longest_s + 0.2)
