class_name LockonControls
extends Node
## Plays the own actor from the mouse and the actions of [LockonActions].
##
## It moves and aims by the camera. The player stands still while the game is paused or a text
## field has the focus. For controls of your own, leave this node out and call
## [method LockonClientBase.set_input] each frame.

## How the lock button works.
enum LockStyle {
	TOGGLE, ## One press locks, and the next lets go.
	HOLD, ## The lock lasts while the button is down.
	OFF, ## There is no hard lock.
}

const _BUTTONS: Dictionary[StringName, int] = {
	&"lockon_attack": Lockon.BUTTON_ATTACK,
	&"lockon_lock": Lockon.BUTTON_LOCK,
	&"lockon_target_left": Lockon.BUTTON_CYCLE_LEFT,
	&"lockon_target_right": Lockon.BUTTON_CYCLE_RIGHT,
	&"lockon_jump": Lockon.BUTTON_JUMP,
	&"lockon_super_jump": Lockon.BUTTON_SUPER_JUMP,
	&"lockon_dodge": Lockon.BUTTON_DODGE,
	&"lockon_boost": Lockon.BUTTON_BOOST,
	&"lockon_parry": Lockon.BUTTON_PARRY,
	&"lockon_block": Lockon.BUTTON_BLOCK,
	&"lockon_precision": Lockon.BUTTON_PRECISION,
	&"lockon_free_aim": Lockon.BUTTON_FREE_AIM,
	&"lockon_reload": Lockon.BUTTON_RELOAD,
}
const _Aim := preload("aim.gd")
const _ABILITY_PATIENCE_S := 0.6
const _FLICK_S := 0.12 # A stick that takes longer to reach its edge swings the camera instead.
const _FULL_MOUSE_LOOK_DEG_S := 400.0
const _PRECISION_LOOK_FACTOR := 0.45

## The connection that it plays on.
@export var client: LockonClient
## The camera that it turns, and moves and aims by.
@export var camera: LockonCamera3D
## Turn it off while a menu is open.
@export var enabled := true
## How the lock button works.
@export var lock_style := LockStyle.TOGGLE
## The share of the server's aim assist that the player wants.
@export_range(0, 1, 0.05) var assist := 1.0
## A click captures the mouse, and ui_cancel frees it. The mouse looks only while it is captured.
@export var capture_mouse := true
## How far the camera turns for each pixel of the mouse.
@export_range(0.01, 1, 0.01, "degrees") var mouse_sensitivity := 0.11
## How far the camera turns in a second, sideways and up, with the stick at its edge.
@export var stick_speed := Vector2(220, 130)
## Push forward to look down.
@export var invert_look := false

## The slot of the loadout that is in hand.
var slot := 0
## The device that was last pressed.
var device := Lockon.Device.MOUSE

var _held := 0
var _pressed := 0
var _mouse_deg := Vector2.ZERO
var _stick_out_s := 0.0
var _flicked := false
var _ability := 0
var _ability_waits_s := 0.0
var _sent_preferences := []


func _init() -> void:
	# Even in a pause, or the server would go on with the last input.
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -30


func _ready() -> void:
	LockonActions.add_to_input_map()
	if not client or not camera:
		push_warning("%s needs a client and a camera. Set them in the inspector." % get_path())


func _exit_tree() -> void:
	if is_instance_valid(client):
		client.set_input(LockonInput.new())
	if capture_mouse:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_mouse_deg += motion.screen_relative * mouse_sensitivity


func _unhandled_input(event: InputEvent) -> void:
	if not _is_playing() or _take_mouse(event):
		return
	for action in _BUTTONS:
		if event.is_action_pressed(action):
			_pressed |= _BUTTONS[action] & ~_held
			_held |= _BUTTONS[action]
			var from_pad := event is InputEventJoypadButton or event is InputEventJoypadMotion
			device = Lockon.Device.GAMEPAD if from_pad else Lockon.Device.MOUSE
		elif event.is_action_released(action) and not Input.is_action_pressed(action):
			_held &= ~_BUTTONS[action]
	if event.is_pressed():
		_choose_weapon(event)


