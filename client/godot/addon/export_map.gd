extends SceneTree
## Exports a scene's collision with no window. It exits with 2 if no map could be written.
## [codeblock lang=text]
## godot --headless --script addons/lockon/export_map.gd -- level.tscn [OUTPUT.map]
## [/codeblock]

const USAGE := "usage: godot --headless --script addons/lockon/export_map.gd -- SCENE [OUTPUT.map]"


func _initialize() -> void:
	quit(await _export(OS.get_cmdline_user_args()))


func _export(arguments: PackedStringArray) -> int:
	if arguments.size() not in [1, 2]:
		printerr(USAGE)
		return 2
	var path := ProjectSettings.localize_path(arguments[0])
	var scene := (load(path) if ResourceLoader.exists(path) else null) as PackedScene
	var level := scene.instantiate() if scene else null
	if not level:
		printerr("error: %s is not a scene that Godot can open." % path)
		return 2
	_drop_game_scripts(level)
	await process_frame
	root.add_child(level)
	var stem := arguments[1].trim_suffix(".map") if arguments.size() == 2 else path.get_basename()
	var report := await LockonMapExporter.export_scene(level, stem)
	if report.errors:
		printerr("\n".join(report.get_lines()))
		return 2
	print("\n".join(report.get_lines()))
	return 0


# As in the editor, only tool scripts run. The rest would start the game, and move the level.
func _drop_game_scripts(node: Node) -> void:
	var script: Script = node.get_script()
	if script and not script.is_tool():
		node.set_script(null)
	for child in node.get_children():
		_drop_game_scripts(child)
