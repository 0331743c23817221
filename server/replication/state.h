// What the parts of a room share. A snapshot goes through them in this order:
//
//   room.c        quantises the world into rows, once for everybody
//   visibility.c  decides what each viewer may be shown
//   news.c        hands each viewer the events that it may know of
//   compose.c     picks the records that fit, and sends the snapshot
#ifndef SESSION_STATE_H
#define SESSION_STATE_H

#include "base/prefetch.h"
#include "connection.h"
#include "connection/input_queue.h"
#include "connection/rewind.h"
#include "entities.h"
#include "event_queue.h"
#include "replication/room.h"
#include "sight/vantage.h"
#include "sim/veil.h"

enum { MUTUAL_UNTESTED, MUTUAL_CLEAR, MUTUAL_BLOCKED };

// What one viewer has been sent of one slot, and may be shown of it. All zero is nothing.
typedef struct sighting {
    uint32_t sent;         // the snapshots that had its record or, while `removing`, its removal
    uint32_t blocker;      // see sight_test
    uint16_t shown_for;    // how many snapshots, this one included, it may be shown for
    uint8_t removing;      // snapshots until the client has forgotten it even without a removal
    bool was_shown : 1;    // in the snapshot before
    unsigned audience : 1; // whose version of it the viewer has been sent
    bool costly : 1;       // its exposure was, when last ruled out
    unsigned mutual : 2;   // what the other end's test of this snapshot found
} sighting;

// A loadout's rows are so short that they always go in full, and so need no history.
typedef struct loadout_slot {
    slot_status status;
    uint32_t still_for; // as in a track
} loadout_slot;

// A seated player.
typedef struct viewer {
    session *session;
    room *room;
    lockon_id player_id;
    uint32_t team;
    int32_t actor_slot, target_slot; // or NO_SLOT
    bool introduced;                 // it has had the whole roster
    bool moved; // its actor is new or has teleported, so all of its sight is tested at once

    // Snapshots, by number.
    int64_t first_sent, last_sent; // -1 before the first
    int64_t last_seen;
    uint32_t kept; // by the client, counted back from last_sent
    float loss;
    int64_t resend_until; // until then, every snapshot repeats the unacknowledged events

    rewind_window rewind;
    int32_t window_ticks;
    event_queue events;

    sighting *actors, *projectiles; // by slot
    uint32_t actor_capacity, projectile_capacity;
    sighting own;
    uint32_t loadout_count; // the most that it has had
    sighting loadout[MAX_LOADOUT];
    loadout_slot slots[MAX_LOADOUT];
    input_queue inputs;
    int32_t own_rows[SNAPSHOT_HISTORY][OWN_FIELDS]; // snapshot n is at n % SNAPSHOT_HISTORY
} viewer;

// An actor's slot in this snapshot.
typedef struct shown_actor {
    const lockon_actor *actor; // NULL once it has left the world
    viewer *viewer;            // who plays it, if anybody
    lockon_id player_id;
    uint32_t team, teleports;
    bool cloaked;
    bool moved; // it is new, has teleported or has uncloaked
    bool vantage_ready;
    bool culled; // its viewer's sight has been decided
} shown_actor;

// A projectile's slot in this snapshot.
typedef struct shown_projectile {
    bool flying, launched; // it is in the world; it is new there
    int32_t owner_slot, target_slot;
    bool has_target;
    vec3 position, velocity;
} shown_projectile;

// What a welcome tells, and what the room needs of the settings.
typedef struct setup {
    const map *map;
    const map_package *package;
    map_offer offer; // a copy, to compare with once the package has gone
    uint8_t *summary;
    size_t summary_size;
    int32_t max_rewind_ticks;
    uint32_t opaque; // the MAP_ kinds that hide an enemy
} setup;

// The players and the match as they were last sent.
typedef struct roster {
    lockon_player *players;
    size_t player_count, player_capacity;
    match_message match;
} roster;

// An event that waits for the next snapshot.
typedef struct news_item {
    packed_event packed[AUDIENCE_COUNT]; // that for enemies only if it is altered
    veiling veil;
    lockon_event_type type;
    lockon_id player_id, actor_id, other_id, projectile_id;
    int32_t actor_slot, other_slot, projectile_slot;
    int32_t next_victim; // of a projectile's end or damage: the next damage in its chain, or -1
} news_item;

// A record that could go into a snapshot.
typedef struct candidate {
    stored_record record;
    uint16_t slot;
    uint8_t priority;
} candidate;

// What holds for every sight test of one snapshot.
typedef struct culling {
    const settings *rules;
    bool enabled;
    uint16_t actor_shown_for; // after a test that passes: until the next, and the linger
    uint32_t phase;           // which tests are due
} culling;

struct room {
    room_plan plan;
    uint32_t snapshot_ticks;
    uint32_t sight_period, far_period; // in snapshots
    setup setup;
    roster roster;
    session *sessions; // all that are admitted
    viewer **viewers;
    uint32_t viewer_count;

    char match_id[LOCKON_NAME_BYTES];
    int64_t number; // of the latest snapshot; -1 before the first
    int64_t sent_us;
    entity_table actor_table, projectile_table;
    shown_actor *actors;
    vantage *vantages; // likewise by slot
    shown_projectile *projectiles;
    uint32_t actor_capacity, vantage_capacity, projectile_capacity;
    culling culling;
    record_store store;
    news_item *news;
    size_t news_count, news_capacity;
    bool reserve_is_low; // see backlog.h
    candidate *candidates;
    size_t candidate_capacity;
};

// Of what belongs to the actor in that slot. One that is gone, or NO_SLOT, is nobody's friend.
static inline audience viewer_audience(const viewer *v, int32_t slot) {
    if (slot == NO_SLOT) return ENEMIES;
    const shown_actor *it = &v->room->actors[slot];
    return !((it->player_id == v->player_id) |
             ((v->team != LOCKON_NO_TEAM) & (it->team == v->team)));
}

// ---- room.c
void room_remove(room *r, session *s);
void room_relay(room *r, const viewer *from, game_message message);

// ---- setup.c
void setup_send_welcome(const room *r, session *s);
bool setup_send_chunk(const setup *st, session *s, int64_t index); // false if it is not due one

// ---- roster.c. Sends what has changed, and everything to a newcomer.
void roster_publish(room *r, const world *w, lockon_tick tick);

// ---- viewer.c
viewer *viewer_create(room *r, session *s);
void viewer_destroy(viewer *v);
bool viewer_fit_tables(viewer *v);          // false without memory
void viewer_prefetch(const viewer *v);      // what taking an input will touch
void viewer_prefetch_view(const viewer *v); // what a snapshot will touch
void viewer_receive(viewer *v, const input_message *message, int64_t now_us);
bool viewer_check_resending(viewer *v); // whether this snapshot repeats unacknowledged events
size_t viewer_snapshot_bytes(const viewer *v); // the most, before sealing

// ---- visibility.c. Sets shown_for in a viewer's sightings of actors and projectiles.
void visibility_begin(room *r, const settings *rules);
void visibility_cull(viewer *v);

// ---- news.c
bool news_collect(room *r, const world *w); // false without memory
void news_resolve(room *r);                 // once the snapshot's entities have their slots
void news_deliver(viewer *v);
void news_clear(room *r);

// ---- compose.c
void compose_snapshot(viewer *v, const world *w);

#endif
