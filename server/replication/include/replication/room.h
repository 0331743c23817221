// One arena as its clients are shown it. A room quantises each entity once a tick, decides who may
// see what, and sends every seated player its snapshot, events, roster and game messages.
//
//   room_receive gives SESSION_ADMIT  -> room_admit, or session_close with the reason
//   room_receive gives SESSION_JOIN   -> COMMAND_JOIN and room_seat; later ones, COMMAND_CHOOSE
//   each tick                         -> room_take_input, world_step, room_publish
//   now and then                      -> session_check
//   once session_is_closed            -> end the connection, room_leave and session_destroy
#ifndef REPLICATION_ROOM_H
#define REPLICATION_ROOM_H

#include <sys/queue.h>

#include "connection/session.h"
#include "sim/world.h"
#include "wire/map_package.h"

typedef struct room room;

// A session's place in a room. Its owner zeroes it, sets `session`, and keeps it in place until
// room_leave. The rest is the room's.
typedef struct room_member {
    session *session;
    room *room;                  // from its admission on
    struct recipient *recipient; // from its seating on
    LIST_ENTRY(room_member) link;
    lockon_id player_id;
    uint32_t chunks_served; // of the current map
} room_member;

typedef enum message_fate { MESSAGE_IS_RELAYED, MESSAGE_IS_KEPT, MESSAGE_IS_DROPPED } message_fate;

typedef struct room_plan {
    session_hub *hub;
    uint32_t arena; // from 1
    uint32_t player_capacity;
    uint32_t tick_rate;
    // Is shown each player's game message, unless it is NULL. It may call room_send_message.
    message_fate (*screen)(void *context, const game_message *message);
    void *context;
} room_plan;

// A room lasts across the matches of its arena. Memory follows what is in the world, so an empty
// one is small. NULL without memory.
room *room_create(const room_plan *plan);

// Members that are still in it are left without a room.
void room_destroy(room *r);

// Call it before the first admission, and whenever the settings or the map may have changed: if
// they have, every member gets a new welcome. The map's package is borrowed until
// the next call. False without memory, with nothing changed.
bool room_set_setup(room *r, const struct settings *settings, const map_package *package);

// Sends the welcome, and serves the map from then on. `player_id` is 0 for a spectator.
void room_admit(room *r, room_member *m, lockon_id player_id);

// Sends an admitted player snapshots from the next room_publish on, until it is closed or
// leaves. False without memory, or past player_capacity.
bool room_seat(room *r, room_member *m);

// Harmless if it is in no room.
void room_leave(room_member *m);

// As session_receive, also before the admission. Inputs, map requests and game messages are dealt
// with inside; SESSION_JOIN comes only from an admitted player, and SESSION_CAMERA from a
// spectator.
void room_receive(room_member *m, unsigned channel, const uint8_t *bytes, size_t size,
                  int64_t now_us, session_request *out);

// Only for speed: what room_receive will touch.
void room_prefetch_member(const room_member *m);

// A game message from the server, to a player, or else a team, or with neither to all.
void room_send_message(const room *r, byte_span bytes, lockon_id player_id, uint32_t team);

// This tick's input for a seated player. Call it once a tick, with the tick that is about to run.
// False until its first input has arrived.
bool room_take_input(room_member *m, lockon_tick tick, command *out);

typedef struct session_link {
    int32_t round_trip_us; // the recent least, from snapshot to acknowledgement; 0 until measured
    int32_t jitter_us;
    float loss;                   // the share of recent snapshots that it did not receive
    uint32_t limit_bytes_per_s;   // that it is held to, headers included; 0 unless it is narrow
    int64_t last_sent, last_seen; // snapshots by number: the last to go, and to be acknowledged
    int32_t window_ticks;         // granted to its latest attack
    lockon_tick active_tick;      // when its input last moved, turned or pressed anything
} session_link;

// Unless it is seated, it is zero but for the snapshots, which are -1 until there is one.
session_link room_read_link(const room_member *m);

// How many of its players are being sent less than everything, to fit their links.
uint32_t room_narrow_links(const room *r);

// Only for speed: call it just before its players' inputs are taken.
void room_prefetch(const room *r);

// Call it after every world_step while anybody is seated. A world with another match id starts the
// view afresh.
void room_publish(room *r, const world *w, int64_t now_us);

#endif
