extends LockonEntity3D
# A plain shape of the right size, for whatever has been given no scene.

const FRIEND := Color(0.25, 0.6, 1.0)
const ENEMY := Color(1.0, 0.45, 0.15)
const OBJECT_COLORS: Dictionary[Lockon.ObjectKind, Color] = {
	Lockon.ObjectKind.SMOKE: Color(0.6, 0.6, 0.6),
	Lockon.ObjectKind.DECOY: Color(1.0, 0.95, 0.6),
	Lockon.ObjectKind.PICKUP: Color(0.3, 1.0, 0.4),
	Lockon.ObjectKind.ZONE: Color(1.0, 0.85, 0.3, 0.15),
	Lockon.ObjectKind.BARRIER: Color(0.4, 0.8, 1.0, 0.7),
}


func _ready() -> void:
	if actor:
		var body := CapsuleMesh.new()
		body.radius = actor.radius
		body.height = actor.height
		var color := FRIEND if client.is_friend(actor.player_id, actor.team) else ENEMY
		_add(body, color, Vector3(0, actor.height / 2, 0))
		var visor := _box(Vector3(1.2, 0.35, 0.8) * actor.radius)
		_add(visor, Color.BLACK, Vector3(0, actor.height / 2 + actor.eye, -0.6 * actor.radius))
	elif projectile:
		_add(_box(Vector3(0.15, 0.15, 0.6)), Color.YELLOW)
	else:
		var color: Color = OBJECT_COLORS.get(object.kind, Color.WHITE)
		# The radius of these two is how far they reach, and not how large they are.
		var is_small := object.kind in [Lockon.ObjectKind.DECOY, Lockon.ObjectKind.PICKUP]
		_add(_box(object.size) if object.size else _ball(0.3 if is_small else object.radius), color)


func _process(_delta: float) -> void:
	visible = not actor or actor.action != Lockon.Action.DEAD


func _box(size: Vector3) -> PrimitiveMesh:
	var box := BoxMesh.new()
	box.size = size
	return box


func _ball(radius: float) -> PrimitiveMesh:
	var ball := SphereMesh.new()
	ball.radius = radius
	ball.height = 2 * radius
	return ball


func _add(mesh: PrimitiveMesh, color: Color, at := Vector3.ZERO) -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	# It must show in a level that has no light yet.
	material.emission_enabled = true
	material.emission = color * 0.4
	if color.a < 1:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var shape := MeshInstance3D.new()
	shape.mesh = mesh
	shape.material_override = material
	shape.position = at
	add_child(shape)
