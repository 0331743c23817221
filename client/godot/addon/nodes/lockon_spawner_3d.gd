class_name LockonSpawner3D
extends Node3D
## Keeps a scene in the world for each actor, projectile and object that the player can see.
##
## Give each scene a [Node3D] as its root, facing -Z. An actor's has its origin at the feet, and the
## others at their centre. If the root extends [LockonEntity3D], it is also told what it shows.
## Whatever has no scene appears as a plain shape.

## A scene has been added, and is in its place.
signal spawned(node: Node3D)

enum _Kind { ACTOR, PROJECTILE, OBJECT }

const _Placeholder := preload("placeholder.gd")

## The connection whose arena it shows.
@export var client: LockonClient

@export_group("Actors")
## By the name of a class in the server's settings.
@export var class_scenes: Dictionary[String, PackedScene] = {}
## For every other class.
@export var default_class_scene: PackedScene

@export_group("Projectiles")
## By the name of the weapon that launched it.
@export var projectile_scenes: Dictionary[String, PackedScene] = {}
## For every other weapon.
@export var default_projectile_scene: PackedScene

@export_group("Objects")
## By the name of an object in the server's settings.
@export var object_scenes: Dictionary[String, PackedScene] = {}
## For every other object.
@export var default_object_scene: PackedScene

# By kind, id and the number of its class, weapon or object, since that may change.
var _nodes: Dictionary[Vector3i, Node3D] = {}
var _seen: Dictionary[Vector3i, bool] = {}
var _actor_nodes: Dictionary[int, Node3D] = {}
var _attempt := 0


func _init() -> void:
	process_priority = -10
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _ready() -> void:
	if not client:
		push_warning("%s has no client to show. Set one in the inspector." % get_path())


func _process(_delta: float) -> void:
	_seen.clear()
	_actor_nodes.clear()
	# Another connection may use the same ids.
	if client and client.state == Lockon.ClientState.ACTIVE and client._attempt == _attempt:
		_show_all()
	_attempt = client._attempt if client else 0
	for key: Vector3i in _nodes.keys():
		if key not in _seen:
			_remove(key)


## The node that shows that actor, or null.
func get_actor_node(actor_id: int) -> Node3D:
	return _actor_nodes[actor_id] if is_instance_valid(_actor_nodes.get(actor_id)) else null


func _show_all() -> void:
	for actor in client.get_actors():
		var feet := actor.position + Vector3.DOWN * actor.height / 2
		var place := Transform3D(_facing(actor.facing.slide(Vector3.UP)), feet)
		_show(Vector3i(_Kind.ACTOR, actor.id, actor.class_index), actor, place)
	for projectile in client.get_projectiles():
		var place := Transform3D(_facing(projectile.velocity), projectile.position)
		_show(Vector3i(_Kind.PROJECTILE, projectile.id, projectile.weapon), projectile, place)
	for object in client.get_objects():
		var place := Transform3D(Basis.IDENTITY, object.position)
		_show(Vector3i(_Kind.OBJECT, object.id, object.object), object, place)


func _show(key: Vector3i, state: RefCounted, place: Transform3D) -> void:
	_seen[key] = true
	var is_new := key not in _nodes
	if is_new:
		_nodes[key] = _instantiate(key)
	elif not is_instance_valid(_nodes[key]):
		return # The game has freed it.
	var node := _nodes[key]
	var entity := node as LockonEntity3D
	if entity:
		entity.client = client
		entity.actor = state as LockonActor
		entity.projectile = state as LockonProjectile
		entity.object = state as LockonObject
	if key.x == _Kind.ACTOR:
		_actor_nodes[(state as LockonActor).id] = node
	# Its size is in the world's metres, whatever the scale of its parent.
	if is_new:
		node.transform = global_transform.affine_inverse() * place.scaled_local(node.scale)
		add_child(node)
		spawned.emit(node)
	elif node.is_inside_tree():
		node.global_transform = place.scaled_local(node.global_basis.get_scale())


func _instantiate(key: Vector3i) -> Node3D:
	var scene := _scene_for(key)
	var node := scene.instantiate() if scene else null
	if node is Node3D:
		return node
	if node:
		push_error("%s cannot be spawned, since its root is no Node3D." % scene.resource_path)
		node.free()
	return _Placeholder.new()


func _scene_for(key: Vector3i) -> PackedScene:
	if key.x == _Kind.ACTOR:
		return class_scenes.get(client.get_class_name(key.z), default_class_scene)
	if key.x == _Kind.PROJECTILE:
		return projectile_scenes.get(client.get_weapon_name(key.z), default_projectile_scene)
	return object_scenes.get(client.get_object_name(key.z), default_object_scene)


func _remove(key: Vector3i) -> void:
	if is_instance_valid(_nodes[key]):
		var entity := _nodes[key] as LockonEntity3D
		if entity:
			entity._vanish()
		else:
			_nodes[key].queue_free()
	_nodes.erase(key)


static func _facing(direction: Vector3) -> Basis:
	if direction.is_zero_approx():
		return Basis.IDENTITY
	var is_vertical := absf(direction.normalized().y) > 0.999
	return Basis.looking_at(direction, Vector3.BACK if is_vertical else Vector3.UP)
