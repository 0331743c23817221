class_name Mech
extends LockonEntity3D
## Paints a mech for its team, and moves its joints by what its actor does.

const STRIDE_M := 4.4
const PAINT := preload("paint.tres")
const LAMP := preload("lamp.tres")

var _paint: ShaderMaterial = PAINT.duplicate()
var _stride := 0.0
var _gait := 0.0
var _airborne := 0.0
var _thrust := 0.0
var _recoil := 0.0
var _flash := 0.0
var _wrecked := 0.0

@onready var _hips: Node3D = $Hips
@onready var _torso: Node3D = $Torso
@onready var _gun: Node3D = $Torso/Gun
@onready var _muzzle: Node3D = $Torso/Gun/Muzzle
@onready var _jets: Node3D = $Torso/Jets
@onready var _hips_height := _hips.position.y
@onready var _torso_height := _torso.position.y


func _ready() -> void:
	var color := Palette.of_team(actor.team)
	var lamp: StandardMaterial3D = LAMP.duplicate()
	lamp.emission = color.lightened(0.1)
	_paint.set_shader_parameter(&"color", color.darkened(0.15))
	for part: MeshInstance3D in find_children("*", "MeshInstance3D"):
		if part.material_override == PAINT:
			part.material_override = _paint
		elif part.material_override == LAMP:
			part.material_override = lamp


func _process(delta: float) -> void:
	var velocity := global_basis.inverse() * actor.velocity
	var speed := Vector2(velocity.x, velocity.z).length()
	var thrusting := (
		actor.flags & (Lockon.FLAG_BOOSTING | Lockon.FLAG_FLYING) != 0
		or actor.action == Lockon.Action.DODGE
	)
	var gliding := thrusting or actor.flags & Lockon.FLAG_AIRBORNE != 0
	var dead := actor.action == Lockon.Action.DEAD
	var blend := 1 - exp(-10 * delta)
	_gait = lerpf(_gait, 0.0 if gliding or dead else minf(speed / 4, 1), blend)
	_airborne = lerpf(_airborne, float(gliding), blend)
	_thrust = lerpf(_thrust, float(thrusting), blend)
	_wrecked = lerpf(_wrecked, float(dead), blend / 2)
	_recoil = move_toward(_recoil, 0, 8 * delta)
	_flash = move_toward(_flash, 0, 6 * delta)

	# The legs turn to the way that it walks, but step backwards rather than face the rear.
	var way := -1.0 if velocity.z > 0.3 * speed else 1.0
	var heading := atan2(-velocity.x * way, -velocity.z * way) if speed > 0.5 else 0.0
	_hips.rotation.y = lerp_angle(_hips.rotation.y, clampf(heading, -1.1, 1.1), blend)
	_stride += way * TAU * speed * delta / STRIDE_M
	_pose_leg($Hips/Left as Node3D, _stride)
	_pose_leg($Hips/Right as Node3D, _stride + PI)
	_pose_body(velocity, blend)


## Kicks the gun back, with a flash.
func recoil() -> void:
	_recoil = 1


## Shows a hit.
func flash() -> void:
	_flash = 1


func _pose_leg(thigh: Node3D, stride: float) -> void:
	var shin: Node3D = thigh.get_node(^"Shin")
	var foot: Node3D = shin.get_node(^"Foot")
	var lift := maxf(cos(stride), 0) * _gait
	thigh.rotation.x = 0.42 + 0.55 * sin(stride) * _gait + 0.3 * lift - 0.3 * _airborne + _wrecked
	shin.rotation.x = -0.8 - 0.8 * lift - 0.3 * _airborne - 1.6 * _wrecked
	foot.rotation.x = -thigh.rotation.x - shin.rotation.x - 0.6 * _airborne


func _pose_body(velocity: Vector3, blend: float) -> void:
	var sink := 0.07 * _gait * absf(sin(_stride)) + 0.75 * _wrecked
	_hips.position.y = _hips_height - sink
	_torso.position.y = _torso_height - sink
	var lean := Vector3(0.018 * velocity.z - 0.6 * _wrecked, 0, -0.014 * velocity.x)
	_torso.rotation = _torso.rotation.lerp(lean, blend)
	_gun.rotation.x = asin(clampf(actor.aim.y, -0.8, 0.8)) - _torso.rotation.x - _wrecked
	_gun.position.z = 0.25 * _recoil
	_muzzle.visible = _recoil > 0.4
	_jets.visible = _wrecked < 0.5
	for jet: Node3D in _jets.get_children():
		jet.scale.y = (0.22 + _thrust) * randf_range(0.9, 1.1)
	_paint.set_shader_parameter(&"flash", _flash)
	_paint.set_shader_parameter(&"burnt", _wrecked)
