// One table for each struct that the server shares. Snapshots, messages, the stream and its JSON
// are generated from them, and tests hold them to their structs, the manual and the overlay's
// types.
//
// A row is X(member, key, kind, who, wire, stream):
//
//   key     Its name in JSON and in the manual.
//   kind    A member_kind of schema/schema.h.
//   who     The players that may know it.
//             ALL     Any that is sent the struct.
//             VEILED  The same, but enemies get the version that the simulation's veil gives.
//             ALLIES  Its owner and the owner's team. Enemies get zero.
//             OWNER   Its owner alone. An actor's member then travels in the own table.
//             NOBODY
//   wire    How it reaches them: a snapshot coding of schema/records.h, or AT(place) in a message.
//   stream  How it reaches spectators: AT(place), or STEPS(place, scale) for whole 1 / scale.
//
// Either of the last two is NEVER for those who may not know it, and ELSEWHERE if they get it in
// another way. Bits and places are the protocol, so a new row takes the next free one of each.
#ifndef PROTO_TABLES_H
#define PROTO_TABLES_H

#include "rules/effect.h"
#include "schema/schema.h"

typedef enum known_to { WHO_ALL, WHO_VEILED, WHO_ALLIES, WHO_OWNER, WHO_NOBODY } known_to;

// clang-format off

// lockon_actor. The bits that change most often come first, which keeps masks short. Place 31 of the
// stream is its marks.
#define ACTOR_TABLE(X) \
    X(id, "id", U32, ALL, WHOLE(ACTOR_ID, 22), AT(0)) \
    X(player_id, "playerId", U32, ALL, WHOLE(ACTOR_PLAYER_ID, 23), AT(1)) \
    X(player_id, "name", PLAYER_NAME, ALL, ELSEWHERE, AT(2)) \
    X(team, "team", TEAM, ALL, WHOLE(ACTOR_TEAM, 24), AT(3)) \
    X(position, "position", VEC3, ALL, VECTOR(ACTOR_POSITION, 0, 7, 1, 128), STEPS(4, 100)) \
    X(aim, "aim", VEC3, ALL, DIRECTION(ACTOR_AIM, 4, 5, 1024), STEPS(5, 1000)) \
    X(health, "health", FLOAT, ALL, HEALTH(ACTOR_HEALTH, 11, 32, 100), AT(6)) \
    X(full_health, "fullHealth", FLOAT, ALL, FULL_HEALTH(ACTOR_FULL_HEALTH, 27, 100), AT(7)) \
    X(lock.target_id, "lockTargetId", U32, VEILED, WHOLE(ACTOR_LOCK_TARGET, 16), AT(8)) \
    X(lock.break_reason, "lockBreakReason", ENUM(break_reason_names), VEILED, \
      WHOLE(ACTOR_BREAK_REASON, 18), AT(9)) \
    X(lock.switch_seq, "switchSeq", U32, VEILED, WHOLE(ACTOR_SWITCH_SEQ, 17), AT(10)) \
    X(lock.mode, "lockMode", ENUM(lock_mode_names), VEILED, WHOLE(ACTOR_LOCK_MODE, 14), AT(11)) \
    X(lock.phase, "lockPhase", ENUM(lock_phase_names), VEILED, \
      WHOLE(ACTOR_LOCK_PHASE, 13), AT(12)) \
    X(lock.progress, "lockProgress", FLOAT, VEILED, \
      SCALED(ACTOR_LOCK_PROGRESS, 12, 100), STEPS(13, 100)) \
    X(action, "action", ENUM(action_names), ALL, WHOLE(ACTOR_ACTION, 9), AT(14)) \
    X(flags, "flags", FLAGS(actor_flag_names), ALL, WHOLE(ACTOR_FLAGS, 10), AT(15)) \
    X(weapon, "weapon", WEAPON, ALL, WHOLE(ACTOR_WEAPON, 15), AT(16)) \
    X(profile, "profile", PROFILE, OWNER, WHOLE(OWN_PROFILE, 20), AT(17)) \
    X(radius, "radius", FLOAT, ALL, SCALED(ACTOR_RADIUS, 28, 1000), STEPS(18, 100)) \
    X(height, "height", FLOAT, ALL, SCALED(ACTOR_HEIGHT, 29, 1000), STEPS(19, 100)) \
    X(teleports, "teleports", U32, ALL, WHOLE(ACTOR_TELEPORTS, 20), AT(20)) \
    X(class_index, "class", CLASS, ALL, WHOLE(ACTOR_CLASS, 25), AT(21)) \
    X(tier, "tier", ENUM(tier_names), ALL, WHOLE(ACTOR_TIER, 26), AT(22)) \
    X(velocity, "velocity", VEC3, ALL, VECTOR(ACTOR_VELOCITY, 2, 8, 3, 16), STEPS(23, 100)) \
    X(facing, "facing", VEC3, ALL, DIRECTION(ACTOR_FACING, 6, 21, 1024), STEPS(24, 1000)) \
    X(eye, "eye", FLOAT, ALL, SCALED(ACTOR_EYE, 30, 1000), STEPS(25, 100)) \
    X(lock.socket, "lockSocket", U32, VEILED, WHOLE(ACTOR_LOCK_SOCKET, 19), AT(26)) \
    X(locked_by, "lockedBy", U32, OWNER, WHOLE(OWN_LOCKED_BY, 17), AT(27)) \
    X(broken_weak_points, "brokenWeakPoints", U32, ALL, WHOLE(ACTOR_BROKEN_POINTS, 31), AT(28)) \
    X(mark_seq, "markSeq", U32, OWNER, WHOLE(OWN_MARK_SEQ, 23), AT(29)) \
    X(action_tick, "actionTick", U32, ALL, WHOLE(ACTOR_ACTION_TICK, 33), AT(30)) \
    X(effects, "effects", EFFECTS, ALL, WHOLE(ACTOR_EFFECTS, 34), AT(32)) \
    X(shield, "shield", FLOAT, ALL, FINE(ACTOR_SHIELD, 35, 100), AT(33))

