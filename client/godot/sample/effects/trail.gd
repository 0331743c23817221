extends LockonEntity3D
## A projectile or a flare, which leaves a ribbon of smoke that outlasts it.

## How long its smoke lasts.
@export var life_s := 1.3
## Half the width of the smoke when it is new, and when it is gone.
@export var width_m := Vector2(0.1, 0.6)
## The smoke's colour over its life.
@export var colors: Gradient

var _points: Array[Vector3] = []
var _times_s: Array[float] = []
var _now_s := 0.0
var _gone := false
var _ribbon := ImmediateMesh.new()

@onready var _body: Node3D = $Body


func _ready() -> void:
	var smoke: MeshInstance3D = $Smoke
	smoke.mesh = _ribbon
	smoke.global_transform = Transform3D.IDENTITY


func _process(delta: float) -> void:
	_now_s += delta
	if not _gone and (_points.is_empty() or _points[-1].distance_to(global_position) > 0.15):
		_points.append(global_position)
		_times_s.append(_now_s)
	while _times_s and _now_s - _times_s[0] > life_s:
		_points.pop_front()
		_times_s.pop_front()
	_ribbon.clear_surfaces()
	if _points.size() > 1:
		_draw_ribbon(get_viewport().get_camera_3d().global_position)
	elif _gone:
		queue_free()


func _vanish() -> void:
	_gone = true
	_body.hide()


func _draw_ribbon(viewer: Vector3) -> void:
	_ribbon.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	var across := Vector3.ZERO
	for i in _points.size():
		var age := (_now_s - _times_s[i]) / life_s
		var along := _points[mini(i + 1, _points.size() - 1)] - _points[maxi(i - 1, 0)]
		var billow := 1 + 0.25 * sin(47 * _times_s[i]) * sin(29 * _times_s[i])
		var broadside := along.normalized().cross(_points[i].direction_to(viewer))
		across = broadside.normalized() * (-1 if broadside.dot(across) < 0 else 1)
		var side := across * lerpf(width_m.x, width_m.y, sqrt(age)) * billow
		var color := colors.sample(age)
		# It thins out at its start, where it would cover the screen, and where it is seen end on.
		color.a *= minf(i / 3.0, 1) * smoothstep(2, 6, viewer.distance_to(_points[i]))
		color.a *= smoothstep(0.02, 0.16, broadside.length())
		for edge: float in [0, 1]:
			_ribbon.surface_set_color(color)
			_ribbon.surface_set_uv(Vector2(edge, 0.5))
			_ribbon.surface_add_vertex(_points[i] + side * (2 * edge - 1) + Vector3.UP * 0.4 * age)
	_ribbon.surface_end()
