#include "stream/stream_frame.h"

#include <assert.h>

#include "schema/tables.h"

enum { CENTI = 100 };

_Static_assert(offsetof(stream_match, match) == 0 && offsetof(stream_event, event) == 0 &&
                   offsetof(stream_actor, actor) == 0 &&
                   offsetof(stream_projectile, projectile) == 0,
               "a struct of the stream shares the table of the one that it starts with");

static const char *describe_measurement(const void *value, char *out, size_t capacity) {
    return measurement_describe(value, out, capacity);
}

static const char *describe_candidate(const void *value, char *out, size_t capacity) {
    return candidate_describe(value, out, capacity);
}

#define DESCRIBED map_box
static const schema_member box_members[] = {
    {MEMBER(min, "min", VEC3), .scale = CENTI},
    {MEMBER(max, "max", VEC3), .scale = CENTI},
    {MEMBER(kind, "kind", ENUM(surface_names))},
};
static const schema box_schema = {SCHEMA(box_members)};
#undef DESCRIBED

#define DESCRIBED map_triangle
static const schema_member triangle_members[] = {
    {MEMBER(a, "a", VEC3), .scale = CENTI},
    {MEMBER(b, "b", VEC3), .scale = CENTI},
    {MEMBER(c, "c", VEC3), .scale = CENTI},
    {MEMBER(kind, "kind", ENUM(surface_names))},
};
static const schema triangle_schema = {SCHEMA(triangle_members)};
#undef DESCRIBED

#define DESCRIBED stream_map
static const schema_member map_members[] = {
    {MEMBER(bounds.min, "min", VEC3), .scale = CENTI},
    {MEMBER(bounds.max, "max", VEC3), .scale = CENTI},
    {MEMBER(boxes, "boxes", LIST(box_schema, box_count, STREAM_MAX_SHAPES))},
    {MEMBER(triangles, "triangles", LIST(triangle_schema, triangle_count, STREAM_MAX_SHAPES))},
    {MEMBER(omitted, "omitted", U32)},
};
static const schema map_schema = {SCHEMA(map_members)};
#undef DESCRIBED

#define DESCRIBED stream_name
static const schema_member name_members[] = {
    {MEMBER(name, "name", TEXT)},
};
static const schema name_schema = {SCHEMA(name_members)};
#undef DESCRIBED

#define DESCRIBED weapon_summary
static const schema_member weapon_members[] = {WEAPON_TABLE(STREAM_MEMBER)};
static const schema weapon_schema = {SCHEMA(weapon_members)};
#undef DESCRIBED

#define DESCRIBED cone
static const schema_member cone_members[] = {
    {MEMBER(horizontal_deg, "horizontal", FLOAT)},
    {MEMBER(vertical_deg, "vertical", FLOAT)},
};
static const schema cone_schema = {SCHEMA(cone_members)};
#undef DESCRIBED

#define DESCRIBED targeting_profile
static const schema_member profile_members[] = {
    {MEMBER(name, "name", TEXT)},
    {MEMBER(range_max_m, "range", LIMIT)},
    {MEMBER(break_range_m, "breakRange", LIMIT)},
    {MEMBER(lock_ticks, "lockTime", DURATION)},
    {MEMBER(cone, "cone", NESTED(cone_schema))},
    {MEMBER(range_min_m, "minRange", FLOAT)},
};
static const schema profile_schema = {SCHEMA(profile_members)};
#undef DESCRIBED

#define DESCRIBED lockon_effect
static const schema_member effect_members[] = {EFFECT_TABLE(STREAM_MEMBER)};
static const schema effect_schema = {SCHEMA(effect_members)};
#undef DESCRIBED

#define DESCRIBED stream_arena
static const schema_member arena_members[] = {
    {MEMBER(version, "version", U32)},
    {MEMBER(number, "arena", U32)},
    {MEMBER(name, "name", TEXT)},
    {MEMBER(tick_rate, "tickRate", TICK_RATE)},
    {MEMBER(mode, "mode", ENUM(game_mode_names))},
    {MEMBER(teams, "teams", LIST(name_schema, team_count, MAX_TEAMS))},
    {MEMBER(weapons, "weapons", LIST(weapon_schema, weapon_count, MAX_WEAPONS))},
    {MEMBER(profiles, "profiles", LIST(profile_schema, profile_count, MAX_PROFILES))},
    {MEMBER(classes, "classes", LIST(name_schema, class_count, MAX_CLASSES))},
    {MEMBER(rounds, "rounds", U32)},
    {MEMBER(effects, "effects", LIST(effect_schema, effect_count, MAX_EFFECTS))},
    {MEMBER(objects, "objects", LIST(name_schema, object_count, MAX_OBJECT_DESIGNS))},
};
static const schema arena_schema = {SCHEMA(arena_members)};
#undef DESCRIBED