// lockon_mark. A snapshot has only those of the player's own actor.
#define MARK_TABLE(X) \
    X(target_id, "targetId", U32, ALL, AT(0), AT(0)) \
    X(phase, "phase", ENUM(lock_phase_names), ALL, AT(1), AT(1)) \
    X(progress, "progress", FLOAT, ALL, STEPS(2, 100), STEPS(2, 100))

// lockon_projectile. Place 8 of the stream is its frozen target point.
#define PROJECTILE_TABLE(X) \
    X(id, "id", U32, ALL, WHOLE(PROJECTILE_ID, 8), AT(0)) \
    X(actor_id, "actorId", U32, ALL, WHOLE(PROJECTILE_ACTOR_ID, 9), AT(1)) \
    X(weapon, "weapon", WEAPON, ALL, WHOLE(PROJECTILE_WEAPON, 11), AT(2)) \
    X(position, "position", VEC3, ALL, VECTOR(PROJECTILE_POSITION, 0, 1, 2, 128), STEPS(3, 100)) \
    X(velocity, "velocity", VEC3, ALL, VECTOR(PROJECTILE_VELOCITY, 3, 4, 5, 16), STEPS(4, 100)) \
    X(target_id, "targetId", U32, VEILED, WHOLE(PROJECTILE_TARGET_ID, 10), AT(5)) \
    X(phase, "phase", ENUM(flight_phase_names), VEILED, WHOLE(PROJECTILE_PHASE, 6), AT(6)) \
    X(life_ticks, "lifeTicks", I32, ALL, WHOLE(PROJECTILE_LIFE, 7), AT(7)) \
    X(decoy_id, "decoyId", U32, ALL, WHOLE(PROJECTILE_DECOY_ID, 12), AT(9))

