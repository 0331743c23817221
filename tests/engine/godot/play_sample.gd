extends "trial.gd"
# Plays the sample against its server-run players. The second argument is a folder for pictures.

var client: LockonClient
var camera: LockonCamera3D


func _run() -> void:
	var scene: PackedScene = load("res://main.tscn")
	var main := scene.instantiate()
	root.add_child(main)
	client = main.get_node(^"Client")
	camera = main.get_node(^"Camera")
	var spawner: LockonSpawner3D = main.get_node(^"Spawner")
	spawner.spawned.connect(_on_spawned)
	client.damaged.connect(_on_damaged)
	process_frame.connect(_steer)

	await client.connected
	hold(&"lockon_attack")
	await until(func() -> bool: return "hit" in seen, "a missile to hit")
	hold(&"lockon_attack", false)
	while "own flare" not in seen:
		await tap(&"lockon_ability_1")
	await until(_somebody_holds_the_uplink, "the uplink to be taken")
	await until(_has_seen_both_classes, "both classes")
	# Last, since it compiles every shader, which may take longer than a server waits.
	var image := picture()
	if arguments.size() > 1:
		image.save_png(arguments[1].path_join("godot.png"))


func _on_spawned(node: Node3D) -> void:
	seen[node.scene_file_path.get_file()] = true
	var entity := node as LockonEntity3D
	if entity and entity.object and entity.object.player_id == client.player_id:
		seen["own " + client.get_object_name(entity.object.object)] = true


func _on_damaged(event: LockonEvent) -> void:
	if event.player_id == client.player_id and event.amount > 0:
		seen.hit = client.get_weapon_name(event.weapon)


func _has_seen_both_classes() -> bool:
	return "striker.tscn" in seen and "bulwark.tscn" in seen


func _somebody_holds_the_uplink() -> bool:
	var holder := client.find_value("uplink")
	return holder and holder.text != "free"


# Walks to the uplink, and there faces the nearest enemy.
func _steer() -> void:
	var own := client.get_living_self()
	if not own:
		return
	var is_far := own.position.length() > 5
	hold(&"lockon_move_forward", is_far)
	var goal := Vector3.ZERO
	for actor in client.get_actors():
		if not is_far and actor.team != own.team and actor.action != Lockon.Action.DEAD:
			goal = actor.position
	var ahead := (-camera.global_basis.z).slide(Vector3.UP)
	var off := ahead.signed_angle_to((goal - own.position).slide(Vector3.UP), Vector3.DOWN)
	camera.turn(0.2 * rad_to_deg(off), 0)
