@tool
extends EditorPlugin
# Enables the add-on, and picks its menu item before and after opening a level.


func _enter_tree() -> void:
	if "drive" in OS.get_cmdline_user_args():
		_drive()


func _drive() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.set_plugin_enabled("lockon", true)
	var dialogs := [await _export()]
	EditorInterface.open_scene_from_path("res://level.tscn")
	while not EditorInterface.get_edited_scene_root():
		await get_tree().process_frame
	dialogs.append(await _export())
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	print("SEEN ", JSON.stringify(dialogs))
	get_tree().quit()


# Returns the text of the dialog that follows.
func _export() -> String:
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Export Lockon Map":
				menu.index_pressed.emit(index)
	var text := ""
	while not text:
		await get_tree().process_frame
		for dialog: AcceptDialog in get_tree().root.find_children("*", "AcceptDialog", true, false):
			if dialog.title == "Export Lockon Map" and dialog.visible:
				text = dialog.dialog_text
				dialog.get_ok_button().pressed.emit()
	return text