// lockon_object
#define OBJECT_TABLE(X) \
    X(id, "id", U32, ALL, WHOLE(OBJECT_ID, 6), AT(0)) \
    X(object, "object", OBJECT, ALL, WHOLE(OBJECT_OBJECT, 7), AT(1)) \
    X(kind, "kind", ENUM(object_kind_names), ALL, WHOLE(OBJECT_KIND, 8), AT(2)) \
    X(position, "position", VEC3, ALL, VECTOR(OBJECT_POSITION, 0, 1, 2, 128), STEPS(3, 100)) \
    X(actor_id, "actorId", U32, ALL, WHOLE(OBJECT_ACTOR_ID, 9), AT(4)) \
    X(player_id, "playerId", U32, ALL, WHOLE(OBJECT_PLAYER_ID, 10), AT(5)) \
    X(team, "team", TEAM, ALL, WHOLE(OBJECT_TEAM, 11), AT(6)) \
    X(velocity, "velocity", VEC3, ALL, VECTOR(OBJECT_VELOCITY, 3, 4, 5, 16), STEPS(7, 100)) \
    X(radius, "radius", FLOAT, ALL, SCALED(OBJECT_RADIUS, 12, 1000), STEPS(8, 100)) \
    X(life_ticks, "lifeTicks", I32, ALL, DEADLINE(OBJECT_END, 13), AT(9)) \
    X(size, "size", VEC3, ALL, VECTOR(OBJECT_SIZE, 14, 15, 16, 128), STEPS(10, 100)) \
    X(health, "health", FLOAT, ALL, FINE(OBJECT_HEALTH, 17, 100), AT(11)) \
    X(full_health, "fullHealth", FLOAT, ALL, FINE(OBJECT_FULL_HEALTH, 18, 100), AT(12))

// lockon_effect, in the welcome and in the stream's description of an arena.
#define EFFECT_TABLE(X) \
    X(name, "name", TEXT, ALL, AT(0), AT(0)) \
    X(duration_ticks, "duration", DURATION, ALL, AT(1), AT(1)) \
    X(flags, "flags", FLAGS(actor_flag_names), ALL, AT(2), AT(2)) \
    X(damage, "damage", FLOAT, ALL, AT(3), AT(3)) \
    X(interval_ticks, "interval", DURATION, ALL, AT(4), AT(4)) \
    X(shield, "shield", FLOAT, ALL, AT(5), AT(5)) \
    X(speed_scale, "speedScale", FLOAT, ALL, AT(6), AT(6)) \
    X(damage_taken_scale, "damageTakenScale", FLOAT, ALL, AT(7), AT(7)) \
    X(ends_on, "endsOn", FLAGS(effect_ending_names), ALL, AT(8), AT(8))

// lockon_active_effect. A snapshot has those of the player's own actor; the stream, their events.
#define ACTIVE_EFFECT_TABLE(X) \
    X(effect, "effect", EFFECT, ALL, AT(0), ELSEWHERE) \
    X(ticks_left, "ticksLeft", COUNT, ALL, AT(1), ELSEWHERE) \
    X(source_id, "sourceId", U32, ALL, AT(2), ELSEWHERE) \
    X(shield, "shield", FLOAT, ALL, AT(3), ELSEWHERE)

// own_state. It shares its bits with the actor's OWNER rows, and the loadout table has its slots.
#define OWN_TABLE(X) \
    X(movement, "movement", NESTED, OWNER, MOVEMENT(OWN_MOVEMENT, 0), NEVER) \
    X(combat.busy_ticks, "busy", DURATION, OWNER, WHOLE(OWN_BUSY, 15), NEVER) \
    X(actor_id, "actorId", U32, OWNER, WHOLE(OWN_ACTOR_ID, 16), NEVER) \
    X(combat.meter, "meter", FLOAT, OWNER, FINE(OWN_METER, 18, 100), NEVER) \
    X(combat.full_meter, "fullMeter", FLOAT, OWNER, FINE(OWN_FULL_METER, 19, 100), NEVER) \
    X(cone.horizontal_deg, "coneHorizontal", FLOAT, OWNER, \
      SCALED(OWN_CONE_HORIZONTAL, 21, 100), NEVER) \
    X(cone.vertical_deg, "coneVertical", FLOAT, OWNER, SCALED(OWN_CONE_VERTICAL, 22, 100), NEVER) \
    X(incoming, "incoming", U32, OWNER, WHOLE(OWN_INCOMING, 24), NEVER) \
    X(attack.phase, "attackPhase", U32, OWNER, WHOLE(OWN_ATTACK_PHASE, 25), NEVER) \
    X(attack.age_ticks, "attackAge", DURATION, OWNER, WHOLE(OWN_ATTACK_AGE, 26), NEVER) \
    X(attack.weapon, "attackWeapon", WEAPON, OWNER, WHOLE(OWN_ATTACK_WEAPON, 27), NEVER) \
    X(attack.target_id, "attackTargetId", U32, OWNER, WHOLE(OWN_ATTACK_TARGET, 28), NEVER) \
    X(attack.socket, "attackSocket", U32, OWNER, WHOLE(OWN_ATTACK_SOCKET, 29), NEVER) \
    X(attack.unlaunched, "unlaunched", COUNT, OWNER, WHOLE(OWN_UNLAUNCHED, 30), NEVER) \
    X(attack.steered_ticks, "rushSteered", DURATION, OWNER, WHOLE(OWN_RUSH_STEERED, 31), NEVER) \
    X(attack.heading_x, "rushHeadingX", U32, OWNER, WHOLE(OWN_RUSH_HEADING_X, 32), NEVER) \
    X(attack.heading_y, "rushHeadingY", U32, OWNER, WHOLE(OWN_RUSH_HEADING_Y, 33), NEVER) \
    X(attack.heading_z, "rushHeadingZ", U32, OWNER, WHOLE(OWN_RUSH_HEADING_Z, 34), NEVER) \
    X(attack.travelled_m, "rushTravelled", U32, OWNER, WHOLE(OWN_RUSH_TRAVELLED, 35), NEVER) \
    X(anchor_id, "anchorId", U32, OWNER, WHOLE(OWN_ANCHOR_ID, 36), NEVER) \
    X(anchor_offset, "anchorOffset", U32, OWNER, WHOLE(OWN_ANCHOR_OFFSET, 37), NEVER) \
    X(combat.slot_count, "slotCount", U32, OWNER, ELSEWHERE, NEVER) \
    X(combat.slots, "slots", ARRAY, OWNER, ELSEWHERE, NEVER)

