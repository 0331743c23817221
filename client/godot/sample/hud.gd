extends LockonReticle
## The add-on's reticle, with the score, the gauges, the weapons and name tags around it.

const MARGIN := 28.0
const SCORE_LIMIT := 100.0 # as in arena.server.yaml
const FEED_S := 5.0
const HELP_S := 15.0
const PANEL := Color(0.03, 0.05, 0.09, 0.66)
const DIM := Color(0.72, 0.78, 0.86)
const HELP := (
	"WASD move    Click fire    Right click lock    Q flares    E boost    Space fly    Shift dodge"
)
const WEAPON_NAMES: Dictionary[String, String] = {
	"salvoRack": "MISSILES", "autocannon": "AUTOCANNON", "siegeCannon": "CANNON", "flares": "FLARES"
}

@export var controls: LockonControls

var _cause := ""
var _now_s := 0.0
var _connected_s := 0.0
var _hit_s := -1.0
var _hit_at := Vector3.ZERO
var _feed: Array[String] = []


func _ready() -> void:
	client.connected.connect(func() -> void: _connected_s = _now_s)
	client.disconnected.connect(func(_reason: String, cause: String) -> void: _cause = cause)
	client.damaged.connect(_on_damaged)
	client.actor_died.connect(_on_actor_died)


func _process(delta: float) -> void:
	_now_s += delta
	super(delta)


func _draw() -> void:
	if client.state == Lockon.ClientState.CLOSED:
		_draw_notice("NOT CONNECTED", _cause, "Start the server with ./serve, and press Enter.")
		return
	if client.state != Lockon.ClientState.ACTIVE:
		_draw_notice("CONNECTING", client.address)
		return
	_draw_tags(get_viewport().get_camera_3d())
	super()
	var game := client.get_match()
	_draw_score(game)
	var own := client.get_living_self()
	if own:
		_draw_gauges(own)
		_draw_weapons(own)
	if game.phase in [Lockon.MatchPhase.ROUND_OVER, Lockon.MatchPhase.ENDED]:
		var won := client.is_friend(game.winner_player_id, game.winner_team)
		_draw_notice("VICTORY" if won else "DEFEAT" if game.winner_team else "DRAW", "")
	elif not own:
		_draw_notice("DESTROYED", "A new mech is on its way.")
	for i in _feed.size():
		_text(_feed[i], Vector2(size.x - MARGIN - 400, 40 + 22 * i), color, 15, 400)
	if _now_s - _connected_s < HELP_S:
		write(HELP, Vector2(size.x / 2, size.y - 14), color, 13)


func _on_damaged(event: LockonEvent) -> void:
	var victim := client.find_actor(event.other_id)
	if victim and event.player_id == client.player_id and event.verdict == Lockon.Verdict.OK:
		_hit_s = _now_s
		_hit_at = victim.position


func _on_actor_died(event: LockonEvent) -> void:
	var killer := client.find_actor(event.other_id)
	var victim := _name_of(event.player_id)
	_feed.append(
		"%s destroyed %s" % [_name_of(killer.player_id), victim] if killer else victim + " is down"
	)
	create_tween().tween_callback(func() -> void: _feed.pop_front()).set_delay(FEED_S)


func _name_of(player_id: int) -> String:
	var player := client.find_player(player_id)
	return player.name.left(20) if player else "Somebody"


func _draw_tags(camera: Camera3D) -> void:
	var taken: Array[Vector2] = []
	for actor in client.get_actors():
		var above := actor.position + Vector3.UP * actor.height * 0.8
		if actor.player_id == client.player_id or actor.action == Lockon.Action.DEAD:
			continue
		if camera.is_position_in_frustum(above):
			var at := camera.unproject_position(above) + Vector2.UP * 22
			for other in taken:
				if absf(other.x - at.x) < 60 and absf(other.y - at.y) < 26:
					at.y = other.y - 26
			taken.append(at)
			var tint := Palette.of_team(actor.team)
			write(_name_of(actor.player_id), at + Vector2.UP * 12, tint.lightened(0.5), 13)
			_bar(Rect2(at.x - 28, at.y, 56, 4), actor.health / actor.full_health, tint)
	if _now_s - _hit_s < 0.2 and camera.is_position_in_frustum(_hit_at):
		var centre := camera.unproject_position(_hit_at)
		for quarter in 4:
			var way := Vector2.ONE.rotated(quarter * PI / 2)
			stroke([centre + way * 7, centre + way * 14], color)


