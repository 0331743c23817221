@tool
@abstract
class_name LockonLibrary
extends RefCounted
## Finds the add-on's native library.
##
## No script names the library's class directly, so all of them still load when it is missing, and
## a game can tell its player what is wrong.

const _CLASS := &"LockonNative"


## Why the library cannot be used, as a line to show, or "" if it can.
static func get_problem() -> String:
	if not ClassDB.class_exists(_CLASS):
		return (
			"Lockon's native library is missing or could not be loaded on %s %s. Copy the whole "
			+ "of addons/lockon, with its bin folder, and start Godot again."
		) % [OS.get_name(), Engine.get_architecture_name()]
	if Engine.is_editor_hint():
		return "" # Only a running game can make the class, and ask it more.
	var native := _instantiate()
	if not native.has_method(&"fingerprint") or native.call(&"fingerprint") != Lockon._FINGERPRINT:
		return (
			"Lockon's native library and its scripts are from different releases. Replace the "
			+ "whole of addons/lockon, and start Godot again."
		)
	var version: String = native.call(&"client_version")
	if version != Lockon.VERSION:
		return (
			"Lockon's add-on is release %s, but the lockon-client library that was loaded is %s. "
			+ "Replace the whole of addons/lockon, and start Godot again."
		) % [Lockon.VERSION, version]
	return ""


static func _instantiate() -> RefCounted:
	return ClassDB.instantiate(_CLASS)
