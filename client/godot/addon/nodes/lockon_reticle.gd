class_name LockonReticle
extends Control
## Draws the crosshair, the lock, a multi-lock weapon's marks and the missile warning.
##
## Make it cover the screen. Every stroke has a dark edge, so that it shows on any colour. Extend or
## copy it for a look of your own.

## The connection whose player it serves.
@export var client: LockonClient
## The crosshair, and a lock or mark that is not complete.
@export var color := Color.WHITE
## A complete hard lock.
@export var locked_color := Color(1.0, 0.8, 0.2)
## Complete marks.
@export var marked_color := Color(0.35, 1.0, 0.55)
## Enemy locks and missiles.
@export var warning_color := Color(1.0, 0.3, 0.25)
## The edge round every stroke.
@export var outline_color := Color(0, 0, 0, 0.85)
## The size of all that it draws.
@export_range(0.5, 3, 0.05) var reticle_scale := 1.0

var _camera: Camera3D


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	_camera = get_viewport().get_camera_3d()
	var own := client.get_living_self() if client else null
	if not own or not _camera:
		return
	# Under a hard lock the middle of the screen is not where shots go.
	if own.lock.mode != Lockon.LockMode.HARD:
		_draw_crosshair()
	_draw_lock(own.lock)
	_draw_marks(client.get_marks(own.id))
	_draw_warning(own)


## Draws a line through the points, with a dark edge.
func stroke(points: PackedVector2Array, tint: Color, width := 2.0) -> void:
	draw_polyline(points, outline_color, (width + 3) * reticle_scale, true)
	draw_polyline(points, tint, width * reticle_scale, true)


## Draws part of a circle, clockwise between two angles from the top, in radians.
func stroke_arc(
	centre: Vector2, radius: float, from: float, to: float, tint: Color, width := 2.0
) -> void:
	var points := PackedVector2Array()
	var steps := maxi(ceili((to - from) / 0.15), 1)
	for step in steps + 1:
		points.append(centre + Vector2.UP.rotated(lerpf(from, to, float(step) / steps)) * radius)
	stroke(points, tint, width)


## Draws plain text, centred on a point, with a dark edge.
func write(text: String, centre: Vector2, tint: Color, font_size := 16) -> void:
	var font := get_theme_default_font()
	var pixels := roundi(font_size * reticle_scale)
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var at := centre + Vector2(-font.get_string_size(text, left, -1, pixels).x / 2, 0.35 * pixels)
	draw_string_outline(font, at, text, left, -1, pixels, roundi(6 * reticle_scale), outline_color)
	draw_string(font, at, text, left, -1, pixels, tint)


func _draw_crosshair() -> void:
	for quarter in 4:
		var way := Vector2.UP.rotated(quarter * PI / 2) * reticle_scale
		stroke([size / 2 + way * 5, size / 2 + way * 13], color)


func _draw_lock(lock: LockonLock) -> void:
	var target := client.find_actor(lock.target_id)
	if not target or lock.mode == Lockon.LockMode.NONE:
		return
	if not _camera.is_position_in_frustum(target.position):
		var local := _camera.to_local(target.position)
		_draw_arrow(Vector2(local.x, -local.y).normalized(), 0.44 * size.y, locked_color)
		return
	var centre := _on_screen(target.position)
	var radius := _radius_of(target)
	if lock.mode == Lockon.LockMode.SOFT:
		stroke_arc(centre, radius, 0, TAU, color, 1)
	elif lock.phase == Lockon.LockPhase.LOCKED:
		for quarter in 4:
			var middle := (quarter + 0.5) * PI / 2
			stroke_arc(centre, radius, middle - 0.55, middle + 0.55, locked_color, 3)
	else:
		radius *= 1.8 - 0.8 * lock.progress
		stroke_arc(centre, radius, 0, TAU, color, 1.5)
		stroke_arc(centre, radius, 0, TAU * maxf(lock.progress, 0.01), locked_color, 3)


func _draw_marks(marks: Array[LockonMark]) -> void:
	var complete: Dictionary[int, int] = {}
	for mark in marks:
		if mark.phase == Lockon.LockPhase.LOCKED:
			complete[mark.target_id] = complete.get(mark.target_id, 0) + 1
		else:
			_draw_diamond(mark.target_id, 2.6 - 1.2 * mark.progress, color, "")
	for target_id in complete:
		_draw_diamond(target_id, 1.4, marked_color, "×%d" % complete[target_id])


func _draw_diamond(target_id: int, factor: float, tint: Color, text: String) -> void:
	var target := client.find_actor(target_id)
	if not target or not _camera.is_position_in_frustum(target.position):
		return
	var centre := _on_screen(target.position)
	var radius := _radius_of(target) * factor
	var points := PackedVector2Array()
	for corner in 5:
		points.append(centre + Vector2.UP.rotated(corner * PI / 2) * radius)
	stroke(points, tint)
	write(text, centre + Vector2(radius + 16 * reticle_scale, 0), tint)


func _draw_warning(own: LockonActor) -> void:
	var missiles := client.get_missiles()
	var radius := 0.25 * size.y
	for missile in missiles:
		if missile.located:
			var bearing := deg_to_rad(missile.bearing_deg)
			stroke_arc(size / 2, radius, bearing - 0.1, bearing + 0.1, warning_color, 4)
	if missiles and missiles[0].located:
		var way := Vector2.UP.rotated(deg_to_rad(missiles[0].bearing_deg))
		_draw_arrow(way, radius + 18 * reticle_scale, warning_color)
	if missiles or own.locked_by > 0:
		var text := tr("MISSILE") if missiles else tr("ENEMY LOCK")
		write(text, size / 2 + Vector2.UP * (radius + 36 * reticle_scale), warning_color, 20)


func _draw_arrow(way: Vector2, distance: float, tint: Color) -> void:
	var tip := size / 2 + way * distance
	var back := -way * 13 * reticle_scale
	stroke([tip + back.rotated(0.7), tip, tip + back.rotated(-0.7)], tint, 3)


func _on_screen(point: Vector3) -> Vector2:
	return get_global_transform_with_canvas().affine_inverse() * _camera.unproject_position(point)


func _radius_of(actor: LockonActor) -> float:
	var top := actor.position + _camera.global_basis.y * actor.height * 0.55
	var radius := _on_screen(top).distance_to(_on_screen(actor.position))
	return clampf(radius, 18 * reticle_scale, 70 * reticle_scale)
