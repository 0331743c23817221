extends "trial.gd"
# Saves shapes.tscn, which has every kind of collision under every kind of transform, and the
# scenes that cannot be exported whole.

const SPACING_M := 40.0

var _turn := Basis.from_euler(Vector3(0.4, 1.1, -0.3))


func _run() -> void:
	_save(_all_shapes(), "shapes")
	_save(_volumes(), "volumes")
	_save(_partly_fit(), "partly")
	var bare := Node3D.new()
	_add(bare, MeshInstance3D.new(), "Looks")
	_save(bare, "bare")
	_save(_unfit(), "unfit")
	var huge := HeightMapShape3D.new()
	huge.map_width = 502
	huge.map_depth = 502
	var hills := Node3D.new()
	_add(hills, _body(huge), "Hills")
	_save(hills, "huge")


func _all_shapes() -> Node3D:
	var transforms: Dictionary[String, Basis] = {
		"plain": Basis.IDENTITY,
		"quarter": Basis(Vector3.UP, PI / 2).scaled(Vector3(1, 2, -1.5)),
		"turned": _turn,
		"enlarged": _turn.scaled(Vector3.ONE * 1.7),
		"stretched": _turn.scaled_local(Vector3(1.5, 0.7, 1.1)),
		"mirrored": _turn.scaled_local(Vector3(-1, 1, 1)),
	}
	var level := Node3D.new()
	var row := 0
	for title in transforms:
		var pieces := _pieces()
		for kind in pieces:
			var outer := _add(level, Node3D.new(), "%s_%s" % [kind, title])
			var at := Vector3(pieces.keys().find(kind), 0, row) * SPACING_M
			outer.transform = Transform3D(transforms[title], at)
			var inner := _add(outer, Node3D.new(), "Inner")
			inner.transform = Transform3D(Basis(Vector3.RIGHT, PI), Vector3(0.5, 0.2, 0))
			_add(inner, pieces[kind], "Piece")
		row += 1
	_add(level, LockonSpawnPoint3D.new(), "Start").position = Vector3(0, 3, 0)
	return level


func _pieces() -> Dictionary[String, Node3D]:
	var sphere := SphereShape3D.new()
	sphere.radius = 2
	var capsule := CapsuleShape3D.new()
	capsule.radius = 1
	capsule.height = 5
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 1.5
	var concave := TorusMesh.new()
	concave.outer_radius = 2.5
	concave.rings = 9
	concave.ring_segments = 5
	var soup := concave.create_trimesh_shape()
	soup.backface_collision = true
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 7
	terrain.map_depth = 4
	terrain.map_data = range(28).map(func(i: int) -> float: return sin(i * i))
	var extruded := StaticBody3D.new()
	var outline := CollisionPolygon3D.new()
	outline.polygon = [-2 * Vector2.ONE, Vector2(2, -2), Vector2(2, 0), Vector2(), Vector2(-1, 2)]
	extruded.add_child(outline)
	return {
		"box": _body(_box()), "sphere": _body(sphere), "capsule": _body(capsule),
		"cylinder": _body(cylinder), "convex": _body(_convex()), "concave": _body(soup),
		"terrain": _body(terrain), "polygon": extruded, "csg": _csg(), "grid": _grid(),
	}


func _box() -> BoxShape3D:
	var box := BoxShape3D.new()
	box.size = Vector3(4, 2, 3)
	return box


# A wedge of 16 cubic metres, with a point inside it that is no corner.
func _convex() -> ConvexPolygonShape3D:
	var convex := ConvexPolygonShape3D.new()
	for z: float in [-2, 2]:
		var end: PackedVector3Array = [Vector3(-2, -1, z), Vector3(2, -1, z), Vector3(2, 1, z)]
		convex.points += end
	convex.points += PackedVector3Array([Vector3(1, -0.5, 0)])
	return convex


# 48 cubic metres: a cube with a tunnel through it.
func _csg() -> CSGShape3D:
	var block := CSGBox3D.new()
	block.size = Vector3.ONE * 4
	block.use_collision = true
	var tunnel := CSGBox3D.new()
	tunnel.size = Vector3(2, 2, 6)
	tunnel.operation = CSGShape3D.OPERATION_SUBTRACTION
	block.add_child(tunnel)
	return block


