extends "trial.gd"
# Joins with each pair of arguments, an address and a ticket, and tells how each attempt ended.
# Meanwhile every other node of the player's scene must bear it.


func _run() -> void:
	var scene: PackedScene = load("res://addons/lockon/lockon_player.tscn")
	var client: LockonClient = scene.instantiate()
	client.auto_join = false
	client.timeout = 3
	root.add_child(client)
	client.connected.connect(func() -> void: print("connected"))
	var ends := []
	for i in range(0, arguments.size(), 2):
		client.address = arguments[i]
		client.join(arguments[i + 1].trim_prefix("ticket="))
		ends.append(await client.disconnected)
		await tap(&"lockon_attack")
	seen.ends = ends
	seen.status = (client.get_node(^"Screen/Status") as Label).text
	seen.untold_events = Lockon.EventType.values().filter(
		func(type: Lockon.EventType) -> bool: return type not in client._signals
	)
