// The names behind a stream's numbers, as learnt from its earlier frames.
#ifndef PROTO_STREAM_NAMES_H
#define PROTO_STREAM_NAMES_H

#include "stream/stream_frame.h"

// Holds the newest entries; a projectile can outlive its owner, so the old are not dropped at once.
enum { ROLL_CAPACITY = 4 * MAX_ACTORS };

typedef struct roll {
    size_t added;
    lockon_id ids[ROLL_CAPACITY];
    char names[ROLL_CAPACITY][LOCKON_NAME_BYTES];
} roll;

// Starts zeroed.
typedef struct stream_names {
    uint32_t tick_rate;
    char teams[MAX_TEAMS][LOCKON_NAME_BYTES];
    char weapons[MAX_WEAPONS][LOCKON_NAME_BYTES];
    char profiles[MAX_PROFILES][LOCKON_NAME_BYTES];
    char classes[MAX_CLASSES][LOCKON_NAME_BYTES];
    char effects[MAX_EFFECTS][LOCKON_NAME_BYTES];
    char objects[MAX_OBJECT_DESIGNS][LOCKON_NAME_BYTES];
    roll players, actors;
} stream_names;

void stream_names_learn(stream_names *n, const stream_frame *frame);

// Each returns NULL for none, and for one that the stream has not named.
const char *stream_team_name(const stream_names *n, uint32_t team);
const char *stream_weapon_name(const stream_names *n, uint32_t weapon);
const char *stream_class_name(const stream_names *n, uint32_t class_index);
const char *stream_profile_name(const stream_names *n, uint32_t profile);
const char *stream_effect_name(const stream_names *n, uint32_t effect);
const char *stream_object_name(const stream_names *n, uint32_t object);
const char *stream_player_name(const stream_names *n, lockon_id player_id);
const char *stream_actor_name(const stream_names *n, lockon_id actor_id);

#endif
