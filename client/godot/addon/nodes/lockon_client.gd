class_name LockonClient
extends LockonClientBase
## A connection to a Lockon server.
##
## It updates itself each frame, even while the game is paused, and tells what happened through
## signals. [LockonClientBase] has the methods that read the arena. Names, causes and published
## values may hold players' own words, so show them as plain text and never as BBCode.
## [codeblock]
## client.disconnected.connect(func(_reason: String, cause: String) -> void: label.text = cause)
## client.join(ticket)
## [/codeblock]

## The server has admitted this client, and the arena can be read. It comes once for each
## [method join], and before any event.
signal connected
## The connection was refused or has ended, other than by [method leave]. [param reason] is a word
## for code, such as "unreachable", "badTicket", "full" or "matchOver". It is "badOptions" if no
## attempt could be made, and "noLibrary" if the native library cannot be used. [param cause] is a
## line to show.
signal disconnected(reason: String, cause: String)
## The first map, or another, has arrived. See [method get_map_faces].
signal map_changed
## A player, or the arena's script, has sent the game's own bytes.
signal message_received(message: LockonMessage)
## Any event, as the server told it. One of the signals below follows.
signal event_received(event: LockonEvent)

## The match is in a new phase. See [method get_match].
signal match_changed(event: LockonEvent)
## A player has entered the arena.
signal player_joined(event: LockonEvent)
## A player has left the arena.
signal player_left(event: LockonEvent)
## A life has begun.
signal actor_spawned(event: LockonEvent)
## A life has ended. [member LockonEvent.other_id] is the killer.
signal actor_died(event: LockonEvent)
## A lock has begun, become complete, switched or ended.
signal lock_changed(event: LockonEvent)
## The lock button found no target.
signal lock_failed(event: LockonEvent)
## A multi-lock weapon's mark has begun, become complete or ended.
signal mark_changed(event: LockonEvent)
## An attack has begun. For the own actor it comes at the press, without waiting for the server.
signal attacked(event: LockonEvent)
## The server has refused an attack, for the reason in [member LockonEvent.verdict].
signal attack_refused(event: LockonEvent)
## The server has refused an own attack for which [signal attacked] was emitted. Stop its animation.
signal attack_taken_back(event: LockonEvent)
## A projectile has set off. For the own actor it comes without waiting for the server.
signal projectile_launched(event: LockonEvent)
## A parry has sent a projectile back.
signal projectile_reflected(event: LockonEvent)
## A decoy has drawn a projectile off its target.
signal projectile_diverted(event: LockonEvent)
## A projectile has ended at [member LockonEvent.position].
signal projectile_ended(event: LockonEvent)
## A ray has missed, and ended at [member LockonEvent.position].
signal ray_ended(event: LockonEvent)
## An attack has reached [member LockonEvent.other_id]. It hurt if its verdict is OK.
signal damaged(event: LockonEvent)
## An effect has begun or ended.
signal effect_changed(event: LockonEvent)
## An object has appeared, ended, been taken or broken, or somebody has entered or left a zone.
signal object_changed(event: LockonEvent)
## The arena's script has published a value.
signal value_changed(event: LockonEvent)

## For [method cast]: the surfaces that stop bodies and shots.
const SOLID_SURFACES := 1 << Lockon.Surface.WALL | 1 << Lockon.Surface.COVER

## "HOST:PORT", or "HOST" for port 7777.
@export var address := "127.0.0.1:7777"
## What others see. A ticket's name takes precedence.
@export var player_name := "Player"
## The class to play, or empty for the arena's default. Use [method choose] once connected.
@export var player_class := ""
## The arena's name, or empty for any that has room.
@export var arena_name := ""
## Watch without a body.
@export var spectator := false
## Call [method join], with no ticket, as soon as the node is ready.
@export var auto_join := false
## How long to wait for the server's answer, and through its silence later. 0 is 5 s and 10 s.
@export_range(0, 60, 0.1, "or_greater", "suffix:s") var timeout := 0.0
## Where downloaded maps are kept, or empty to keep none.
@export var map_cache := "user://lockon_maps"

# Each attempt of each client has a number of its own, by which other nodes notice a new connection.
static var _attempts := 0

## It is CLOSED before [method join] and after the connection has ended.
var state := Lockon.ClientState.CLOSED
## The own player's id once admitted. It is 0 for a spectator.
var player_id := 0

var _team := Lockon.NO_TEAM
var _map_serial := 0
var _attempt := 0
var _told_connected := false
var _half_told: LockonEvent # It has had event_received, and not yet the signal of its type.
var _untold_reason := ""
var _cause := ""
var _signals: Dictionary[Lockon.EventType, Signal] = {
	Lockon.EventType.MATCH: match_changed,
	Lockon.EventType.JOINED: player_joined,
	Lockon.EventType.LEFT: player_left,
	Lockon.EventType.SPAWNED: actor_spawned,
	Lockon.EventType.LOCK: lock_changed,
	Lockon.EventType.LOCK_FAILED: lock_failed,
	Lockon.EventType.ATTACK: attacked,
	Lockon.EventType.LAUNCHED: projectile_launched,
	Lockon.EventType.REFLECTED: projectile_reflected,
	Lockon.EventType.PROJECTILE_ENDED: projectile_ended,
	Lockon.EventType.DAMAGE: damaged,
	Lockon.EventType.DIED: actor_died,
	Lockon.EventType.MARK: mark_changed,
	Lockon.EventType.RAY_ENDED: ray_ended,
	Lockon.EventType.EFFECT: effect_changed,
	Lockon.EventType.OBJECT: object_changed,
	Lockon.EventType.DIVERTED: projectile_diverted,
	Lockon.EventType.VALUE: value_changed,
}


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	# After LockonControls, and before all that draws.
	process_priority = -20


