// One arena as its clients are shown it. A room quantises each entity once a tick, decides who may
// see what, and sends every seated player its snapshot, events, roster and game messages.
#ifndef SESSION_ROOM_H
#define SESSION_ROOM_H

#include "connection/session.h"
#include "sim/world.h"
#include "wire/map_package.h"

typedef struct room room;

typedef struct room_plan {
    session_hub *hub;
    uint32_t arena; // from 1
    uint32_t player_capacity;
    uint32_t tick_rate;
} room_plan;

// A room lasts across the matches of its arena. Memory follows what is in the world, so an empty
// one is small. NULL without memory.
room *room_create(const room_plan *plan);

// Sessions that are still in it are left without a room.
void room_destroy(room *r);

// Call it before the first admission, and whenever the settings or the map may have changed: if
// they have, every admitted session gets a new welcome. The map and its package are borrowed until
// the next call. False without memory, with nothing changed.
bool room_set_setup(room *r, const struct settings *settings, const map *m,
                    const map_package *package);

// Sends the welcome, and serves the map from then on. `player_id` is 0 for a spectator.
void room_admit(room *r, session *s, lockon_id player_id);

// Sends an admitted player snapshots from the next room_publish on, until it is closed or
// destroyed. False without memory, or past player_capacity.
bool room_seat(room *r, session *s);

// Only for speed: call it just before its players' inputs are taken.
void room_prefetch(const room *r);

// Call it after every world_step while anybody is seated. A world with another match id starts the
// view afresh.
void room_publish(room *r, const world *w, int64_t now_us);

#endif
