// What each kind of stream frame holds. docs/stream.md explains the fields.
#ifndef PROTO_STREAM_FRAME_H
#define PROTO_STREAM_FRAME_H

#include "map/map.h"
#include "rules/combat.h"
#include "rules/effect.h"
#include "rules/evidence.h"
#include "schema/schema.h"
#include "stream/stream.h"

enum { STREAM_MAX_SHAPES = 8192, STREAM_MAX_CANDIDATES = 4 };

// A picture of the map: simplified, where it has over STREAM_MAX_SHAPES of either shape.
typedef struct stream_map {
    bounds bounds;
    const map_box *boxes;
    const map_triangle *triangles;
    size_t box_count, triangle_count;
    uint32_t omitted;
    stream_bytes packed; // the members above, or empty
} stream_map;

// Fills in `packed`, for the caller to free, so that packing a frame of this map is only a copy.
// False without memory.
bool stream_map_prepack(stream_map *m);

typedef struct stream_name {
    char name[LOCKON_NAME_BYTES];
} stream_name;

// Later frames number teams (from 1), weapons, profiles and classes in these orders. Of a
// weapon and a profile, only the members that docs/stream.md lists are packed.
typedef struct stream_arena {
    uint32_t version, number, tick_rate;
    char name[LOCKON_NAME_BYTES];
    game_mode mode;
    uint32_t rounds; // the match is the best of these
    const stream_name *teams, *classes;
    const weapon_summary *weapons;
    const targeting_profile *profiles;
    size_t team_count, weapon_count, profile_count, class_count;
    const lockon_effect *effects; // numbered from 1
    const stream_name *objects;   // likewise
    size_t effect_count, object_count;
} stream_arena;

typedef struct stream_match {
    lockon_match match; // but for its ticks_left
    float time_left_s;  // or INFINITY
    const lockon_team *teams;
    const lockon_player *players;
    const lockon_named_value *values;
    size_t team_count, player_count, value_count;
} stream_match;

typedef struct stream_actor {
    lockon_actor actor;
    const lockon_mark *marks;
    size_t mark_count;
} stream_actor;

typedef struct stream_projectile {
    lockon_projectile projectile;
    bool frozen;
    lockon_vec3 frozen_point;
} stream_projectile;

typedef struct stream_state {
    float time_left_s; // or INFINITY
    const stream_actor *actors;
    const stream_projectile *projectiles;
    size_t actor_count, projectile_count;
    const lockon_object *objects;
    size_t object_count;
} stream_state;

// Of any type but LOCKON_EVENT_MATCH, for which there is a stream_match.
typedef struct stream_event {
    lockon_event event;
    bool has_evidence;
    evidence evidence;
} stream_event;

// How one actor's acquisition sees the others.
typedef struct stream_inspection {
    lockon_id actor_id;
    cone cone;
    uint32_t candidate_count;
    candidate_report candidates[STREAM_MAX_CANDIDATES];
} stream_inspection;

// clang-format off
#define RECORDING_STATES(X) \
    X(RECORDING_WHOLE, "whole") \
    X(RECORDING_CUT, "cut") \
    X(RECORDING_DAMAGED, "damaged")
typedef enum recording_state { RECORDING_STATES(LOCKON_ENUMERATOR) } recording_state;
// clang-format on
extern const name_list recording_state_names;

// Where `lockon-lab replay serve` is in its replay.
typedef struct stream_playback {
    lockon_tick first_tick, last_tick;
    float speed;
    bool paused;
    recording_state recording;
} stream_playback;

struct stream_frame {
    stream_kind kind;
    lockon_tick tick;
    union {
        stream_map map;
        stream_arena arena;
        stream_match match;
        stream_state state;
        stream_event event;
        stream_inspection inspection;
        stream_camera camera;
        stream_playback playback;
    };
};

// The schema of the frame's union, given its kind and an event's type. NULL if they are unknown.
const schema *stream_schema(const stream_frame *frame);

// The frame's `type` in JSON.
const char *stream_type_name(const stream_frame *frame);

#endif
