extends "trial.gd"
# Plays level.tscn through the input actions, to a lock and a hit, and then waits to be kicked.
# The arguments are the address and a ticket.

var client: LockonClient
var _spawned: Dictionary[String, Node3D] = {}


func _run() -> void:
	var scene: PackedScene = load("res://level.tscn")
	var level := scene.instantiate()
	client = level.get_node(^"LockonPlayer")
	client.auto_join = false
	var spawner: LockonSpawner3D = client.get_node(^"Spawner")
	spawner.class_scenes = {"ranger": _scene_of(LockonEntity3D.new(), "Ranger")}
	spawner.projectile_scenes = {"hornet": _scene_of(Node3D.new(), "Hornet")}
	spawner.object_scenes = {"health": _scene_of(Node3D.new(), "Health")}
	spawner.position = Vector3(7, 8, 9)
	spawner.spawned.connect(
		func(node: Node3D) -> void: _spawned[node.get_meta(&"title", "")] = node
	)
	root.add_child(level)
	root.disable_3d = true
	picture() # to compile the shaders before a server is waiting
	_listen()
	client.address = arguments[0]
	client.join(arguments[1])

	await until(func() -> bool: return "Ranger" in _spawned and "Health" in _spawned, "scenes")
	var own := client.get_self()
	var body: LockonEntity3D = _spawned["Ranger"]
	seen.name = client.find_player(client.player_id).name
	seen.data = client.get_player_data(client.player_id)
	seen.own = [client.get_class_name(body.actor.class_index), own.health, own.height, own.team]
	seen.feet = list(body.global_position)
	seen.facing = list(-body.global_basis.z)
	seen.pickup = list(_spawned["Health"].global_position)
	seen.floor_triangles = client.get_map_faces(Lockon.Surface.WALL).size() / 3.0
	await _fight()
	await _look_at_the_reticle()
	await _walk_and_pause(body)
	client.send_message([0, 255, 7], false)
	await until(func() -> bool: return "message" in seen, "the script's answer")
	seen.value = client.find_value("greeting").text
	seen.scenes = _spawned.keys()
	print("ready to be kicked")
	await until(func() -> bool: return "ended" in seen, "a kick")
	await until(func() -> bool: return spawner.get_child_count() == 0, "the scenes to go")
	seen.status = (client.get_node(^"Screen/Status") as Label).text


func _scene_of(node: Node, title: String) -> PackedScene:
	node.set_meta(&"title", title)
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene


func _listen() -> void:
	seen.attacks = 0
	seen.launches = 0
	client.connected.connect(func() -> void: seen.connected = true)
	client.disconnected.connect(
		func(reason: String, cause: String) -> void: seen.ended = [reason, cause]
	)
	client.message_received.connect(
		func(got: LockonMessage) -> void: seen.message = Array(got.bytes)
	)
	client.attacked.connect(func(event: LockonEvent) -> void: seen.attacks += int(_is_own(event)))
	client.projectile_launched.connect(func(_event: LockonEvent) -> void: seen.launches += 1)
	client.lock_changed.connect(_on_lock_changed)
	client.damaged.connect(_on_damaged)


func _is_own(event: LockonEvent) -> bool:
	return event.player_id == client.player_id


func _on_lock_changed(event: LockonEvent) -> void:
	var lock := event.lock
	var is_complete := lock.mode == Lockon.LockMode.HARD and lock.phase == Lockon.LockPhase.LOCKED
	if _is_own(event) and is_complete:
		seen.locked = event.lock.target_id


func _on_damaged(event: LockonEvent) -> void:
	var verdict := Lockon.verdict_name(event.verdict)
	seen.hit = [event.other_id, verdict, client.get_weapon_name(event.weapon), event.amount > 0]


func _fight() -> void:
	await until(func() -> bool: return client.get_actors().size() == 2, "the enemy")
	await tap(&"lockon_lock")
	await until(func() -> bool: return "locked" in seen, "a lock")
	await until(func() -> bool: return client.get_self().lock.progress == 1, "the lock to show")
	await tap(&"lockon_attack")
	await until(func() -> bool: return "hit" in seen, "a hit")


# Against each colour, how many pixels stand out from it: with the lock alone, and then with marks.
func _look_at_the_reticle() -> void:
	var reticle: LockonReticle = client.get_node(^"Screen/Reticle")
	var backdrop := ColorRect.new()
	backdrop.size = reticle.size
	reticle.add_sibling(backdrop)
	reticle.move_to_front()
	var colors := [Color.WHITE, Color.BLACK, Color.GRAY, reticle.locked_color, reticle.marked_color]
	var counts: Array[int] = []
	for with_marks: bool in [false, true]:
		if with_marks:
			await tap(&"lockon_lock")
			await tap(&"lockon_slot_2")
			await until(_has_only_marks, "marks")
		for color: Color in colors:
			backdrop.color = color
			await process_frame
			counts.append(_count_unlike(picture(), color))
	seen.reticle = counts


func _has_only_marks() -> bool:
	var own := client.get_self()
	var marks := client.get_marks(own.id)
	var is_marked: bool = marks and marks[0].phase == Lockon.LockPhase.LOCKED
	return is_marked and own.lock.mode != Lockon.LockMode.HARD


# Round the target, but not where the crosshair is.
func _count_unlike(image: Image, color: Color) -> int:
	var target_id: int = seen.locked
	var target := client.find_actor(target_id)
	var centre := Vector2i(root.get_camera_3d().unproject_position(target.position))
	var count := 0
	for y in range(centre.y - 50, centre.y + 50):
		for x in range(centre.x - 50, centre.x + 50):
			var contrast := absf(image.get_pixel(x, y).get_luminance() - color.get_luminance())
			count += int(contrast > 0.4 and Vector2(x, y).distance_to(image.get_size() / 2.0) > 16)
	return count


func _walk_and_pause(body: Node3D) -> void:
	var start := body.global_position
	hold(&"lockon_move_right")
	await until(func() -> bool: return body.global_position.x > start.x + 1, "a step to the right")
	paused = true
	var tick := client.get_status().tick
	await until(func() -> bool: return client.get_status().tick > tick + 20, "ticks in a pause")
	await until(func() -> bool: return client.get_self().velocity.is_zero_approx(), "a halt")
	hold(&"lockon_move_right", false)
	paused = false