func _grid() -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(3)
	grid.mesh_library.set_item_mesh(3, BoxMesh.new())
	var offset := Transform3D(Basis.IDENTITY, Vector3(0.5, 0.3, 0))
	grid.mesh_library.set_item_shapes(3, [_convex(), offset, BoxShape3D.new(), offset.inverse()])
	grid.cell_size = Vector3(2, 1.5, 3)
	grid.cell_scale = 0.5
	grid.cell_center_y = false
	for i in 8:
		grid.set_cell_item(Vector3i(i & 1, i >> 1 & 1, i >> 2) - Vector3i.ONE, 3, 3 * i)
	return grid


# Smoke of 16 + 24 + 48 cubic metres, plain and mirrored, and one of each other kind and marker.
func _volumes() -> Node3D:
	var level := Node3D.new()
	var ground := BoxShape3D.new()
	ground.size = Vector3(80, 1, 80)
	_add(level, _body(ground), "Ground")
	var smoke := _add(level, Node3D.new(), "Smoke", &"lockon_smoke")
	for side: float in [-1, 1]:
		var half := _add(smoke, Node3D.new(), "Half")
		half.basis = _turn.scaled_local(Vector3(side, 1, 1))
		half.position = Vector3(side * 20, 9, 0)
		_add(half, _body(_convex(), Area3D.new()), "Wedge").position.z = 6
		_add(half, _body(_box()), "Box").position.z = -6
		(_add(half, _csg(), "Csg") as CSGShape3D).use_collision = false
	_add(smoke, _body(_box()), "Crate", &"lockon_cover").position = Vector3(0, 1, 20)
	_add(level, _body(_box(), Area3D.new()), "Lava", &"lockon_hazard").position = Vector3(0, 1, -20)
	_add(level, _body(_box()), "Guide", &"lockon_ignore")
	var off := _add(level, _body(_box()), "Off")
	(off.get_child(0) as CollisionShape3D).disabled = true
	var base := _add(level, Node3D.new(), "Base")
	base.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(10, 0.5, 0))
	var start := _add(base, LockonSpawnPoint3D.new(), "Start") as LockonSpawnPoint3D
	start.position.x = 3
	start.team = 2
	var gate := _add(base, LockonPost3D.new(), "Gate") as LockonPost3D
	gate.object_name = 'the "gate": #1 é'
	gate.kind = "barrier"
	gate.size = Vector3(1, 3, 4)
	return level


func _partly_fit() -> Node3D:
	var level := Node3D.new()
	_add(level, _body(WorldBoundaryShape3D.new()), "Ground").position.y = -2
	_add(level, _body(_box(), RigidBody3D.new()), "Barrel")
	_add(level, _body(_box(), AnimatableBody3D.new()), "Lift")
	_add(level, _body(_box(), Area3D.new()), "Trigger")
	_add(level, _body(SeparationRayShape3D.new()), "Ray")
	_add(level, _body(null), "Empty")
	_add(level, CSGBox3D.new(), "Sketch")
	(_add(level, _body(_box()), "Ghost") as StaticBody3D).collision_layer = 0
	var grid := _add(level, _grid(), "Tiles") as GridMap
	grid.mesh_library.set_item_shapes(3, [])
	grid.mesh_library.set_item_name(3, "Bush")
	return level


func _unfit() -> Node3D:
	var level := Node3D.new()
	_add(level, _body(_box()), "Near")
	_add(level, _body(_box()), "Far").position.x = 1999
	(_add(level, LockonPost3D.new(), "Dotted") as LockonPost3D).object_name = "a.b"
	_add(level, LockonPost3D.new(), "Small")
	(_add(level, LockonPost3D.new(), "Large") as LockonPost3D).radius = 3
	return level


func _body(shape: Shape3D, body: CollisionObject3D = null) -> Node3D:
	if not body:
		body = StaticBody3D.new()
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.position.y = 0.25
	holder.name = "Shape"
	body.add_child(holder)
	return body


func _add(parent: Node, node: Node3D, title: String, group := &"") -> Node3D:
	node.name = title
	if group:
		node.add_to_group(group, true)
	parent.add_child(node, true)
	return node


func _save(level: Node3D, title: String) -> void:
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, "res://%s.tscn" % title)
	level.free()
