// Describes a world in the frames of the spectator stream.
#ifndef FEED_NARRATOR_H
#define FEED_NARRATOR_H

#include "sim/world.h"
#include "stream/stream_frame.h"

typedef struct narrator narrator;

// What stays the same from tick to tick. The pointers are borrowed until the next scene is set.
typedef struct scene {
    uint32_t arena; // from 1
    const char *arena_name;
    const struct settings *settings;
    const stream_map *map; // from sketch_map; only NARRATE_MAP needs it
} scene;

// What to tell of a tick. Frames come in this order.
enum {
    NARRATE_MAP = 1 << 0,
    NARRATE_ARENA = 1 << 1,
    NARRATE_EVENTS = 1 << 2, // and after them a `match` frame, if the match changed
    NARRATE_MATCH = 1 << 3,  // a `match` frame in any case
    NARRATE_STATE = 1 << 4,
    NARRATE_INSPECTIONS = 1 << 5, // every player's candidates and their scores; casts sight rays
};

// Returns NULL without memory.
narrator *narrator_create(void);
void narrator_destroy(narrator *n);

void narrator_set_scene(narrator *n, const scene *s);

// Passes `visit` the frames of `tick`, which `w` has just run. A NULL world is an empty arena that
// waits for players. Returns false if memory ran out.
bool narrate(narrator *n, const world *w, lockon_tick tick, unsigned parts, stream_visitor visit,
             void *context);

// Passes `visit` a match's last frame. One that its rules have not ended has no winner.
void narrate_ending(narrator *n, const world *w, lockon_tick tick, const char *match_id,
                    lockon_match_end end, stream_visitor visit, void *context);

#endif