// slot_status
#define LOADOUT_TABLE(X) \
    X(cooldown_ticks, "cooldown", DURATION, OWNER, WHOLE(LOADOUT_COOLDOWN, 0), NEVER) \
    X(reload_ticks, "reload", DURATION, OWNER, WHOLE(LOADOUT_RELOAD, 1), NEVER) \
    X(magazine, "magazine", COUNT, OWNER, WHOLE(LOADOUT_MAGAZINE, 2), NEVER) \
    X(reserve, "reserve", COUNT, OWNER, WHOLE(LOADOUT_RESERVE, 3), NEVER) \
    X(weapon, "weapon", WEAPON, OWNER, WHOLE(LOADOUT_WEAPON, 4), NEVER)

// lockon_player
#define PLAYER_TABLE(X) \
    X(id, "playerId", U32, ALL, AT(0), AT(0)) \
    X(actor_id, "actorId", U32, ALL, AT(3), AT(1)) \
    X(name, "name", TEXT, ALL, AT(1), AT(2)) \
    X(team, "team", TEAM, ALL, AT(2), AT(3)) \
    X(score, "score", I32, ALL, AT(4), AT(4)) \
    X(kills, "kills", U32, ALL, AT(5), AT(5)) \
    X(deaths, "deaths", U32, ALL, AT(6), AT(6)) \
    X(rounds_won, "roundsWon", U32, ALL, AT(7), AT(7)) \
    X(present, "present", BOOL, ALL, AT(8), AT(8)) \
    X(ready, "ready", BOOL, ALL, AT(9), AT(9)) \
    X(npc, "npc", BOOL, ALL, AT(10), AT(10)) \
    X(filler, "filler", BOOL, ALL, AT(11), AT(11))

// lockon_team
#define TEAM_TABLE(X) \
    X(id, "id", U32, ALL, AT(0), AT(3)) \
    X(name, "name", TEXT, ALL, AT(1), AT(0)) \
    X(score, "score", I32, ALL, AT(2), AT(1)) \
    X(rounds_won, "roundsWon", U32, ALL, AT(3), AT(2))

// lockon_match. Place 7 of the message is the teams. Places 3 to 5 of the stream are the seconds
// left, the teams and the players, and place 9 is the published values.
#define MATCH_TABLE(X) \
    X(id, "matchId", TEXT, ALL, AT(0), AT(0)) \
    X(phase, "phase", ENUM(match_phase_names), ALL, AT(1), AT(1)) \
    X(round, "round", U32, ALL, AT(2), AT(2)) \
    X(ticks_left, "ticksLeft", TICKS_LEFT, ALL, AT(3), ELSEWHERE) \
    X(end, "end", ENUM(match_end_names), ALL, AT(4), AT(6)) \
    X(winner_team, "winnerTeam", TEAM, ALL, AT(5), AT(7)) \
    X(winner_player_id, "winnerPlayerId", U32, ALL, AT(6), AT(8))

