class_name LockonCamera3D
extends Camera3D
## A third-person camera that frames the lock.
##
## Free, it orbits the player as [method turn] says. Under a hard lock it stays behind the player
## and keeps the target in view. It never passes through the server's map, and stays where you put
## it until the player has a body.

## The connection whose player it follows.
@export var client: LockonClient
## How far behind the player it orbits.
@export_range(0.5, 20, 0.1, "suffix:m") var distance := 4.2
## How far above the player's centre it orbits. The server's rules.cameraHeight limits it.
@export_range(0.1, 10, 0.1, "suffix:m") var height := 1.5
## Scale [member distance] and [member height] for a body that is taller than 1.8 m.
@export var fit_to_body := true
## What it keeps clear of walls. Make it cover the near plane.
@export_range(0.05, 1, 0.01, "suffix:m") var clearance := 0.2
## How long it takes to turn to a new target.
@export_range(0.01, 1, 0.01, "suffix:s") var switch_time := 0.15
## How long it takes to return to the free view.
@export_range(0.01, 1, 0.01, "suffix:s") var release_time := 0.2

## From 0, for the whole pull of a soft lock, to 1 for none. [LockonControls] sets it.
var assist_reduction := 0.0
## The share of [member distance] that walls leave. Fade the player's model as it nears 0.
var boom := 1.0

var _native: RefCounted
var _fitted_to: Array[float] = []
var _turn_deg := Vector2.ZERO


func _init() -> void:
	process_priority = -10
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _ready() -> void:
	if not client:
		push_warning("%s has no client to follow. Set one in the inspector." % get_path())


func _process(delta: float) -> void:
	var input := LockonCameraInput.new()
	input.turn_right_deg = _turn_deg.x
	input.turn_up_deg = _turn_deg.y
	_turn_deg = Vector2.ZERO
	input.own_actor = client.get_self() if client else null
	if not input.own_actor:
		return
	if input.own_actor.action != Lockon.Action.DEAD:
		input.target = client.find_actor(input.own_actor.lock.target_id)
	input.elapsed_s = delta
	input.assist_reduction = assist_reduction
	input.cast = client.cast
	_fit(input.own_actor)
	var view := LockonCameraView.new()
	if _native.call(&"camera_update", input, view):
		global_transform = Transform3D(Basis.looking_at(view.forward), view.position)
		boom = view.boom


## Turns it to the right and up, in degrees, at its next update.
func turn(right_deg: float, up_deg: float) -> void:
	_turn_deg += Vector2(right_deg, up_deg)


# The library's camera is made anew for each change of options.
func _fit(own: LockonActor) -> void:
	var factor := maxf(own.height / 1.8, 1) if fit_to_body else 1.0
	# To the library, a limit of 0 is none given.
	var ceiling := maxf(client.get_hud().camera_height_m, 0.01)
	var wanted: Array[float] = [
		distance * factor, height * factor, clearance, switch_time, release_time, ceiling
	]
	if wanted == _fitted_to:
		return
	_fitted_to = wanted
	var options := LockonCameraOptions.new()
	options.distance_m = distance * factor
	options.height_m = height * factor
	options.clearance_m = clearance
	options.switch_s = switch_time
	options.release_s = release_time
	options.max_height_m = ceiling
	_native = LockonLibrary._instantiate()
	_native.call(&"camera_create", options)
