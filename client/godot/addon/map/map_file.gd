@tool
extends RefCounted
# The parts of a map in the world's space, and the bytes of its file, version 1.

const MAGIC := "LOCKMAP"
const MAX_TRIANGLES := 500_000
const MAX_BOXES := 65_536
const MAX_SPAWNS := 4096
const MAX_DISTANCE_M := 2000.0
const FNV_START := -3750763034362895579 # 0xcbf29ce484222325
const FNV_PRIME := 0x100000001b3

var triangle_count := 0
var box_count := 0
var spawn_count := 0
var has_solid := false
# Round all triangles and boxes.
var bounds := AABB()

var _triangles := StreamPeerBuffer.new()
var _boxes := StreamPeerBuffer.new()
var _spawns := StreamPeerBuffer.new()


static func is_in_range(point: Vector3) -> bool:
	var far := point.abs()
	return point.is_finite() and far[far.max_axis_index()] <= MAX_DISTANCE_M


# The corners run anticlockwise as seen from outside.
func add_triangle(a: Vector3, b: Vector3, c: Vector3, kind: Lockon.Surface) -> void:
	_include(AABB(a, Vector3.ZERO).expand(b).expand(c), kind)
	_put_point(_triangles, a)
	_put_point(_triangles, b)
	_put_point(_triangles, c)
	_triangles.put_u8(kind)
	triangle_count += 1


func add_box(box: AABB, kind: Lockon.Surface) -> void:
	_include(box, kind)
	_put_point(_boxes, box.position)
	_put_point(_boxes, box.end)
	_boxes.put_u8(kind)
	box_count += 1


func add_spawn(feet: Vector3, yaw_deg: float, team: int) -> void:
	_put_point(_spawns, feet)
	_spawns.put_float(yaw_deg)
	_spawns.put_u8(team)
	spawn_count += 1


# What there is too much of, or "".
func get_excess() -> String:
	if triangle_count > MAX_TRIANGLES:
		return "%d triangles" % MAX_TRIANGLES
	if box_count > MAX_BOXES:
		return "%d boxes" % MAX_BOXES
	return "%d spawn points" % MAX_SPAWNS if spawn_count > MAX_SPAWNS else ""


func encode() -> PackedByteArray:
	var out := StreamPeerBuffer.new()
	out.put_data(MAGIC.to_ascii_buffer())
	out.put_u8(0)
	for number: int in [1, triangle_count, box_count, spawn_count]:
		out.put_u32(number)
	for part: StreamPeerBuffer in [_triangles, _boxes, _spawns]:
		out.put_data(part.data_array)
	var checksum := FNV_START
	for byte in out.data_array:
		checksum = (checksum ^ byte) * FNV_PRIME
	out.put_64(checksum)
	return out.data_array


func _include(box: AABB, kind: Lockon.Surface) -> void:
	bounds = bounds.merge(box) if triangle_count + box_count > 0 else box
	has_solid = has_solid or kind <= Lockon.Surface.COVER


static func _put_point(out: StreamPeerBuffer, point: Vector3) -> void:
	out.put_float(point.x)
	out.put_float(point.y)
	out.put_float(point.z)