// lockon_named_value
#define VALUE_TABLE(X) \
    X(key, "key", TEXT, ALL, AT(0), AT(0)) \
    X(value, "value", VALUE, ALL, AT(1), AT(1))

// weapon_summary. Its message is the welcome, which a spectator on the game's port gets too.
#define WEAPON_TABLE(X) \
    X(name, "name", TEXT, ALL, AT(0), AT(0)) \
    X(kind, "kind", ENUM(weapon_kind_names), ALL, AT(1), AT(1)) \
    X(needs_lock, "needsLock", ENUM(lock_need_names), ALL, AT(2), AT(2)) \
    X(profile, "profile", INDEX(MAX_PROFILES), ALL, AT(3), ELSEWHERE) \
    X(damage, "damage", FLOAT, ALL, AT(4), AT(3)) \
    X(range_m, "range", LIMIT, ALL, AT(5), AT(4)) \
    X(speed_m_s, "speed", FLOAT, ALL, AT(6), AT(5)) \
    X(radius_m, "radius", FLOAT, ALL, AT(7), ELSEWHERE) \
    X(lifetime_ticks, "lifetime", DURATION, ALL, AT(8), AT(10)) \
    X(startup_ticks, "startup", DURATION, ALL, AT(9), AT(6)) \
    X(recovery_ticks, "recovery", DURATION, ALL, AT(10), AT(7)) \
    X(cooldown_ticks, "cooldown", DURATION, ALL, AT(11), AT(8)) \
    X(reload_ticks, "reload", DURATION, ALL, AT(12), ELSEWHERE) \
    X(magazine, "magazine", COUNT, ALL, AT(13), ELSEWHERE) \
    X(meter_cost, "meterCost", FLOAT, ALL, AT(14), ELSEWHERE) \
    X(gravity_m_s2, "gravity", FLOAT, ALL, AT(15), ELSEWHERE) \
    X(snapshot_ticks, "snapshotAt", DURATION, ALL, AT(16), AT(15)) \
    X(max_marks, "maxMarks", COUNT, ALL, AT(17), AT(16)) \
    X(while_dodging, "whileDodging", BOOL, ALL, AT(18), ELSEWHERE) \
    X(use_effect, "useEffect", EFFECT, ALL, AT(19), ELSEWHERE) \
    X(use_object, "useObject", OBJECT, ALL, AT(20), ELSEWHERE) \
    X(countermeasures, "countermeasures", U32, ALL, AT(21), ELSEWHERE) \
    X(hitstun_ticks, "hitstun", DURATION, NOBODY, NEVER, AT(9)) \
    X(law, "law", TEXT, ALL, ELSEWHERE, AT(11)) \
    X(tracking, "tracking", TEXT, ALL, ELSEWHERE, AT(12)) \
    X(turn_rate_deg_s, "turnRate", LIMIT, ALL, ELSEWHERE, AT(13)) \
    X(straight_ticks, "straightFor", DURATION, ALL, ELSEWHERE, AT(14))

