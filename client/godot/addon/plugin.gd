@tool
extends EditorPlugin
## Adds Project > Tools > Export Lockon Map, and puts the default controls in the Input Map.

const MENU_ITEM := "Export Lockon Map"
const MAX_LINES_SHOWN := 16


func _enable_plugin() -> void:
	LockonActions.add_to_project()


func _enter_tree() -> void:
	add_tool_menu_item(MENU_ITEM, _export_open_scene)
	var problem := LockonLibrary.get_problem()
	if problem:
		push_error(problem)


func _exit_tree() -> void:
	remove_tool_menu_item(MENU_ITEM)


func _export_open_scene() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if not root or not root.scene_file_path:
		_tell(["Open a level and save it first. Its map is written beside it."])
		return
	var report := await LockonMapExporter.export_scene(root, root.scene_file_path.get_basename())
	var lines := report.get_lines()
	print("\n".join(lines))
	if lines.size() > MAX_LINES_SHOWN:
		lines = lines.slice(0, MAX_LINES_SHOWN)
		lines.append("The rest is in the Output panel.")
	EditorInterface.get_resource_filesystem().scan()
	_tell(lines)


func _tell(lines: PackedStringArray) -> void:
	var dialog := AcceptDialog.new()
	dialog.title = MENU_ITEM
	dialog.dialog_text = "\n".join(lines)
	dialog.dialog_autowrap = true
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	var width := roundi(720 * EditorInterface.get_editor_scale())
	EditorInterface.popup_dialog_centered(dialog, Vector2i(width, 0))