func _draw_score(game: LockonMatch) -> void:
	var middle := size.x / 2
	draw_rect(Rect2(middle - 250, 14, 500, 56), PANEL)
	for team: LockonTeam in client.get_teams().slice(0, 2):
		var left := middle - 236 if team.id == 1 else middle + 66
		var tint := Palette.of_team(team.id)
		_text(team.name.to_upper(), Vector2(left, 41), tint.lightened(0.4), 15)
		_text(str(team.score), Vector2(left, 42), color, 22, 170)
		_bar(Rect2(left, 51, 170, 7), team.score / SCORE_LIMIT, tint)
	if game.ticks_left >= 0:
		var seconds := ceilf(float(game.ticks_left) / client.get_status().tick_rate)
		write("%d:%02d" % [seconds / 60, fmod(seconds, 60)], Vector2(middle, 42), color, 24)
	var holder := Palette.holder(client)
	var goal := "UPLINK CONTESTED" if holder < 0 else "TAKE THE UPLINK"
	if holder > 0:
		goal = "HOLDING THE UPLINK" if client.is_friend(0, holder) else "THE ENEMY HAS THE UPLINK"
	write(goal, Vector2(middle, 86), Palette.of_uplink(client).lightened(0.3), 14)


func _draw_gauges(own: LockonActor) -> void:
	var corner := Vector2(MARGIN, size.y - MARGIN - 96)
	var share := own.health / own.full_health
	draw_rect(Rect2(corner, Vector2(280, 96)), PANEL)
	_text("ARMOUR", corner + Vector2(14, 29), DIM, 14)
	_text(str(ceili(own.health)), corner + Vector2(14, 31), color, 24, 252)
	var tint := color if share > 0.3 else warning_color
	_bar(Rect2(corner + Vector2(14, 39), Vector2(252, 12)), share, tint)
	_text("BOOST", corner + Vector2(14, 79), DIM, 14)
	_bar(Rect2(corner + Vector2(74, 70), Vector2(192, 7)), client.get_hud().energy, Color.SKY_BLUE)


func _draw_weapons(own: LockonActor) -> void:
	var slots := client.get_hud_slots()
	var abilities := controls.get_ability_slots()
	var tick_rate := client.get_status().tick_rate
	for i in slots.size():
		var corner := size - Vector2(MARGIN + 280, MARGIN - 4 + 44 * (slots.size() - i))
		var weapon := client.get_weapon(slots[i].weapon)
		var title := client.get_weapon_name(slots[i].weapon)
		var in_hand := i == controls.slot
		draw_rect(Rect2(corner, Vector2(280, 40)), PANEL)
		if in_hand:
			draw_rect(Rect2(corner, Vector2(4, 40)), locked_color)
		_text("Q" if i in abilities else str(i + 1), corner + Vector2(14, 23), locked_color, 15)
		var label: String = WEAPON_NAMES.get(title, title)
		_text(label, corner + Vector2(36, 23), color if in_hand else DIM, 15)
		var left := slots[i].cooldown_s * tick_rate / maxi(weapon.cooldown_ticks, 1)
		_bar(Rect2(corner.x + 36, corner.y + 30, 230, 3), 1 - left, DIM if left else marked_color)
		if slots[i].cooldown_s > 0.5:
			_text("%.1f" % slots[i].cooldown_s, corner + Vector2(36, 23), DIM, 15, 230)
		else:
			_draw_pips(corner + Vector2(266, 11), weapon.max_marks, client.get_marks(own.id))


func _draw_pips(right: Vector2, count: int, marks: Array[LockonMark]) -> void:
	for i in count:
		var complete := i < marks.size() and marks[i].phase == Lockon.LockPhase.LOCKED
		var pip := Rect2(right + Vector2.LEFT * (14 * (count - i) - 4), Vector2(10, 12))
		var pending := Color(color, 0.7 if i < marks.size() else 0.18)
		draw_rect(pip, marked_color if complete else pending)


func _draw_notice(title: String, detail: String, hint := "") -> void:
	var middle := Vector2(size.x / 2, size.y * 0.36)
	draw_rect(Rect2(0, middle.y - 44, size.x, 140 if hint else 112), PANEL)
	write(title, middle, color, 38)
	write(detail, middle + Vector2.DOWN * 42, color, 17)
	write(hint, middle + Vector2.DOWN * 70, locked_color, 15)


func _bar(area: Rect2, share: float, tint: Color) -> void:
	draw_rect(area.grow(1), Color(0, 0, 0, 0.6))
	draw_rect(Rect2(area.position, area.size * Vector2(clampf(share, 0, 1), 1)), tint)


# With a width, the text ends at that far to the right of `at`.
func _text(text: String, at: Vector2, tint: Color, font_size: int, width := -1.0) -> void:
	var align := HORIZONTAL_ALIGNMENT_RIGHT if width > 0 else HORIZONTAL_ALIGNMENT_LEFT
	var font := get_theme_default_font()
	draw_string_outline(font, at, text, align, width, font_size, 4, outline_color)
	draw_string(font, at, text, align, width, font_size, tint)