func _process(delta: float) -> void:
	if not client or not camera:
		return
	_send_preferences()
	# A release may have gone to the GUI, or to another window.
	for action in _BUTTONS:
		if not Input.is_action_pressed(action):
			_held &= ~_BUTTONS[action]
	if slot >= client.get_hud_slots().size() and client.get_living_self():
		slot = 0
	var input := LockonInput.new()
	input.weapon = slot
	if _is_playing():
		_fill(input, delta)
	client.set_input(input)
	_pressed = 0
	_mouse_deg = Vector2.ZERO
	_ability_waits_s = maxf(_ability_waits_s - delta, 0)


## Takes that slot in hand. An ability, such as flares, is used at once instead.
func select_slot(index: int) -> void:
	if index in get_ability_slots():
		_ability = index
		_ability_waits_s = _ABILITY_PATIENCE_S
	elif index >= 0 and index < client.get_hud_slots().size():
		slot = index


## The slots whose weapons reach nobody but their owner.
func get_ability_slots() -> Array[int]:
	var found: Array[int] = []
	var slots := client.get_hud_slots()
	for index in slots.size():
		var weapon := client.get_weapon(slots[index].weapon)
		if weapon and weapon.range_m == 0 and (weapon.use_effect or weapon.use_object):
			found.append(index)
	return found


func _is_playing() -> bool:
	if not enabled or not client or client.state != Lockon.ClientState.ACTIVE or get_tree().paused:
		return false
	var focus := get_viewport().gui_get_focus_owner()
	return not (focus is LineEdit or focus is TextEdit)


# Returns whether the event was spent on capturing or freeing the mouse.
func _take_mouse(event: InputEvent) -> bool:
	if not capture_mouse:
		return false
	var captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if captured and event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		return true
	if not captured and event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		return true
	return false


func _choose_weapon(event: InputEvent) -> void:
	for index in LockonActions.SLOTS:
		if event.is_action_pressed("lockon_slot_%d" % (index + 1)):
			select_slot(index)
	var abilities := get_ability_slots()
	for index in mini(LockonActions.ABILITIES, abilities.size()):
		if event.is_action_pressed("lockon_ability_%d" % (index + 1)):
			select_slot(abilities[index])
	var step := int(event.is_action_pressed(&"lockon_next_weapon"))
	step -= int(event.is_action_pressed(&"lockon_previous_weapon"))
	var count := client.get_hud_slots().size()
	# An ability that has no action of its own is taken in hand like a weapon.
	for _tried in count * absi(step):
		slot = posmod(slot + step, count)
		if slot not in abilities.slice(0, LockonActions.ABILITIES):
			break


func _send_preferences() -> void:
	var wanted := [device, lock_style, assist, client._attempt]
	if client.state != Lockon.ClientState.ACTIVE or wanted == _sent_preferences:
		return
	_sent_preferences = wanted
	var preferences := LockonPreferences.new()
	preferences.device = device
	preferences.hard_lock_off = lock_style == LockStyle.OFF
	preferences.hold_to_lock = lock_style == LockStyle.HOLD
	preferences.assist_reduction = 1 - assist
	camera.assist_reduction = 1 - assist
	client.choose(preferences, "")


