extends "trial.gd"
# Uses the nodes as a game does between its matches. The arguments are a function and an address.

const PLAYER := preload("res://addons/lockon/lockon_player.tscn")


func _run() -> void:
	await call(arguments[0])


func change_map() -> void:
	var client := _new_client()
	var told: Array[String] = []
	client.connected.connect(func() -> void: told.append("connected"))
	client.map_changed.connect(func() -> void: told.append("map"))
	await _join(client)
	var serial := client.get_map_serial()
	await until(func() -> bool: return client.get_map_serial() > serial, "another map")
	await _ticks(client, 10)
	seen.told = told


func stop_in_a_handler() -> void:
	for way: String in ["leave", "queue_free", "remove"]:
		var client := _new_client()
		var stop := root.remove_child.bind(client) if way == "remove" else Callable(client, way)
		var told := [0]
		for described in client.get_signal_list():
			var title: String = described.name
			if described.args and described.args[0]["class_name"] == &"LockonEvent":
				client.connect(title, _count_and_stop.bind(told, stop))
		client.join()
		await until(func() -> bool: return told[0] > 0, "an event")
		seen[way] = told[0]
		if way != "queue_free":
			client.queue_free()


# The reason must still come, once, to a node that was out of the tree when it was due.
func return_to_the_tree() -> void:
	var client := _new_client()
	client.address = "127.0.0.1:99999"
	var reasons: Array[String] = []
	client.disconnected.connect(func(reason: String, _cause: String) -> void: reasons.append(reason))
	client.join()
	root.remove_child(client)
	await _frames(3)
	seen.outside = reasons.duplicate()
	root.add_child(client)
	await _frames(3)
	seen.inside = reasons


func join_before_ready() -> void:
	var client: LockonClient = PLAYER.instantiate()
	client.address = arguments[1]
	client.disconnected.connect(func(reason: String, _cause: String) -> void: seen.ended = reason)
	client.join(arguments[2])
	root.add_child(client)
	await until(func() -> bool: return client.player_id != 0 or "ended" in seen, "an answer")


func scale_the_level() -> void:
	var client := _new_client()
	var level := Node3D.new()
	level.scale = Vector3(2, 3, 0.5)
	root.add_child(level)
	var spawner := LockonSpawner3D.new()
	spawner.client = client
	level.add_child(spawner)
	await _join(client)
	await _frames(10)
	var node := spawner.get_actor_node(client.get_self().id)
	seen.scaled = list(node.global_basis.get_scale())
	node.reparent(root)
	await _frames(3)
	seen.feet = list(node.global_position)
	node.queue_free()


# As with a client in an autoload, which the inspector cannot point to.
func wire_in_code() -> void:
	var client := _new_client()
	var label := LockonStatusLabel.new()
	root.add_child(label)
	label.client = client
	client.address = "127.0.0.1:99999"
	client.join()
	await client.disconnected
	await _frames(2)
	seen.failed = label.text
	client.leave()
	await _frames(2)
	seen.left = label.text


func keep_the_preferences() -> void:
	var first: LockonClient = PLAYER.instantiate()
	first.address = arguments[1]
	var controls: LockonControls = first.get_node(^"Controls")
	controls.lock_style = LockonControls.LockStyle.OFF
	root.add_child(first)
	await until(func() -> bool: return first.get_self() != null, "a body")
	await _frames(2)
	seen.chose = first.choose(null, "ranger")
	seen.after_a_class = await _locks(first)

	var second := _new_client()
	await _join(second)
	for child in first.get_children():
		child.reparent(root)
	controls.client = second
	first.free() # the camera, the spawner, the reticle and the label still point to it
	seen.on_another_client = await _locks(second)
	controls.lock_style = LockonControls.LockStyle.TOGGLE
	seen.once_allowed = await _locks(second)


func _locks(client: LockonClient) -> bool:
	await _ticks(client, 30)
	await tap(&"lockon_lock")
	await _ticks(client, 60)
	return client.get_self().lock.mode == Lockon.LockMode.HARD


func _count_and_stop(_event: LockonEvent, told: Array, stop: Callable) -> void:
	told[0] += 1
	if told[0] == 1:
		stop.call()


func _new_client() -> LockonClient:
	var client := LockonClient.new()
	client.address = arguments[1]
	client.map_cache = ""
	root.add_child(client)
	return client


func _join(client: LockonClient) -> void:
	client.join()
	await until(func() -> bool: return client.get_self() != null, "a body")


func _ticks(client: LockonClient, count: int) -> void:
	var last := client.get_status().tick + count
	await until(func() -> bool: return client.get_status().tick > last, "more ticks")


func _frames(count: int) -> void:
	for _frame in count:
		await process_frame
