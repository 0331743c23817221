@tool
extends RefCounted
# Walks a scene, and gathers its collision and its markers.

const MapFile := preload("map_file.gd")
const Shapes := preload("shapes.gd")
const GROUPS: Dictionary[StringName, Lockon.Surface] = {
	&"lockon_wall": Lockon.Surface.WALL,
	&"lockon_cover": Lockon.Surface.COVER,
	&"lockon_smoke": Lockon.Surface.SMOKE,
	&"lockon_hazard": Lockon.Surface.HAZARD,
}
const BOUNDARY_MARGIN_M := 50.0

var map := MapFile.new()
var posts: Array[LockonPost3D] = []

var _root: Node
var _report: LockonMapReport
var _boundaries: Array[Callable] = []


func _init(root: Node, report: LockonMapReport) -> void:
	_root = root
	_report = report
	_visit(root, Lockon.Surface.WALL)
	var level := map.bounds
	for add in _boundaries:
		add.call(level)


# A line about a node, which begins with its path.
func about(node: Node, text: String) -> String:
	return "%s: %s" % [str(node.name) if node == _root else str(_root.get_path_to(node)), text]


func _visit(node: Node, kind: Lockon.Surface) -> void:
	if node.is_in_group(&"lockon_ignore") or map.get_excess():
		return
	for group in GROUPS:
		if node.is_in_group(group):
			kind = GROUPS[group]
	if node is CollisionObject3D:
		_add_body(node as CollisionObject3D, kind)
	elif node is CSGShape3D:
		_add_csg(node as CSGShape3D, kind)
	elif node is GridMap:
		_add_grid(node as GridMap, kind)
	elif node is LockonSpawnPoint3D:
		_add_spawn(node as LockonSpawnPoint3D)
	elif node is LockonPost3D and _is_in_range(node, (node as Node3D).global_position):
		posts.append(node)
	elif node is SoftBody3D:
		_leave_out(node, "it is soft, and a map cannot move")
	elif node is CollisionShape3D or node is CollisionPolygon3D:
		if node.get_parent() is not CollisionObject3D:
			_leave_out(node, "it is not a direct child of a body, so nothing collides with it")
		elif node is CollisionShape3D and not (node as CollisionShape3D).shape:
			_leave_out(node, "it has no shape")
	if map.get_excess():
		_report.errors.append(about(node, "with it, the map has more than %s." % map.get_excess()))
	for child in node.get_children(true):
		_visit(child, kind)


func _add_body(body: CollisionObject3D, kind: Lockon.Surface) -> void:
	if body is Area3D:
		if kind <= Lockon.Surface.COVER:
			_leave_out(body, "an area counts only in the group lockon_smoke or lockon_hazard")
			return
	elif body is not StaticBody3D or body is AnimatableBody3D:
		_leave_out(body, "a %s moves, and a map cannot" % body.get_class())
		return
	elif not _collides(body, body.collision_layer, kind):
		return
	for id in body.get_shape_owners():
		if body.is_shape_owner_disabled(id):
			continue
		var holder := body.shape_owner_get_owner(id) as Node
		if holder and holder.is_in_group(&"lockon_ignore"):
			continue
		var place := body.global_transform * body.shape_owner_get_transform(id)
		var own_kind := kind
		for group in GROUPS:
			if holder and holder.is_in_group(group):
				own_kind = GROUPS[group]
		for index in body.shape_owner_get_shape_count(id):
			var shape := body.shape_owner_get_shape(id, index)
			_add_shape(holder if holder else body, shape, place, own_kind)


func _add_csg(csg: CSGShape3D, kind: Lockon.Surface) -> void:
	if not csg.is_root_shape():
		return
	if not csg.use_collision and kind <= Lockon.Surface.COVER:
		_leave_out(csg, "its Use Collision is off")
	elif _collides(csg, csg.collision_layer, kind):
		_add_shape(csg, csg.bake_collision_shape(), csg.global_transform, kind)