// lockon_event. Each type has its own order, so a row ends in a name for the lists below. The first
// three rows are in no list: two head the event, and event_complete works out the third.
#define EVENT_TABLE(X) \
    X(type, "type", ENUM(event_type_names), ALL, PART_TYPE) \
    X(tick, "tick", TICK, ALL, PART_TICK) \
    X(lock.progress, "progress", FLOAT, VEILED, PART_PROGRESS) \
    X(player_id, "playerId", U32, ALL, PART_PLAYER) \
    X(actor_id, "actorId", U32, ALL, PART_ACTOR) \
    X(other_id, "targetId", U32, VEILED, PART_TARGET) \
    X(other_id, "victimId", U32, VEILED, PART_VICTIM) \
    X(other_id, "killerId", U32, VEILED, PART_KILLER) \
    X(projectile_id, "projectileId", U32, ALL, PART_PROJECTILE) \
    X(lock.target_id, "lockTargetId", U32, VEILED, PART_LOCK) \
    X(lock.switch_seq, "switchSeq", U32, VEILED, PART_SEQ) \
    X(lock.break_reason, "lockBreakReason", ENUM(break_reason_names), VEILED, PART_REASON) \
    X(lock.mode, "mode", ENUM(lock_mode_names), VEILED, PART_MODE) \
    X(lock.phase, "phase", ENUM(lock_phase_names), VEILED, PART_PHASE) \
    X(lock.socket, "socket", U32, VEILED, PART_SOCKET) \
    X(weapon, "weapon", WEAPON, ALL, PART_WEAPON) \
    X(team, "team", TEAM, ALL, PART_TEAM) \
    X(verdict, "verdict", ENUM(verdict_names), ALL, PART_VERDICT) \
    X(cause, "cause", ENUM(end_cause_names), ALL, PART_CAUSE) \
    X(amount, "amount", FLOAT, ALL, PART_AMOUNT) \
    X(position, "position", VEC3, ALL, PART_POSITION) \
    X(mark_seq, "markSeq", U32, ALLIES, PART_MARK_SEQ) \
    X(weak_point, "weakPoint", U32, ALL, PART_WEAK_POINT) \
    X(blocked, "blocked", BOOL, ALL, PART_BLOCKED) \
    X(name, "name", TEXT, ALL, PART_NAME) \
    X(other_id, "sourceId", U32, VEILED, PART_SOURCE) \
    X(effect, "effect", EFFECT, ALL, PART_EFFECT) \
    X(active, "active", BOOL, ALL, PART_ACTIVE) \
    X(absorbed, "absorbed", FLOAT, ALL, PART_ABSORBED) \
    X(object_id, "objectId", U32, ALL, PART_OBJECT_ID) \
    X(object, "object", OBJECT, ALL, PART_OBJECT) \
    X(change, "change", ENUM(object_change_names), ALL, PART_CHANGE) \
    X(name, "key", TEXT, ALL, PART_KEY) \
    X(value, "value", VALUE, ALL, PART_VALUE)

// X(type, (its parts in a snapshot), (its parts in the stream)). A match event has none.
#define EVENT_TYPE_TABLE(X) \
    X(JOINED, (PART_PLAYER, PART_TEAM, PART_NAME), (PART_PLAYER, PART_NAME, PART_TEAM)) \
    X(LEFT, (PART_PLAYER, PART_TEAM, PART_NAME), (PART_PLAYER, PART_NAME, PART_TEAM)) \
    X(SPAWNED, (PART_PLAYER, PART_ACTOR, PART_TEAM, PART_NAME), \
      (PART_ACTOR, PART_PLAYER, PART_NAME, PART_TEAM)) \
    X(LOCK, (PART_PLAYER, PART_ACTOR, PART_LOCK, PART_SEQ, PART_REASON, PART_MODE, PART_PHASE, \
             PART_SOCKET), \
      (PART_ACTOR, PART_LOCK, PART_REASON, PART_SEQ, PART_MODE, PART_PHASE, PART_PLAYER, \
       PART_EVIDENCE, PART_SOCKET)) \
    X(LOCK_FAILED, (PART_PLAYER, PART_ACTOR), (PART_ACTOR, PART_PLAYER, PART_EVIDENCE)) \
    X(ATTACK, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_LOCK, PART_SEQ, PART_VERDICT, \
               PART_MARK_SEQ), \
      (PART_ACTOR, PART_WEAPON, PART_LOCK, PART_SEQ, PART_VERDICT, PART_PLAYER, PART_EVIDENCE, \
       PART_MARK_SEQ)) \
    X(LAUNCHED, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE, PART_TARGET), \
      (PART_PROJECTILE, PART_ACTOR, PART_WEAPON, PART_TARGET, PART_PLAYER)) \
    X(REFLECTED, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE, PART_TARGET), \
      (PART_PROJECTILE, PART_ACTOR, PART_WEAPON, PART_TARGET, PART_PLAYER)) \
    X(PROJECTILE_ENDED, \
      (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE, PART_CAUSE, PART_POSITION), \
      (PART_PROJECTILE, PART_ACTOR, PART_WEAPON, PART_POSITION, PART_CAUSE, PART_PLAYER, \
       PART_EVIDENCE)) \
    X(DAMAGE, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_LOCK, PART_SEQ, PART_VERDICT, \
               PART_VICTIM, PART_AMOUNT, PART_PROJECTILE, PART_MARK_SEQ, PART_POSITION, \
               PART_WEAK_POINT, PART_BLOCKED, PART_EFFECT, PART_ABSORBED), \
      (PART_ACTOR, PART_VICTIM, PART_WEAPON, PART_AMOUNT, PART_LOCK, PART_SEQ, PART_VERDICT, \
       PART_PROJECTILE, PART_PLAYER, PART_EVIDENCE, PART_MARK_SEQ, PART_POSITION, \
       PART_WEAK_POINT, PART_BLOCKED, PART_EFFECT, PART_ABSORBED)) \
    X(DIED, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_KILLER), \
      (PART_ACTOR, PART_KILLER, PART_WEAPON, PART_PLAYER)) \
    X(MARK, (PART_PLAYER, PART_ACTOR, PART_TARGET, PART_MARK_SEQ, PART_PHASE, PART_REASON), \
      (PART_ACTOR, PART_TARGET, PART_MARK_SEQ, PART_PHASE, PART_REASON, PART_PLAYER, \
       PART_EVIDENCE)) \
    X(RAY_ENDED, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_TARGET, PART_CAUSE, PART_POSITION), \
      (PART_ACTOR, PART_WEAPON, PART_TARGET, PART_POSITION, PART_CAUSE, PART_PLAYER)) \
    X(EFFECT, (PART_PLAYER, PART_ACTOR, PART_EFFECT, PART_ACTIVE, PART_SOURCE), \
      (PART_ACTOR, PART_EFFECT, PART_ACTIVE, PART_SOURCE, PART_PLAYER)) \
    X(OBJECT, (PART_PLAYER, PART_ACTOR, PART_OBJECT_ID, PART_OBJECT, PART_CHANGE, PART_POSITION), \
      (PART_OBJECT_ID, PART_OBJECT, PART_POSITION, PART_ACTOR, PART_CHANGE, PART_PLAYER)) \
    X(DIVERTED, (PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE, PART_TARGET, \
                 PART_OBJECT_ID, PART_OBJECT), \
      (PART_PROJECTILE, PART_OBJECT_ID, PART_OBJECT, PART_ACTOR, PART_WEAPON, PART_TARGET, \
       PART_PLAYER, PART_EVIDENCE)) \
    X(VALUE, (PART_KEY, PART_VALUE), (PART_KEY, PART_VALUE))

