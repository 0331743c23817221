// One arena: its setup, and the parts that last from match to match.
#ifndef ARENA_ARENA_H
#define ARENA_ARENA_H

#include "arena/airtime.h"
#include "match.h"
#include "referee.h"
#include "seats.h"

typedef struct arena {
    host_context *host;
    uint32_t number;
    char name[LOCKON_NAME_BYTES];
    uint32_t projectile_capacity;
    bool booked_only;
    rotation rotation;
    uint32_t turn; // in the rotation
    // They differ after a reload, since a match keeps its map but takes new settings.
    setup *terrain, *tuning;
    room *room;
    feed *feed;
    seating seating;
    LIST_HEAD(, guest) audience;
    uint32_t spectators; // in it
    match_state match;
    referee referee;
    last_ids last_ids; // of its earlier matches
    airtime airtime;
} arena;

// It starts zeroed but for its host and number. False without memory; it must be freed even then.
bool arena_init(arena *a, const arena_plan *plan, feed_plan feed_base);

// Its match must have been freed.
void arena_free(arena *a);

// Retains both. False without memory, with nothing changed.
bool arena_set_setup(arena *a, setup *terrain, setup *tuning);

#endif
