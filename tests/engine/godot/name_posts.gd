extends "trial.gd"
# Exports a level with one post for each entry of a JSON list of its properties, into a directory.


func _run() -> void:
	var cases: Array = JSON.parse_string(arguments[1])
	var errors := []
	for index in cases.size():
		var level := CSGBox3D.new()
		level.size = Vector3(40, 1, 40)
		level.use_collision = true
		var post := LockonPost3D.new()
		post.position.y = 1.5
		for property: String in cases[index]:
			post.set(property, cases[index][property])
		level.add_child(post)
		root.add_child(level)
		var stem := arguments[0].path_join("%d: no #'é\" ${x}" % index)
		errors.append("\n".join((await LockonMapExporter.export_scene(level, stem)).errors))
		level.queue_free()
	seen.errors = errors
