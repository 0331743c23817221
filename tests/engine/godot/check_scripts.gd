extends SceneTree
# Compiles every script of the project with Godot's warnings as errors.

const PREFIX := "debug/gdscript/warnings/"
# `:=` is a static type, most calls' results may be dropped, and a coroutine need not be awaited.
const ALLOWED: Array[String] = ["inferred_declaration", "return_value_discarded", "missing_await"]


func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		var key: String = setting.name
		if key.begins_with(PREFIX) and setting.type == TYPE_INT:
			ProjectSettings.set_setting(key, 0 if key.trim_prefix(PREFIX) in ALLOWED else 2)
	ProjectSettings.set_setting(PREFIX + "directory_rules", {})
	ProjectSettings.set_setting(PREFIX + "exclude_addons", false)
	await process_frame
	await process_frame
	_check("res://")
	quit()


func _check(directory: String) -> void:
	for file in DirAccess.get_files_at(directory):
		if file.ends_with(".gd"):
			var script: GDScript = load(directory.path_join(file))
			print("checked ", script.resource_path)
	for child in DirAccess.get_directories_at(directory):
		_check(directory.path_join(child))