func _fill(input: LockonInput, delta: float) -> void:
	var own := client.get_living_self()
	var hard_locked := own != null and own.lock.mode == Lockon.LockMode.HARD
	input.held = _held
	input.pressed = _pressed
	if hard_locked and _pressed & Lockon.BUTTON_LOCK and lock_style == LockStyle.TOGGLE:
		input.pressed ^= Lockon.BUTTON_LOCK | Lockon.BUTTON_UNLOCK
	if _pressed & Lockon.BUTTON_JUMP and _is_awaited():
		input.pressed |= Lockon.BUTTON_READY
	_look(input, hard_locked, delta)
	if not own:
		return
	var slots := client.get_hud_slots()
	var weapon := client.get_weapon(slots[slot].weapon) if slot < slots.size() else null
	input.move = _move(own)
	input.aim = _Aim.through_crosshair(client, camera.global_transform, own, weapon)
	input.camera = camera.global_position - _Aim.eye_of(own)
	if not _use_ability(input, slots) and weapon and _fires_again(own, slots[slot], weapon):
		input.pressed |= Lockon.BUTTON_ATTACK


func _is_awaited() -> bool:
	var player := client.find_player(client.player_id)
	var game := client.get_match()
	return player and game and not player.ready and game.phase == Lockon.MatchPhase.WAITING


func _look(input: LockonInput, hard_locked: bool, delta: float) -> void:
	var stick := Input.get_vector(
		&"lockon_look_left", &"lockon_look_right", &"lockon_look_up", &"lockon_look_down"
	)
	if stick.x == 0:
		_stick_out_s = 0
		_flicked = false
	else:
		if hard_locked and not _flicked and absf(stick.x) > 0.85 and _stick_out_s < _FLICK_S:
			_flicked = true
			input.pressed |= Lockon.BUTTON_CYCLE_RIGHT if stick.x > 0 else Lockon.BUTTON_CYCLE_LEFT
		_stick_out_s += delta
	var turn := _mouse_deg
	if not (hard_locked and _flicked):
		# Squared, so that a small push aims finely.
		turn += stick * stick.length() * stick_speed * delta
	if _held & Lockon.BUTTON_PRECISION:
		turn *= _PRECISION_LOOK_FACTOR
	camera.turn(turn.x, turn.y if invert_look else -turn.y)
	var mouse_push := _mouse_deg.length() / (_FULL_MOUSE_LOOK_DEG_S * delta + 1e-6)
	input.look = minf(maxf(stick.length(), mouse_push), 1)


func _move(own: LockonActor) -> Vector3:
	var stick := Input.get_vector(
		&"lockon_move_left", &"lockon_move_right", &"lockon_move_back", &"lockon_move_forward"
	)
	var ahead := (-camera.global_basis.z).slide(Vector3.UP).normalized()
	var move := client.assist_move(ahead * stick.y + ahead.cross(Vector3.UP) * stick.x, ahead)
	if own.flags & Lockon.FLAG_FLYING:
		move.y = Input.get_axis(&"lockon_descend", &"lockon_jump")
	return move.limit_length(1)


# The ability is in hand for this one input. Until it can be used, it keeps the trigger and the
# guard from making the player busy again. Returns false if none is waiting.
func _use_ability(input: LockonInput, slots: Array[LockonHudSlot]) -> bool:
	if _ability_waits_s == 0 or _ability >= slots.size():
		return false
	var wanted := slots[_ability]
	if wanted.magazine == 0 or wanted.cooldown_s > _ability_waits_s:
		return false
	input.held &= ~Lockon.BUTTON_BLOCK
	input.pressed &= ~Lockon.BUTTON_ATTACK
	if wanted.ready:
		input.weapon = _ability
		input.pressed |= Lockon.BUTTON_ATTACK
		_ability_waits_s = 0
	return true


# A held trigger fires whenever the weapon would accept it.
func _fires_again(own: LockonActor, in_hand: LockonHudSlot, weapon: LockonWeapon) -> bool:
	if not _held & Lockon.BUTTON_ATTACK or not in_hand.ready:
		return false
	if weapon.max_marks == 0:
		return not in_hand.needs_lock or own.lock.phase == Lockon.LockPhase.LOCKED
	var marks := client.get_marks(own.id)
	for mark in marks:
		if mark.phase != Lockon.LockPhase.LOCKED:
			return false
	return not marks.is_empty()
