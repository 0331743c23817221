extends "trial.gd"
# Calls every generated method with nulls and absurd numbers, with and without a connection, and
# leaves from within a signal.

const ABSURD := {
	TYPE_BOOL: true, TYPE_INT: -1, TYPE_FLOAT: NAN, TYPE_STRING: "", TYPE_VECTOR3: Vector3.INF
}


func _run() -> void:
	var client := LockonClient.new()
	root.add_child(client)
	_call_all(client)
	client.address = arguments[0]
	client.join()
	_call_all(client)
	await client.connected
	_call_all(client)
	var tick := client.get_status().tick
	await until(func() -> bool: return client.get_status().tick > tick + 10, "more ticks")
	seen.state = Lockon.ClientState.find_key(client.state)
	client.event_received.connect(func(_event: LockonEvent) -> void: client.leave())
	client.join()
	await until(func() -> bool: return client.get_status() == null, "an event")


func _call_all(client: LockonClient) -> void:
	var base: Script = LockonClientBase
	var names: Array[String] = []
	for method in base.get_script_method_list():
		var title: String = method.name
		var values := []
		for parameter: Dictionary in method.args:
			var is_bytes: bool = parameter.type == TYPE_PACKED_BYTE_ARRAY
			values.append(PackedByteArray() if is_bytes else ABSURD.get(parameter.type))
		if not title.begins_with("_"):
			client.callv(title, values)
			names.append(title)
	seen.methods = names