func _ready() -> void:
	if auto_join and state == Lockon.ClientState.CLOSED:
		join()


func _process(_delta: float) -> void:
	if _native and state != Lockon.ClientState.CLOSED:
		_advance()
	# Any handler may leave, join again, free this node or change the scene.
	var attempt := _attempt
	while attempt == _attempt and is_inside_tree() and not is_queued_for_deletion():
		if not _emit_next():
			break


## Starts to connect, after leaving any arena. [signal connected] or [signal disconnected] follows,
## in a later frame. Only looking up the host's name blocks. [param ticket] comes from your backend,
## and the same one takes the player's seat back after a lost connection.
func join(ticket := "") -> void:
	leave()
	state = Lockon.ClientState.CONNECTING
	var problem := LockonLibrary.get_problem()
	if problem:
		push_error(problem)
		_note_end("noLibrary", problem)
		return
	var native := LockonLibrary._instantiate()
	problem = native.call(&"client_connect", _options(ticket), Time.get_ticks_usec())
	if problem:
		_note_end("badOptions", problem)
	else:
		_native = native


## Leaves the arena, with no signal. Freeing the node does so too.
func leave() -> void:
	_native = null
	_attempts += 1
	_attempt = _attempts
	_told_connected = false
	_half_told = null
	_note_end("", "")
	_map_serial = 0
	_team = Lockon.NO_TEAM
	player_id = 0
	state = Lockon.ClientState.CLOSED


## The own actor while it is alive and the connection is active, or null.
func get_living_self() -> LockonActor:
	var own := get_self() if state == Lockon.ClientState.ACTIVE else null
	return own if own and own.action != Lockon.Action.DEAD else null


## Whether that is the own player or one of its team.
func is_friend(other_player_id: int, team: int) -> bool:
	if other_player_id != 0 and other_player_id == player_id:
		return true
	return team != Lockon.NO_TEAM and team == _team


## The server's map as three corners for each triangle of that kind, in the order that an
## [ArrayMesh] or a [ConcavePolygonShape3D] takes. It is for a game that has no copy of the level.
func get_map_faces(kind: Lockon.Surface) -> PackedVector3Array:
	return _native.call(&"client_map_faces", kind) if _native else PackedVector3Array()


func _options(ticket: String) -> LockonClientOptions:
	var options := LockonClientOptions.new()
	options.address = address.strip_edges()
	options.name = player_name
	options.ticket = ticket.strip_edges()
	options.player_class = player_class
	options.arena_name = arena_name
	options.spectator = spectator
	options.timeout_ms = roundi(clampf(timeout, 0, 3600) * 1000)
	if map_cache and DirAccess.make_dir_recursive_absolute(map_cache) == OK:
		options.map_cache = ProjectSettings.globalize_path(map_cache)
	return options


func _advance() -> void:
	state = _update(Time.get_ticks_usec())
	var status := get_status()
	player_id = status.player_id
	var own := find_player(player_id)
	if own:
		_team = own.team
	if state == Lockon.ClientState.CLOSED:
		_note_end(status.reason, status.cause)


func _note_end(reason: String, cause: String) -> void:
	_untold_reason = reason
	_cause = cause


# Emits at most one signal. Returns false once nothing is left.
func _emit_next() -> bool:
	if get_map_serial() not in [0, _map_serial]:
		_map_serial = get_map_serial()
		map_changed.emit()
	elif state == Lockon.ClientState.ACTIVE and not _told_connected:
		_told_connected = true
		connected.emit()
	elif (_told_connected or _untold_reason) and _emit_from_the_arena():
		pass
	elif _untold_reason:
		var reason := _untold_reason
		_untold_reason = ""
		state = Lockon.ClientState.CLOSED
		disconnected.emit(reason, _cause)
	else:
		return false
	return true


func _emit_from_the_arena() -> bool:
	var event := _half_told
	if event:
		_half_told = null
		_emit_typed(event, attack_refused)
		return true
	var cue := _next_cue()
	if cue:
		_emit_typed(cue, attack_taken_back)
		return true
	event = _next_event()
	if event:
		_half_told = null if _was_cued(event) else event
		event_received.emit(event)
		return true
	var message := _next_message()
	if message:
		message_received.emit(message)
	return message != null


func _emit_typed(event: LockonEvent, on_refusal: Signal) -> void:
	if event.type == Lockon.EventType.ATTACK and event.verdict != Lockon.Verdict.OK:
		on_refusal.emit(event)
	elif event.type in _signals:
		_signals[event.type].emit(event)


func _was_cued(event: LockonEvent) -> bool:
	if player_id == 0 or event.player_id != player_id:
		return false
	if event.type == Lockon.EventType.ATTACK:
		return event.verdict == Lockon.Verdict.OK
	return event.type == Lockon.EventType.LAUNCHED
