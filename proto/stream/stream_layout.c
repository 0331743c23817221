#include "stream_layout.h"

enum { CENTI = 100, MILLI = 1000 };

static const char *describe_measurement(const void *record, char *out, size_t capacity) {
    return measurement_describe(record, out, capacity);
}

static const char *describe_candidate(const void *record, char *out, size_t capacity) {
    return candidate_describe(record, out, capacity);
}

#define RECORD map_box
static const record_field box_fields[] = {
    {FIELD("min", VEC3, min), .scale = CENTI},
    {FIELD("max", VEC3, max), .scale = CENTI},
    {FIELD("kind", ENUM, kind), .names = &surface_names},
};
static const record_type box_type = RECORD_TYPE(box_fields);
#undef RECORD

#define RECORD map_triangle
static const record_field triangle_fields[] = {
    {FIELD("a", VEC3, a), .scale = CENTI},
    {FIELD("b", VEC3, b), .scale = CENTI},
    {FIELD("c", VEC3, c), .scale = CENTI},
    {FIELD("kind", ENUM, kind), .names = &surface_names},
};
static const record_type triangle_type = RECORD_TYPE(triangle_fields);
#undef RECORD

#define RECORD stream_map
static const record_field map_fields[] = {
    {FIELD("min", VEC3, bounds.min), .scale = CENTI},
    {FIELD("max", VEC3, bounds.max), .scale = CENTI},
    {FIELD("boxes", LIST, boxes), FIELD_COUNTED_BY(box_count), .type = &box_type,
     .max = STREAM_MAX_SHAPES},
    {FIELD("triangles", LIST, triangles), FIELD_COUNTED_BY(triangle_count), .type = &triangle_type,
     .max = STREAM_MAX_SHAPES},
    {FIELD("omitted", U32, omitted)},
};
static const record_type map_type = RECORD_TYPE(map_fields);
#undef RECORD

#define RECORD stream_team
static const record_field team_name_fields[] = {
    {FIELD("name", TEXT, name)},
};
static const record_type team_name_type = RECORD_TYPE(team_name_fields);
#undef RECORD

#define RECORD stream_weapon
static const record_field weapon_fields[] = {
    {FIELD("name", TEXT, name)},
    {FIELD("kind", ENUM, kind), .names = &weapon_kind_names},
    {FIELD("needsLock", ENUM, needs_lock), .names = &lock_need_names},
    {FIELD("damage", FLOAT, damage)},
    {FIELD("range", LIMIT, range_m)},
    {FIELD("speed", FLOAT, speed_m_s)},
    {FIELD("startup", FLOAT, startup_s)},
    {FIELD("recovery", FLOAT, recovery_s)},
    {FIELD("cooldown", FLOAT, cooldown_s)},
    {FIELD("hitstun", FLOAT, hitstun_s)},
    {FIELD("lifetime", FLOAT, lifetime_s)},
    {FIELD("law", TEXT, law)},
    {FIELD("tracking", TEXT, tracking)},
    {FIELD("turnRate", LIMIT, turn_rate_deg_s)},
    {FIELD("straightFor", FLOAT, straight_s)},
    {FIELD("snapshotAt", FLOAT, snapshot_s)},
};
static const record_type weapon_type = RECORD_TYPE(weapon_fields);
#undef RECORD

#define RECORD cone
static const record_field cone_fields[] = {
    {FIELD("horizontal", FLOAT, horizontal_deg)},
    {FIELD("vertical", FLOAT, vertical_deg)},
};
static const record_type cone_type = RECORD_TYPE(cone_fields);
#undef RECORD

#define RECORD stream_profile
static const record_field profile_fields[] = {
    {FIELD("name", TEXT, name)},
    {FIELD("range", LIMIT, range_m)},
    {FIELD("breakRange", LIMIT, break_range_m)},
    {FIELD("lockTime", FLOAT, lock_time_s)},
    {FIELD("cone", RECORD, cone), .type = &cone_type},
};
static const record_type profile_type = RECORD_TYPE(profile_fields);
#undef RECORD

#define RECORD stream_arena
static const record_field arena_fields[] = {
    {FIELD("version", U32, version)},
    {FIELD("arena", U32, number)},
    {FIELD("name", TEXT, name)},
    {FIELD("tickRate", U32, tick_rate), .max = MAX_TICK_RATE},
    {FIELD("mode", ENUM, mode), .names = &game_mode_names},
    {FIELD("teams", LIST, teams), FIELD_COUNTED_BY(team_count), .type = &team_name_type,
     .max = MAX_TEAMS},
    {FIELD("weapons", LIST, weapons), FIELD_COUNTED_BY(weapon_count), .type = &weapon_type,
     .max = MAX_WEAPONS},
    {FIELD("profiles", LIST, profiles), FIELD_COUNTED_BY(profile_count), .type = &profile_type,
     .max = MAX_PROFILES},
};
static const record_type arena_type = RECORD_TYPE(arena_fields);
#undef RECORD