#define DESCRIBED lockon_team
static const schema_member team_members[] = {TEAM_TABLE(STREAM_MEMBER)};
static const schema team_schema = {SCHEMA(team_members)};
#undef DESCRIBED

#define DESCRIBED lockon_player
static const schema_member player_members[] = {PLAYER_TABLE(STREAM_MEMBER)};
static const schema player_schema = {SCHEMA(player_members)};
#undef DESCRIBED

#define DESCRIBED lockon_named_value
static const schema_member value_members[] = {VALUE_TABLE(STREAM_MEMBER)};
static const schema value_schema = {SCHEMA(value_members)};
#undef DESCRIBED

// clang-format off
static const schema_member match_members[] = {
#define DESCRIBED lockon_match
    MATCH_TABLE(STREAM_MEMBER)
#undef DESCRIBED
#define DESCRIBED stream_match
    [3] = {MEMBER(time_left_s, "timeLeft", LIMIT)},
    [4] = {MEMBER(teams, "teams", LIST(team_schema, team_count, MAX_TEAMS))},
    [5] = {MEMBER(players, "players", LIST(player_schema, player_count, MAX_PLAYERS + MAX_ACTORS))},
    [9] = {MEMBER(values, "values", LIST(value_schema, value_count, MAX_PUBLISHED))},
};
// clang-format on
static const schema match_schema = {SCHEMA(match_members)};
#undef DESCRIBED

#define DESCRIBED lockon_mark
static const schema_member mark_members[] = {MARK_TABLE(STREAM_MEMBER)};
static const schema mark_schema = {SCHEMA(mark_members)};
#undef DESCRIBED

// clang-format off
static const schema_member actor_members[] = {
#define DESCRIBED lockon_actor
    ACTOR_TABLE(STREAM_MEMBER)
#undef DESCRIBED
#define DESCRIBED stream_actor
    [31] = {MEMBER(marks, "marks", LIST(mark_schema, mark_count, MAX_MARKS))},
};
// clang-format on
static const schema actor_schema = {SCHEMA(actor_members), .required = 32};
#undef DESCRIBED

#define DESCRIBED lockon_vec3
static const schema_member point_members[] = {
    {.key = "position", .kind = MEMBER_VEC3, .size = sizeof(lockon_vec3), .scale = CENTI},
};
static const schema point_schema = {SCHEMA(point_members)};
#undef DESCRIBED

// clang-format off
static const schema_member projectile_members[] = {
#define DESCRIBED lockon_projectile
    PROJECTILE_TABLE(STREAM_MEMBER)
#undef DESCRIBED
#define DESCRIBED stream_projectile
    [8] = {MEMBER(frozen_point, "snapshot", OPTIONAL(point_schema, frozen))},
};
// clang-format on
static const schema projectile_schema = {SCHEMA(projectile_members), .required = 9};
#undef DESCRIBED

#define DESCRIBED lockon_object
static const schema_member object_members[] = {OBJECT_TABLE(STREAM_MEMBER)};
static const schema object_schema = {SCHEMA(object_members), .required = 10};
#undef DESCRIBED

#define DESCRIBED stream_state
static const schema_member state_members[] = {
    {MEMBER(time_left_s, "timeLeft", LIMIT)},
    {MEMBER(actors, "actors", LIST(actor_schema, actor_count, MAX_ACTORS))},
    {MEMBER(projectiles, "projectiles",
            LIST(projectile_schema, projectile_count, MAX_PROJECTILES))},
    {MEMBER(objects, "objects", LIST(object_schema, object_count, MAX_OBJECTS))},
};
static const schema state_schema = {SCHEMA(state_members)};
#undef DESCRIBED

#define DESCRIBED measurement
static const schema_member measurement_members[] = {
    {MEMBER(what, "measure", ENUM(measure_names))},
    {MEMBER(value, "value", DOUBLE)},
    {MEMBER(limit, "limit", DOUBLE)},
    {.key = "text", .kind = MEMBER_DESCRIPTION, .describe = describe_measurement},
};
static const schema measurement_schema = {SCHEMA(measurement_members)};
#undef DESCRIBED

#define DESCRIBED score_terms
static const schema_member terms_members[] = {
    {MEMBER(distance, "distance", FLOAT)},
    {MEMBER(facing, "facing", FLOAT)},
    {MEMBER(threat, "threat", FLOAT)},
    {MEMBER(damage, "damage", FLOAT)},
};
static const schema terms_schema = {SCHEMA(terms_members)};
#undef DESCRIBED

