extends RefCounted
# Where a player aims from its eye, given a camera that is somewhere else.

const RANGE_M := 150.0
const MAX_LOFT := deg_to_rad(20)


static func eye_of(actor: LockonActor) -> Vector3:
	return actor.position + Vector3.UP * actor.eye


static func through_crosshair(
	client: LockonClient, view: Transform3D, own: LockonActor, weapon: LockonWeapon
) -> Vector3:
	var eye := eye_of(own)
	var forward := -view.basis.z
	var target := client.find_actor(own.lock.target_id)
	# Under a hard lock the camera looks short of the target, so only its heading counts. The rest
	# of the turn is the server's assist.
	if target and own.lock.mode == Lockon.LockMode.HARD:
		return _pitched(forward, _pitch_of(target.position - eye))
	var from := view.origin + forward * ((eye - view.origin).dot(forward) + 1)
	var offset := _first_hit(client, own, from, forward) - eye
	# A lofted aim would lift the cone off a soft lock's target.
	if weapon and weapon.gravity_m_s2 > 0 and not target:
		return _lob(weapon, offset)
	return offset.normalized()


static func _first_hit(
	client: LockonClient, own: LockonActor, from: Vector3, forward: Vector3
) -> Vector3:
	var ray := forward * RANGE_M
	var to := from + ray * client.cast(from, ray, 0, LockonClient.SOLID_SURFACES)
	for actor in client.get_actors():
		if actor.id == own.id or actor.action == Lockon.Action.DEAD:
			continue
		var half_axis := Vector3.UP * maxf(actor.height / 2 - actor.radius, 0.001)
		var nearest := Geometry3D.get_closest_points_between_segments(
			from, to, actor.position - half_axis, actor.position + half_axis
		)
		if nearest[0].distance_to(nearest[1]) < actor.radius:
			to = nearest[0]
	return to


# The lower of the two arcs that end at the offset, or the highest allowed if that is out of reach.
static func _lob(grenade: LockonWeapon, offset: Vector3) -> Vector3:
	var g := grenade.gravity_m_s2
	var v2 := grenade.speed_m_s ** 2
	var level := Vector2(offset.x, offset.z).length()
	var spare := v2 * v2 - g * (g * level * level + 2 * offset.y * v2)
	var needed := atan2(v2 - sqrt(spare), g * level) if spare > 0 else PI / 2
	return _pitched(offset, minf(needed, maxf(_pitch_of(offset), 0) + MAX_LOFT))


static func _pitch_of(direction: Vector3) -> float:
	return atan2(direction.y, Vector2(direction.x, direction.z).length())


static func _pitched(heading: Vector3, pitch: float) -> Vector3:
	return heading.slide(Vector3.UP).normalized() * cos(pitch) + Vector3.UP * sin(pitch)