#define RECORD lockon_team
static const record_field team_fields[] = {
    {FIELD("name", TEXT, name)},
    {FIELD("score", I32, score)},
    {FIELD("roundsWon", U32, rounds_won)},
};
static const record_type team_type = RECORD_TYPE(team_fields);
#undef RECORD

#define RECORD lockon_player
static const record_field player_fields[] = {
    {FIELD("playerId", U32, id)},      {FIELD("actorId", U32, actor_id)},
    {FIELD("name", TEXT, name)},       {FIELD("team", TEAM, team)},
    {FIELD("score", I32, score)},      {FIELD("kills", U32, kills)},
    {FIELD("deaths", U32, deaths)},    {FIELD("roundsWon", U32, rounds_won)},
    {FIELD("present", BOOL, present)}, {FIELD("ready", BOOL, ready)},
    {FIELD("npc", BOOL, npc)},
};
static const record_type player_type = RECORD_TYPE(player_fields);
#undef RECORD

#define RECORD stream_match
static const record_field match_fields[] = {
    {FIELD("matchId", TEXT, match.id)},
    {FIELD("phase", ENUM, match.phase), .names = &match_phase_names},
    {FIELD("round", U32, match.round)},
    {FIELD("timeLeft", LIMIT, time_left_s)},
    {FIELD("teams", LIST, teams), FIELD_COUNTED_BY(team_count), .type = &team_type,
     .max = MAX_TEAMS},
    {FIELD("players", LIST, players), FIELD_COUNTED_BY(player_count), .type = &player_type,
     .max = MAX_PLAYERS + MAX_ACTORS},
    {FIELD("end", ENUM, match.end), .names = &match_end_names},
    {FIELD("winnerTeam", TEAM, match.winner_team)},
    {FIELD("winnerPlayerId", U32, match.winner_player_id)},
};
static const record_type match_type = RECORD_TYPE(match_fields);
#undef RECORD

#define RECORD lockon_actor
static const record_field actor_fields[] = {
    {FIELD("id", U32, id)},
    {FIELD("playerId", U32, player_id)},
    {FIELD("name", PLAYER_NAME, player_id)},
    {FIELD("team", TEAM, team)},
    {FIELD("position", VEC3, position), .scale = CENTI},
    {FIELD("aim", VEC3, aim), .scale = MILLI},
    {FIELD("health", FLOAT, health)},
    {FIELD("fullHealth", FLOAT, full_health)},
    {FIELD("lockTargetId", U32, lock.target_id)},
    {FIELD("lockBreakReason", ENUM, lock.break_reason), .names = &break_reason_names},
    {FIELD("switchSeq", U32, lock.switch_seq)},
    {FIELD("lockMode", ENUM, lock.mode), .names = &lock_mode_names},
    {FIELD("lockPhase", ENUM, lock.phase), .names = &lock_phase_names},
    {FIELD("lockProgress", FLOAT, lock.progress), .scale = CENTI},
    {FIELD("action", ENUM, action), .names = &action_names},
    {FIELD("flags", FLAGS, flags), .names = &actor_flag_names},
    {FIELD("weapon", WEAPON, weapon)},
    {FIELD("profile", PROFILE, profile)},
    {FIELD("radius", FLOAT, radius), .scale = CENTI},
    {FIELD("height", FLOAT, height), .scale = CENTI},
    {FIELD("teleports", U32, teleports)},
};
static const record_type actor_type = RECORD_TYPE(actor_fields);
#undef RECORD

#define RECORD lockon_vec3
static const record_field point_fields[] = {
    {FIELD("position", VEC3, x), .scale = CENTI},
};
static const record_type point_type = RECORD_TYPE(point_fields);
#undef RECORD

#define RECORD stream_projectile
static const record_field projectile_fields[] = {
    {FIELD("id", U32, projectile.id)},
    {FIELD("actorId", U32, projectile.actor_id)},
    {FIELD("weapon", WEAPON, projectile.weapon)},
    {FIELD("position", VEC3, projectile.position), .scale = CENTI},
    {FIELD("velocity", VEC3, projectile.velocity), .scale = CENTI},
    {FIELD("targetId", U32, projectile.target_id)},
    {FIELD("phase", ENUM, projectile.phase), .names = &flight_phase_names},
    {FIELD("lifeTicks", I32, projectile.life_ticks)},
    {FIELD("snapshot", OPTIONAL, frozen_point), FIELD_COUNTED_BY(frozen), .type = &point_type},
};
static const record_type projectile_type = RECORD_TYPE(projectile_fields);
#undef RECORD