#define DESCRIBED candidate_report
static const schema_member candidate_members[] = {
    {MEMBER(actor_id, "actorId", U32)},
    {MEMBER(socket, "socket", U32)},
    {MEMBER(excluded, "excluded", ENUM(exclusion_names))},
    {MEMBER(failed, "failed", NESTED(measurement_schema))},
    {MEMBER(distance_m, "distance", FLOAT)},
    {MEMBER(terms, "terms", NESTED(terms_schema))},
    {MEMBER(score, "score", FLOAT)},
    {MEMBER(capped, "capped", BOOL)},
    {MEMBER(sight_untested, "sightUntested", BOOL)},
    {.key = "text", .kind = MEMBER_DESCRIPTION, .describe = describe_candidate},
};
static const schema candidate_schema = {SCHEMA(candidate_members)};
#undef DESCRIBED

#define DESCRIBED evidence
static const schema_member evidence_members[] = {
    {MEMBER(profile, "profile", PROFILE)},
    {MEMBER(decisive, "decisive", NESTED(measurement_schema))},
    {MEMBER(candidates, "candidates",
            ARRAY(candidate_schema, candidate_count, EVIDENCE_CANDIDATES))},
};
static const schema evidence_schema = {SCHEMA(evidence_members)};
#undef DESCRIBED

#define DESCRIBED stream_inspection
static const schema_member inspection_members[] = {
    {MEMBER(actor_id, "actorId", U32)},
    {MEMBER(cone, "cone", NESTED(cone_schema))},
    {MEMBER(candidates, "candidates",
            ARRAY(candidate_schema, candidate_count, STREAM_MAX_CANDIDATES))},
};
static const schema inspection_schema = {SCHEMA(inspection_members)};
#undef DESCRIBED

#define DESCRIBED stream_camera
static const schema_member camera_members[] = {
    {MEMBER(position, "position", VEC3)},
    {MEMBER(forward, "forward", VEC3)},
    {MEMBER(up, "up", VEC3)},
    {MEMBER(fov_deg, "fov", FLOAT)},
    {MEMBER(player_id, "playerId", U32)},
};
static const schema camera_schema = {SCHEMA(camera_members)};
#undef DESCRIBED

const name_list recording_state_names = NAME_LIST(RECORDING_STATES);

#define DESCRIBED stream_playback
static const schema_member playback_members[] = {
    {MEMBER(first_tick, "firstTick", TICK)},
    {MEMBER(last_tick, "lastTick", TICK)},
    {MEMBER(speed, "speed", FLOAT)},
    {MEMBER(paused, "paused", BOOL)},
    {MEMBER(recording, "recording", ENUM(recording_state_names))},
};
static const schema playback_schema = {SCHEMA(playback_members)};
#undef DESCRIBED

// clang-format off
static const schema_member event_members[] = {
#define DESCRIBED lockon_event
    EVENT_TABLE(EVENT_MEMBER)
#undef DESCRIBED
#define DESCRIBED stream_event
    [PART_EVIDENCE] = {MEMBER(evidence, "evidence", OPTIONAL(evidence_schema, has_evidence))},
};
// clang-format on

#define EVENT_SCHEMA(type, wire, stream) \
    [LOCKON_EVENT_##type] = {.members = event_members, EVENT_ORDER stream},
static const schema event_schemas[] = {EVENT_TYPE_TABLE(EVENT_SCHEMA)};

static const struct {
    const char *name;
    const schema *schema;
} kinds[STREAM_KINDS] = {
    [STREAM_MAP] = {"map", &map_schema},
    [STREAM_ARENA] = {"arena", &arena_schema},
    [STREAM_MATCH] = {"match", &match_schema},
    [STREAM_STATE] = {"state", &state_schema},
    [STREAM_INSPECTION] = {"inspection", &inspection_schema},
    [STREAM_CAMERA] = {"camera", &camera_schema},
    [STREAM_PLAYBACK] = {"playback", &playback_schema},
};

const schema *stream_schema(const stream_frame *frame) {
    if (frame->kind != STREAM_EVENT)
        return frame->kind < STREAM_KINDS ? kinds[frame->kind].schema : NULL;
    size_t type = frame->event.event.type;
    bool known = type < sizeof event_schemas / sizeof *event_schemas && event_schemas[type].members;
    return known ? &event_schemas[type] : NULL;
}

const char *stream_type_name(const stream_frame *frame) {
    if (frame->kind == STREAM_EVENT) return name_of(&event_type_names, frame->event.event.type);
    assert(frame->kind < STREAM_KINDS);
    return kinds[frame->kind].name;
}
