extends Node3D
## Joins the server, and turns its events into flashes and explosions.
##
## The first argument after "--" is the server's address, and LOCKON_TICKET may hold a ticket.

const EXPLOSION := preload("effects/explosion.tscn")
const SPARKS := preload("effects/sparks.tscn")

@onready var client: LockonClient = $Client
@onready var spawner: LockonSpawner3D = $Spawner
@onready var camera: LockonCamera3D = $Camera


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments:
		client.address = arguments[0]
	client.projectile_launched.connect(_on_projectile_launched)
	client.projectile_ended.connect(_on_projectile_ended)
	client.damaged.connect(_on_damaged)
	client.actor_died.connect(_on_actor_died)
	_join()


func _process(_delta: float) -> void:
	# Backed against a wall, the player would see nothing but its own armour.
	var own := client.get_self()
	var mech := _mech(own.id) if own else null
	if mech:
		mech.visible = camera.boom > 0.3


func _unhandled_input(event: InputEvent) -> void:
	if client.state == Lockon.ClientState.CLOSED and event.is_action_pressed(&"ui_accept"):
		_join()


func _join() -> void:
	client.join(OS.get_environment("LOCKON_TICKET"))


func _on_projectile_launched(event: LockonEvent) -> void:
	var mech := _mech(event.actor_id)
	if mech and not _is_missile(event.weapon):
		mech.recoil()


func _on_projectile_ended(event: LockonEvent) -> void:
	if _is_missile(event.weapon) or client.get_weapon_name(event.weapon) == "siegeCannon":
		_burst(EXPLOSION, event.position, 1)
	elif event.cause in [Lockon.EndCause.HIT, Lockon.EndCause.WALL, Lockon.EndCause.CLASH]:
		_burst(SPARKS, event.position, 1)


func _on_damaged(event: LockonEvent) -> void:
	var mech := _mech(event.other_id)
	if mech and event.verdict == Lockon.Verdict.OK:
		mech.flash()


func _on_actor_died(event: LockonEvent) -> void:
	var mech := _mech(event.actor_id)
	if mech:
		_burst(EXPLOSION, mech.actor.position, 2.4)


func _is_missile(weapon: int) -> bool:
	return client.get_weapon_name(weapon) == "salvoRack"


func _mech(actor_id: int) -> Mech:
	return spawner.get_actor_node(actor_id) as Mech


func _burst(scene: PackedScene, at: Vector3, size: float) -> void:
	var burst: Node3D = scene.instantiate()
	burst.position = at
	burst.scale = Vector3.ONE * size
	add_child(burst)
