@tool
@abstract
class_name LockonActions
extends RefCounted
## The input actions that [LockonControls] reads, and their default keys and buttons.
##
## Enabling the plugin puts them in the project's Input Map, where you can change them.

## How many actions there are from lockon_slot_1 on.
const SLOTS := 9
## How many actions there are from lockon_ability_1 on.
const ABILITIES := 2

# A worn stick may rest a quarter of the way out on both axes.
const _DEAD_ZONE := 0.35


## Each action with its default events.
static func get_defaults() -> Dictionary[StringName, Array]:
	var actions: Dictionary[StringName, Array] = {
		&"lockon_move_left": [_key(KEY_A), _axis(JOY_AXIS_LEFT_X, -1)],
		&"lockon_move_right": [_key(KEY_D), _axis(JOY_AXIS_LEFT_X, 1)],
		&"lockon_move_forward": [_key(KEY_W), _axis(JOY_AXIS_LEFT_Y, -1)],
		&"lockon_move_back": [_key(KEY_S), _axis(JOY_AXIS_LEFT_Y, 1)],
		&"lockon_look_left": [_key(KEY_LEFT), _axis(JOY_AXIS_RIGHT_X, -1)],
		&"lockon_look_right": [_key(KEY_RIGHT), _axis(JOY_AXIS_RIGHT_X, 1)],
		&"lockon_look_up": [_key(KEY_UP), _axis(JOY_AXIS_RIGHT_Y, -1)],
		&"lockon_look_down": [_key(KEY_DOWN), _axis(JOY_AXIS_RIGHT_Y, 1)],
		&"lockon_attack": [_mouse(MOUSE_BUTTON_LEFT), _axis(JOY_AXIS_TRIGGER_RIGHT, 1)],
		&"lockon_lock": [_mouse(MOUSE_BUTTON_RIGHT), _pad(JOY_BUTTON_RIGHT_SHOULDER)],
		&"lockon_target_left": [_mouse(MOUSE_BUTTON_WHEEL_UP)],
		&"lockon_target_right": [_mouse(MOUSE_BUTTON_WHEEL_DOWN)],
		&"lockon_precision": [_mouse(MOUSE_BUTTON_MIDDLE), _axis(JOY_AXIS_TRIGGER_LEFT, 1)],
		&"lockon_free_aim": [_key(KEY_X)],
		&"lockon_jump": [_key(KEY_SPACE), _pad(JOY_BUTTON_A)],
		&"lockon_super_jump": [_key(KEY_C)],
		&"lockon_descend": [_key(KEY_CTRL), _pad(JOY_BUTTON_DPAD_DOWN)],
		&"lockon_dodge": [_key(KEY_SHIFT), _pad(JOY_BUTTON_B)],
		&"lockon_boost": [_key(KEY_E), _pad(JOY_BUTTON_LEFT_STICK)],
		&"lockon_parry": [_key(KEY_F), _pad(JOY_BUTTON_X)],
		&"lockon_block": [_key(KEY_Z), _pad(JOY_BUTTON_RIGHT_STICK)],
		&"lockon_reload": [_key(KEY_R), _pad(JOY_BUTTON_Y)],
		&"lockon_previous_weapon": [_pad(JOY_BUTTON_DPAD_LEFT)],
		&"lockon_next_weapon": [_pad(JOY_BUTTON_DPAD_RIGHT)],
		&"lockon_ability_1": [_key(KEY_Q), _pad(JOY_BUTTON_LEFT_SHOULDER)],
		&"lockon_ability_2": [_key(KEY_G), _pad(JOY_BUTTON_DPAD_UP)],
	}
	for slot in SLOTS:
		actions[StringName("lockon_slot_%d" % (slot + 1))] = [_key((KEY_1 + slot) as Key)]
	return actions


## Gives the running game those that its project lacks.
static func add_to_input_map() -> void:
	var actions := get_defaults()
	for action in actions:
		if InputMap.has_action(action):
			continue
		InputMap.add_action(action, _DEAD_ZONE)
		for event: InputEvent in actions[action]:
			InputMap.action_add_event(action, event)


## Saves those that the project lacks in its settings.
static func add_to_project() -> void:
	var actions := get_defaults()
	for action in actions:
		var setting := "input/" + action
		if not ProjectSettings.has_setting(setting):
			var binding := {"deadzone": _DEAD_ZONE, "events": actions[action]}
			ProjectSettings.set_setting(setting, binding)
	ProjectSettings.save()


static func _key(code: Key) -> InputEvent:
	var event := InputEventKey.new()
	event.physical_keycode = code
	return _from_any_device(event)


static func _mouse(button: MouseButton) -> InputEvent:
	var event := InputEventMouseButton.new()
	event.button_index = button
	return _from_any_device(event)


static func _pad(button: JoyButton) -> InputEvent:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	return _from_any_device(event)


static func _axis(axis: JoyAxis, direction: float) -> InputEvent:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = direction
	return _from_any_device(event)


static func _from_any_device(event: InputEvent) -> InputEvent:
	event.device = -1
	return event