#define RECORD stream_state
static const record_field state_fields[] = {
    {FIELD("timeLeft", LIMIT, time_left_s)},
    {FIELD("actors", LIST, actors), FIELD_COUNTED_BY(actor_count), .type = &actor_type,
     .max = MAX_ACTORS},
    {FIELD("projectiles", LIST, projectiles), FIELD_COUNTED_BY(projectile_count),
     .type = &projectile_type, .max = MAX_PROJECTILES},
};
static const record_type state_type = RECORD_TYPE(state_fields);
#undef RECORD

#define RECORD measurement
static const record_field measurement_fields[] = {
    {FIELD("measure", ENUM, what), .names = &measure_names},
    {FIELD("value", DOUBLE, value)},
    {FIELD("limit", DOUBLE, limit)},
    {.key = "text", .kind = FIELD_DESCRIPTION, .describe = describe_measurement},
};
static const record_type measurement_type = RECORD_TYPE(measurement_fields);
#undef RECORD

#define RECORD score_terms
static const record_field terms_fields[] = {
    {FIELD("distance", FLOAT, distance)},
    {FIELD("facing", FLOAT, facing)},
    {FIELD("threat", FLOAT, threat)},
    {FIELD("damage", FLOAT, damage)},
};
static const record_type terms_type = RECORD_TYPE(terms_fields);
#undef RECORD

#define RECORD candidate_report
static const record_field candidate_fields[] = {
    {FIELD("actorId", U32, actor_id)},
    {FIELD("socket", U32, socket)},
    {FIELD("excluded", ENUM, excluded), .names = &exclusion_names},
    {FIELD("failed", RECORD, failed), .type = &measurement_type},
    {FIELD("distance", FLOAT, distance_m)},
    {FIELD("terms", RECORD, terms), .type = &terms_type},
    {FIELD("score", FLOAT, score)},
    {FIELD("capped", BOOL, capped)},
    {FIELD("sightUntested", BOOL, sight_untested)},
    {.key = "text", .kind = FIELD_DESCRIPTION, .describe = describe_candidate},
};
static const record_type candidate_type = RECORD_TYPE(candidate_fields);
#undef RECORD

#define RECORD evidence
static const record_field evidence_fields[] = {
    {FIELD("profile", PROFILE, profile)},
    {FIELD("decisive", RECORD, decisive), .type = &measurement_type},
    {FIELD("candidates", ARRAY, candidates), FIELD_COUNTED_BY(candidate_count),
     .type = &candidate_type, .max = EVIDENCE_CANDIDATES},
};
static const record_type evidence_type = RECORD_TYPE(evidence_fields);
#undef RECORD

#define RECORD stream_inspection
static const record_field inspection_fields[] = {
    {FIELD("actorId", U32, actor_id)},
    {FIELD("cone", RECORD, cone), .type = &cone_type},
    {FIELD("candidates", ARRAY, candidates), FIELD_COUNTED_BY(candidate_count),
     .type = &candidate_type, .max = STREAM_MAX_CANDIDATES},
};
static const record_type inspection_type = RECORD_TYPE(inspection_fields);
#undef RECORD

#define RECORD stream_camera
static const record_field camera_fields[] = {
    {FIELD("position", VEC3, position)},
    {FIELD("forward", VEC3, forward)},
    {FIELD("up", VEC3, up)},
    {FIELD("fov", FLOAT, fov_deg)},
    {FIELD("playerId", U32, player_id)},
};
static const record_type camera_type = RECORD_TYPE(camera_fields);
#undef RECORD

#define RECORD stream_playback
static const record_field playback_fields[] = {
    {FIELD("firstTick", TICK, first_tick)},
    {FIELD("lastTick", TICK, last_tick)},
    {FIELD("speed", FLOAT, speed)},
    {FIELD("paused", BOOL, paused)},
};
static const record_type playback_type = RECORD_TYPE(playback_fields);
#undef RECORD

#define RECORD stream_event
#define ACTOR_ID FIELD("actorId", U32, event.actor_id)
#define PLAYER_ID FIELD("playerId", U32, event.player_id)
#define PROJECTILE_ID FIELD("projectileId", U32, event.projectile_id)
#define WEAPON FIELD("weapon", WEAPON, event.weapon)
#define LOCK_TARGET_ID FIELD("lockTargetId", U32, event.lock.target_id)
#define SWITCH_SEQ FIELD("switchSeq", U32, event.lock.switch_seq)
#define VERDICT FIELD("verdict", ENUM, event.verdict), .names = &verdict_names
#define EVIDENCE \
    FIELD("evidence", OPTIONAL, evidence), FIELD_COUNTED_BY(has_evidence), .type = &evidence_type

