@tool
@abstract
class_name LockonMapExporter
extends RefCounted
## Writes a scene's collision as a map for the Lockon server.
##
## It takes each [StaticBody3D], each [GridMap] and all CSG that has
## [member CSGShape3D.use_collision], with each [LockonSpawnPoint3D] and [LockonPost3D]. They are
## walls, unless they or a node above them are in one of the groups lockon_cover, lockon_smoke,
## lockon_hazard and lockon_ignore. Smoke and hazards may also be an [Area3D].

const _Collector := preload("collector.gd")
const _MapFile := preload("map_file.gd")
const _SettingsText := preload("settings_text.gd")


## Exports [param root], which must be in the tree. For a [param stem] of "res://level" it writes
## level.map and level.objects.yaml, and level.server.yaml if there is none yet. Await it.
static func export_scene(root: Node, stem: String) -> LockonMapReport:
	var report := LockonMapReport.new()
	if not root.is_inside_tree():
		report.errors.append("The scene must be in the tree, so that its CSG is built.")
		return report
	# CSG is built at the end of the frame in which it changes.
	await root.get_tree().process_frame
	var level := _Collector.new(root, report)
	var objects := _SettingsText.objects(level, stem.get_file() + ".map", report)
	if not level.map.has_solid and not report.errors:
		report.errors.append(
			"The scene has nothing solid. Add a StaticBody3D with a shape, turn on Use Collision "
			+ "in its CSG, or use Mesh > Create Collision Shape on its meshes."
		)
	_check_replaceable(stem, report)
	if report.errors:
		return report

	var files: Dictionary[String, PackedByteArray] = {
		stem + ".map": level.map.encode(), stem + ".objects.yaml": objects.to_utf8_buffer()
	}
	var settings := stem + ".server.yaml"
	if not FileAccess.file_exists(settings):
		files[settings] = _SettingsText.starter(stem.get_file() + ".objects.yaml").to_utf8_buffer()
	_write(files, report)
	if not report.errors:
		var map := level.map
		var counts := [map.triangle_count, map.box_count, map.spawn_count, level.posts.size()]
		report.summary = [
			"Wrote %s.map" % stem,
			"triangles: %d, boxes: %d, spawn points: %d, posts: %d" % counts,
			'Serve it with: lockond --config "%s"' % ProjectSettings.globalize_path(settings),
		]
	return report


static func _check_replaceable(stem: String, report: LockonMapReport) -> void:
	# Level editors such as TrenchBroom also end their files in .map.
	var map := FileAccess.open(stem + ".map", FileAccess.READ)
	var magic := _MapFile.MAGIC.to_ascii_buffer()
	if map and map.get_length() > 0 and map.get_buffer(magic.size()) != magic:
		report.errors.append("%s.map is not a Lockon map. Move it out of the way." % stem)
	var objects := FileAccess.open(stem + ".objects.yaml", FileAccess.READ)
	if objects and not _SettingsText.is_unedited(objects.get_as_text()):
		report.errors.append(
			"%s.objects.yaml has been edited. Move your changes to %s.server.yaml, and delete it."
			% [stem, stem.get_file()]
		)


# No file is replaced until all have been written whole, since a server may be reading them.
static func _write(files: Dictionary[String, PackedByteArray], report: LockonMapReport) -> void:
	for path in files:
		var file := FileAccess.open(path + ".tmp", FileAccess.WRITE)
		var error := FileAccess.get_open_error()
		if file:
			file.store_buffer(files[path])
			file.close()
			if FileAccess.get_size(path + ".tmp") != files[path].size():
				error = ERR_FILE_CANT_WRITE
		if not _succeeded(error, path, report):
			break
	for path in files:
		if not report.errors:
			_succeeded(DirAccess.rename_absolute(path + ".tmp", path), path, report)
		if FileAccess.file_exists(path + ".tmp"):
			DirAccess.remove_absolute(path + ".tmp")


static func _succeeded(error: Error, path: String, report: LockonMapReport) -> bool:
	if error != OK:
		report.errors.append("Cannot write %s: %s." % [path, error_string(error)])
	return error == OK
