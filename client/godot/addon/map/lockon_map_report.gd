@tool
class_name LockonMapReport
extends RefCounted
## What [method LockonMapExporter.export_scene] did.

## Why no map was written. It is empty if one was.
var errors := PackedStringArray()
## What was left out or changed, each with the path of its node.
var warnings := PackedStringArray()
## What was written, and how to serve it.
var summary := PackedStringArray()


## All of it, as plain lines to show.
func get_lines() -> PackedStringArray:
	var lines := summary.duplicate()
	if errors:
		lines.append("No map was written.")
	for error in errors:
		lines.append("error: " + error)
	for warning in warnings:
		lines.append("warning: " + warning)
	return lines