static const record_field seat_fields[] = {
    {PLAYER_ID},
    {FIELD("name", TEXT, event.name)},
    {FIELD("team", TEAM, event.team)},
};

static const record_field spawned_fields[] = {
    {ACTOR_ID},
    {PLAYER_ID},
    {FIELD("name", TEXT, event.name)},
    {FIELD("team", TEAM, event.team)},
};

static const record_field lock_fields[] = {
    {ACTOR_ID},
    {LOCK_TARGET_ID},
    {FIELD("lockBreakReason", ENUM, event.lock.break_reason), .names = &break_reason_names},
    {SWITCH_SEQ},
    {FIELD("mode", ENUM, event.lock.mode), .names = &lock_mode_names},
    {FIELD("phase", ENUM, event.lock.phase), .names = &lock_phase_names},
    {PLAYER_ID},
    {EVIDENCE},
};

static const record_field lock_failed_fields[] = {
    {ACTOR_ID},
    {PLAYER_ID},
    {EVIDENCE},
};

static const record_field attack_fields[] = {
    {ACTOR_ID}, {WEAPON}, {LOCK_TARGET_ID}, {SWITCH_SEQ}, {VERDICT}, {PLAYER_ID}, {EVIDENCE},
};

static const record_field flight_fields[] = {
    {PROJECTILE_ID}, {ACTOR_ID}, {WEAPON}, {FIELD("targetId", U32, event.other_id)}, {PLAYER_ID},
};

static const record_field ended_fields[] = {
    {PROJECTILE_ID},
    {ACTOR_ID},
    {WEAPON},
    {FIELD("position", VEC3, event.position)},
    {FIELD("cause", ENUM, event.cause), .names = &end_cause_names},
    {PLAYER_ID},
};

static const record_field damage_fields[] = {
    {ACTOR_ID},       {FIELD("victimId", U32, event.other_id)},
    {WEAPON},         {FIELD("amount", FLOAT, event.amount)},
    {LOCK_TARGET_ID}, {SWITCH_SEQ},
    {VERDICT},        {PROJECTILE_ID},
    {PLAYER_ID},      {EVIDENCE},
};

static const record_field died_fields[] = {
    {ACTOR_ID},
    {FIELD("killerId", U32, event.other_id)},
    {WEAPON},
    {PLAYER_ID},
};

static const record_type event_types[] = {
    [LOCKON_EVENT_JOINED] = RECORD_TYPE(seat_fields),
    [LOCKON_EVENT_LEFT] = RECORD_TYPE(seat_fields),
    [LOCKON_EVENT_SPAWNED] = RECORD_TYPE(spawned_fields),
    [LOCKON_EVENT_LOCK] = RECORD_TYPE(lock_fields),
    [LOCKON_EVENT_LOCK_FAILED] = RECORD_TYPE(lock_failed_fields),
    [LOCKON_EVENT_ATTACK] = RECORD_TYPE(attack_fields),
    [LOCKON_EVENT_LAUNCHED] = RECORD_TYPE(flight_fields),
    [LOCKON_EVENT_REFLECTED] = RECORD_TYPE(flight_fields),
    [LOCKON_EVENT_PROJECTILE_ENDED] = RECORD_TYPE(ended_fields),
    [LOCKON_EVENT_DAMAGE] = RECORD_TYPE(damage_fields),
    [LOCKON_EVENT_DIED] = RECORD_TYPE(died_fields),
};
#undef RECORD

static const struct {
    const char *name;
    const record_type *type;
} kinds[STREAM_KINDS] = {
    [STREAM_MAP] = {"map", &map_type},
    [STREAM_ARENA] = {"arena", &arena_type},
    [STREAM_MATCH] = {"match", &match_type},
    [STREAM_STATE] = {"state", &state_type},
    [STREAM_INSPECTION] = {"inspection", &inspection_type},
    [STREAM_CAMERA] = {"camera", &camera_type},
    [STREAM_PLAYBACK] = {"playback", &playback_type},
};

const record_type *stream_layout(const stream_frame *frame) {
    if (frame->kind != STREAM_EVENT)
        return frame->kind < STREAM_KINDS ? kinds[frame->kind].type : NULL;
    size_t type = frame->event.event.type;
    bool known = type < sizeof event_types / sizeof *event_types && event_types[type].fields;
    return known ? &event_types[type] : NULL;
}

const char *stream_type_name(const stream_frame *frame) {
    if (frame->kind == STREAM_EVENT) return name_of(&event_type_names, frame->event.event.type);
    return kinds[frame->kind].name;
}
