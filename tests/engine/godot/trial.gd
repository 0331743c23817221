extends SceneTree
# The base of the tests' scripts. Each plays as a game would, and prints what it saw for pytest.

const PATIENCE_S := 60.0

var arguments := OS.get_cmdline_user_args()
var seen := {}


func _initialize() -> void:
	Engine.max_fps = 60
	# Without a GPU a frame takes too long to play by, so only pictures are drawn.
	RenderingServer.render_loop_enabled = false
	await process_frame
	@warning_ignore("redundant_await")
	await _run()
	print("SEEN ", JSON.stringify(seen))
	quit()


func _run() -> void:
	pass


func until(condition: Callable, what: String, patience_s := PATIENCE_S) -> void:
	var deadline := Time.get_ticks_msec() + patience_s * 1000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			print("waited in vain for %s, having seen %s" % [what, seen])
			quit(1)
		await process_frame


func hold(action: StringName, pressed := true) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = pressed
	Input.parse_input_event(event)


func tap(action: StringName) -> void:
	hold(action)
	await process_frame
	hold(action, false)
	await process_frame


func picture() -> Image:
	RenderingServer.force_draw(false)
	return root.get_texture().get_image()


func list(vector: Vector3) -> Array[float]:
	return [vector.x, vector.y, vector.z]
