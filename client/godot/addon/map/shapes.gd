@tool
extends RefCounted
# Collision shapes as triangles in their own space, clockwise from outside as Godot has them.

# How far a curved surface's triangles may lie inside it.
const TOLERANCE_M := 0.02


# `scale` is the most that the shape is enlarged by. An unknown shape gives no triangles.
static func faces_of(shape: Shape3D, scale: float) -> PackedVector3Array:
	if shape is ConcavePolygonShape3D:
		return (shape as ConcavePolygonShape3D).get_faces()
	if shape is ConvexPolygonShape3D:
		return _hull((shape as ConvexPolygonShape3D).points)
	if shape is HeightMapShape3D:
		return _terrain(shape as HeightMapShape3D)
	var mesh := _primitive(shape, scale)
	return _unindexed(mesh.get_mesh_arrays()) if mesh else PackedVector3Array()


static func _primitive(shape: Shape3D, scale: float) -> PrimitiveMesh:
	if shape is BoxShape3D:
		var box := BoxMesh.new()
		box.size = (shape as BoxShape3D).size
		return box
	if shape is SphereShape3D:
		var ball := SphereMesh.new()
		ball.radius = (shape as SphereShape3D).radius
		ball.height = 2 * ball.radius
		ball.radial_segments = _segments(ball.radius * scale)
		ball.rings = (ball.radial_segments >> 1) - 1
		return ball
	if shape is CapsuleShape3D:
		var capsule := CapsuleMesh.new()
		capsule.radius = (shape as CapsuleShape3D).radius
		capsule.height = (shape as CapsuleShape3D).height
		capsule.radial_segments = _segments(capsule.radius * scale)
		capsule.rings = (capsule.radial_segments >> 2) - 1
		return capsule
	if shape is CylinderShape3D:
		var cylinder := CylinderMesh.new()
		cylinder.top_radius = (shape as CylinderShape3D).radius
		cylinder.bottom_radius = cylinder.top_radius
		cylinder.height = (shape as CylinderShape3D).height
		cylinder.radial_segments = _segments(cylinder.top_radius * scale)
		cylinder.rings = 0
		return cylinder
	return null


# A patch of a sphere sags in two directions, so each gets half of the tolerance.
static func _segments(radius: float) -> int:
	var needed := PI / acos(clampf(1 - TOLERANCE_M / 2 / radius, 0, 0.9999))
	return clampi(4 * ceili(needed / 4), 8, 128)


static func _unindexed(arrays: Array) -> PackedVector3Array:
	var corners: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	if arrays[Mesh.ARRAY_INDEX] == null:
		return corners
	var faces := PackedVector3Array()
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		faces.append(corners[index])
	return faces


# Scripts can reach Godot's own hull only through a shape's debug mesh.
static func _hull(points: PackedVector3Array) -> PackedVector3Array:
	var faces := PackedVector3Array()
	if points.size() < 3:
		return faces
	var shape := ConvexPolygonShape3D.new()
	shape.points = points
	var mesh := shape.get_debug_mesh()
	for surface in mesh.get_surface_count():
		if mesh.surface_get_primitive_type(surface) == Mesh.PRIMITIVE_TRIANGLES:
			faces.append_array(_unindexed(mesh.surface_get_arrays(surface)))
	var inside := Vector3.ZERO
	for point in points:
		inside += point / points.size()
	for i in range(0, faces.size(), 3):
		if Plane(faces[i], faces[i + 1], faces[i + 2]).is_point_over(inside):
			var corner := faces[i]
			faces[i] = faces[i + 1]
			faces[i + 1] = corner
	return faces


# Each cell is split along the same diagonal as in Godot. A height of NaN is a hole.
static func _terrain(shape: HeightMapShape3D) -> PackedVector3Array:
	var heights := shape.map_data
	var width := shape.map_width
	var corner := Vector3(width - 1, 0, shape.map_depth - 1) / -2
	var faces := PackedVector3Array()
	for z in shape.map_depth - 1:
		for x in width - 1:
			var at := z * width + x
			var a := corner + Vector3(x, heights[at], z)
			var b := corner + Vector3(x + 1, heights[at + 1], z)
			var c := corner + Vector3(x, heights[at + width], z + 1)
			var d := corner + Vector3(x + 1, heights[at + width + 1], z + 1)
			if not is_nan(a.y + b.y + c.y):
				faces.append_array([a, b, c])
			if not is_nan(b.y + d.y + c.y):
				faces.append_array([b, d, c])
	return faces