// The schema's `required` for an event in a snapshot. Damage is common, and its parts from `effect`
// on are mostly zero.
#define EVENT_REQUIRED_PARTS(type) (LOCKON_EVENT_##type == LOCKON_EVENT_DAMAGE ? 13 : 0)

// ---- What turns a table into the members of a schema, as in {PLAYER_TABLE(STREAM_MEMBER)}.
// NOLINTBEGIN(bugprone-macro-parentheses)

#define PLACED_AT(place) [place] = {PLACED
#define PLACED_STEPS(place, steps) [place] = {.scale = (steps), PLACED
#define PLACED_ELSEWHERE UNPLACED
#define PLACED_NEVER UNPLACED
#define PLACED(member, key, kind) MEMBER(member, key, kind)},
#define UNPLACED(member, key, kind)

#define STREAM_MEMBER(member, key, kind, who, wire, stream) PLACED_##stream(member, key, kind)

// Every player gets the same message, so a row that only some may know does not compile.
#define MESSAGE_MEMBER(member, key, kind, who, wire, stream) \
    MESSAGE_FOR_##who(PLACED_##wire(member, key, kind))
#define MESSAGE_FOR_ALL(...) __VA_ARGS__
#define MESSAGE_FOR_NOBODY(...)

// The evidence of a stream_event is the one part that is not a member of the event.
#define EVENT_PART(member, key, kind, who, part) part,
enum { EVENT_TABLE(EVENT_PART) PART_EVIDENCE };

#define EVENT_MEMBER(member, key, kind, who, part) [part] = {MEMBER(member, key, kind)},
#define EVENT_ORDER(...) \
    .order = (const uint8_t[]){__VA_ARGS__}, .count = sizeof(const uint8_t[]){__VA_ARGS__}

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// Works out what neither form of an event carries.
static inline void event_complete(lockon_event *event) {
    if (event->lock.phase == LOCKON_PHASE_LOCKED) event->lock.progress = 1;
}

#endif
