@tool
extends RefCounted
# The server's settings that go with an exported map, as YAML.

const Collector := preload("collector.gd")
const STAMP := "# Exported from Godot, which replaces this file while it is unedited. "
const MAX_NAMES := 32
const MAX_POSTS := 64
const MAX_NAME_BYTES := 64
const SPARE_OBJECTS := 512
const MIN_LENGTH_M := 0.01
const MAX_LENGTH_M := 4000.0
const MAX_HEALTH := 1e6
const MAX_RESPAWN_S := 3600.0
# With nothing that YAML forbids, or counts as the end of a line.
const PLAIN_NAME := r"\A[^.\[\]\x00-\x1f\x7f-\x9f\x{2028}\x{2029}\x{fffe}\x{ffff}]+\z"
const RESERVED_NAMES: Array[String] = ["<<"]


# Names the map and lists the posts.
static func objects(level: Collector, map_name: String, report: LockonMapReport) -> String:
	var designs: Dictionary[String, String] = {}
	var places: Dictionary[String, PackedStringArray] = {}
	for post in level.posts:
		var title := post.object_name
		if title not in designs:
			designs[title] = _design(post)
			places[title] = PackedStringArray()
		places[title].append("      - %s\n" % _point(post.global_position))
		var problem := _problem(post, designs, places[title].size())
		if problem:
			report.errors.append(level.about(post, problem))
	var text := "map:\n  file: %s\n" % JSON.stringify(map_name)
	if 2 * level.posts.size() > SPARE_OBJECTS:
		text += "rules:\n  maxObjects: %d\n" % (level.posts.size() + SPARE_OBJECTS)
	if designs:
		text += "objects:\n"
	for title in designs:
		text += "  %s:\n%s    posts:\n" % [JSON.stringify(title), designs[title]]
		text += "".join(places[title])
	return _stamp(text) + "\n" + text


# The user's own file, which is written only once.
static func starter(objects_name: String) -> String:
	return (
		"# The server's settings for this level. Exporting again leaves this file alone.\n"
		+ "extends: [%s]\n\nmatch:\n" % JSON.stringify(objects_name)
		+ "  fill: 4 # fillers make up this many players\n"
		+ "  fillSkill: 0.1 # from 0 to 1\n"
	)


# Line ends do not count, since version control may change them.
static func is_unedited(text: String) -> bool:
	var parts := text.replace("\r", "").split("\n", true, 1)
	return parts.size() == 2 and parts[0] == _stamp(parts[1])


static func _stamp(text: String) -> String:
	return STAMP + text.sha256_text().left(16)


static func _problem(post: LockonPost3D, designs: Dictionary[String, String], count: int) -> String:
	var title := post.object_name
	var is_plain := RegEx.create_from_string(PLAIN_NAME).search(title) != null
	if not is_plain or title.to_utf8_buffer().size() > MAX_NAME_BYTES:
		return "its object name must be 1 to 64 bytes long, with no dot, bracket or line break."
	if title in RESERVED_NAMES:
		return 'its object name cannot be "%s", which means something else in settings.' % title
	if _design_problem(post):
		return _design_problem(post)
	if designs[title] != _design(post):
		return 'it differs from an earlier post of "%s". Make them alike, or rename one.' % title
	if count == MAX_POSTS + 1:
		return 'with it, "%s" has more than %d posts.' % [title, MAX_POSTS]
	if count == 1 and designs.size() == MAX_NAMES + 1:
		return "with it, the level has more than %d object names." % MAX_NAMES
	return ""


# The server would refuse these too, but by a line of a file that must not be edited.
static func _design_problem(post: LockonPost3D) -> String:
	if post.kind not in ["pickup", "zone", "barrier", "smoke"]:
		return "its kind must be pickup, zone, barrier or smoke."
	var lengths := [post.size.x, post.size.y, post.size.z] if _is_box(post) else [post.radius]
	for length: float in lengths:
		var written := snappedf(length, 0.001)
		if not (written >= MIN_LENGTH_M and written <= MAX_LENGTH_M):
			var what := "size on every axis" if _is_box(post) else "radius"
			return "its %s must be from 0.01 to 4000 m." % what
	if not (post.health == 0 or (post.health >= 0.01 and post.health <= MAX_HEALTH)):
		return "its health must be 0, or from 0.01 to a million."
	if not (post.respawn == 0 or (post.respawn >= 0.001 and post.respawn <= MAX_RESPAWN_S)):
		return "its respawn must be from 0 to 3600 s."
	return ""


static func _is_box(post: LockonPost3D) -> bool:
	return post.kind == "barrier" or (post.kind == "zone" and post.size != Vector3.ZERO)


static func _design(post: LockonPost3D) -> String:
	var text := "    kind: %s\n" % post.kind
	if _is_box(post):
		text += "    size: %s\n" % _point(post.size)
	else:
		text += "    radius: %s\n" % _number(post.radius)
	if post.kind in ["pickup", "barrier"] and post.health > 0:
		text += "    health: %s\n" % _number(post.health)
	if post.kind == "pickup" and post.respawn > 0:
		text += "    respawn: %s s\n" % _number(post.respawn)
	return text


static func _point(point: Vector3) -> String:
	return "[%s, %s, %s]" % [_number(point.x), _number(point.y), _number(point.z)]


static func _number(value: float) -> String:
	return String.num(snappedf(value, 0.001) + 0.0, 3).trim_suffix(".0")