func _add_grid(grid: GridMap, kind: Lockon.Surface) -> void:
	if not grid.mesh_library:
		_leave_out(grid, "it has no mesh library")
		return
	if not _collides(grid, grid.collision_layer, kind):
		return
	var known := grid.mesh_library.get_item_list()
	var bare: Dictionary[int, bool] = {}
	var cells := grid.get_used_cells()
	cells.sort() # so that the same level gives the same map
	for cell: Vector3i in cells:
		var item := grid.get_cell_item(cell)
		var shapes := grid.mesh_library.get_item_shapes(item) if item in known else []
		if shapes.is_empty():
			bare[item] = true
		var turn := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var place := grid.global_transform * Transform3D(turn, grid.map_to_local(cell))
		for i in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[i]
			var offset: Transform3D = shapes[i + 1]
			_add_shape(grid, shape, place * offset, kind)
	for item in bare:
		var title := grid.mesh_library.get_item_name(item) if item in known else ""
		_warn(grid, 'its item %d, "%s", is left out, since it has no collision.' % [item, title])


func _add_spawn(point: LockonSpawnPoint3D) -> void:
	if _is_in_range(point, point.global_position):
		var ahead := -point.global_basis.z
		map.add_spawn(point.global_position, rad_to_deg(atan2(ahead.z, ahead.x)), point.team)


func _add_shape(node: Node, shape: Shape3D, place: Transform3D, kind: Lockon.Surface) -> void:
	if not shape or map.get_excess() or not _is_in_range(node, place.origin):
		return
	if place.basis.determinant() == 0:
		_leave_out(node, "it is scaled to nothing")
	elif shape is WorldBoundaryShape3D:
		var plane := place * (shape as WorldBoundaryShape3D).plane
		_boundaries.append(_add_boundary.bind(node, plane, kind))
	elif shape is BoxShape3D and _is_along_axes(place.basis):
		var size := (shape as BoxShape3D).size
		var box := place * AABB(size / -2, size)
		if _is_in_range(node, box.position) and _is_in_range(node, box.end):
			map.add_box(box, kind)
	else:
		var scale := place.basis.get_scale().abs()
		var faces := Shapes.faces_of(shape, scale[scale.max_axis_index()])
		if faces.is_empty():
			_leave_out(node, "its %s has no surface" % shape.get_class())
		_add_faces(node, place * faces, place.basis.determinant() < 0, kind)


func _add_faces(
	node: Node, faces: PackedVector3Array, mirrored: bool, kind: Lockon.Surface
) -> void:
	for corner in faces:
		if not _is_in_range(node, corner):
			return
	for i in range(0, faces.size() - 2, 3):
		# Godot's triangles run clockwise, unless a mirror has already turned them round.
		var a := faces[i]
		var b := faces[i + (1 if mirrored else 2)]
		var c := faces[i + (2 if mirrored else 1)]
		if (b - a).cross(c - a).length_squared() > 1e-14:
			map.add_triangle(a, b, c, kind)
		if map.triangle_count > MapFile.MAX_TRIANGLES:
			return


# A map has no endless plane, so it gets a square that reaches well past the rest of the level.
func _add_boundary(level: AABB, node: Node, plane: Plane, kind: Lockon.Surface) -> void:
	var reach := level.size.length() / 2 + BOUNDARY_MARGIN_M
	var centre := plane.project(level.get_center())
	var other := Vector3.BACK if absf(plane.normal.z) < 0.9 else Vector3.UP
	var u := plane.normal.cross(other).normalized() * reach
	var v := plane.normal.cross(u)
	var corners := PackedVector3Array([-u - v, -u + v, u + v, -u - v, u + v, u - v])
	_add_faces(node, Transform3D(Basis.IDENTITY, centre) * corners, false, kind)
	_warn(node, "its endless plane has become a square %d m wide." % roundi(2 * reach))


static func _is_along_axes(basis: Basis) -> bool:
	for axis: Vector3 in [basis.x.abs(), basis.y.abs(), basis.z.abs()]:
		if axis.x + axis.y + axis.z > axis[axis.max_axis_index()] * 1.000001:
			return false
	return true


func _collides(node: Node, layer: int, kind: Lockon.Surface) -> bool:
	if layer == 0 and kind <= Lockon.Surface.COVER:
		_leave_out(node, "it is on no collision layer")
		return false
	return true


func _is_in_range(node: Node, point: Vector3) -> bool:
	if MapFile.is_in_range(point):
		return true
	var cause := "it reaches more than 2 km from the origin. Move it nearer."
	var line := about(node, cause if point.is_finite() else "it has a point that is not a number.")
	if line not in _report.errors:
		_report.errors.append(line)
	return false


func _leave_out(node: Node, cause: String) -> void:
	_warn(node, "left out, since %s." % cause)


func _warn(node: Node, text: String) -> void:
	var line := about(node, text)
	if _report.warnings.is_empty() or _report.warnings[-1] != line:
		_report.warnings.append(line)
