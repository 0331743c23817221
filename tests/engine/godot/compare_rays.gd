extends "trial.gd"
# Casts the same rays at a scene in Godot's physics, and at the map that a server has read and sent.
# The arguments are the scene, the address and how far from each child of the scene the rays reach.

const RAYS := 400
const GRAZING := 0.4 # Below this cosine, a ray may pass between a curve and its triangles.


func _run() -> void:
	var scene: PackedScene = load(arguments[0])
	var level: Node3D = scene.instantiate()
	root.add_child(level)
	var client := LockonClient.new()
	client.address = arguments[1]
	root.add_child(client)
	client.join()
	await client.connected
	for _frame in 3:
		await physics_frame
	seed(1)
	for child in level.get_children():
		if child is Node3D:
			seen[child.name] = _compare(client, child as Node3D, arguments[2].to_float())


# How many rays hit, and the farthest apart that the two surfaces were.
func _compare(client: LockonClient, piece: Node3D, reach: float) -> Array:
	var space := piece.get_world_3d().direct_space_state
	var hits := 0
	var worst := 0.0
	for _ray in RAYS:
		var from := piece.global_position + _direction() * reach
		var to := piece.global_position + _direction() * randf() * reach / 5
		var motion := 2 * (to - from)
		var hit := space.intersect_ray(PhysicsRayQueryParameters3D.create(from, from + motion))
		var ours := client.cast(from, motion, 0, LockonClient.SOLID_SURFACES) * motion.length()
		if ours == 0:
			continue # It began inside a box, which Godot's rays ignore.
		# A height map or CSG has no back in Godot, so look back at what stopped our ray.
		var end := from + motion.normalized() * ours
		var step := motion.normalized() * 0.02
		var back := space.intersect_ray(PhysicsRayQueryParameters3D.create(end + step, end - step))
		if back:
			hit = hit if hit and _distance(from, hit) < _distance(from, back) else back
		var theirs := motion.length()
		var cosine := 1.0
		if hit:
			var normal: Vector3 = hit.normal
			theirs = _distance(from, hit)
			cosine = absf(normal.dot(motion.normalized()))
			hits += 1
		if cosine > GRAZING or ours < theirs:
			worst = maxf(worst, absf(ours - theirs) * cosine)
	return [hits, worst]


func _distance(from: Vector3, hit: Dictionary) -> float:
	var point: Vector3 = hit.position
	return from.distance_to(point)


func _direction() -> Vector3:
	return Vector3(randfn(0, 1), randfn(0, 1), randfn(0, 1)).normalized()
