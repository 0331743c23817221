// A seated player's side of a room: its view, what it has acknowledged, and its inputs.
#ifndef REPLICATION_RECIPIENT_H
#define REPLICATION_RECIPIENT_H

#include "connection/congestion.h"
#include "connection/input_queue.h"
#include "connection/rewind.h"
#include "event_queue.h"
#include "view.h"

// Snapshots, by number.
typedef struct delivery {
    int64_t first_sent, last_sent; // -1 before the first
    int64_t last_seen;
    uint32_t kept; // by the client, counted back from last_sent
    float loss;
    int64_t resend_until;   // until then, every snapshot repeats the unacknowledged events
    uint64_t charged_bytes; // session_sent_bytes, after the last
    // What the link has room for in the latest, before sealing: session_snapshot_bytes unless the
    // link is narrow. What must not wait may overdraw it.
    size_t allowance_bytes;
} delivery;

// A loadout's rows are so short that they need no history: one goes in full unless it is just what
// its baseline predicts.
typedef struct loadout_slot {
    int32_t row[LOADOUT_FIELDS];
    uint8_t still_for;    // as in a track
    uint8_t foreseen_for; // snapshots for which only its timers have run
} loadout_slot;

// What has been sent of the tables that no other player gets.
typedef struct own_history {
    sighting state;
    uint32_t loadout_count; // the most that it has had
    sighting loadout[MAX_LOADOUT];
    loadout_slot slots[MAX_LOADOUT];
    int32_t rows[SNAPSHOT_HISTORY][OWN_FIELDS]; // snapshot n is at n % SNAPSHOT_HISTORY
    int64_t applied[SNAPSHOT_HISTORY];          // and so is the last input that it included
} own_history;

typedef struct recipient {
    struct room_member *member;
    session *session;
    session_hub *hub;
    const snapshot_clock *clock;
    bool introduced;      // it has had the whole roster
    int32_t window_ticks; // granted to its latest attack
    player_view view;
    delivery delivery;
    rewind_window rewind;
    event_queue events;
    input_queue inputs;
    congestion congestion;
    own_history own;
} recipient;

typedef struct recipient_list {
    recipient **items;
    uint32_t count, capacity;
} recipient_list;

// It borrows all three. NULL without memory.
recipient *recipient_create(session *s, session_hub *hub, const snapshot_clock *clock,
                            lockon_id player_id);
void recipient_destroy(recipient *r);

void recipient_prefetch(const recipient *r); // what taking an input will touch
void recipient_prefetch_snapshot(const recipient *r, const shown_world *shown);

void recipient_receive(recipient *r, const input_message *message, int64_t now_us);

// Call it once a tick. With `holds_fire`, an attack is dropped. False before the first input.
bool recipient_take_input(recipient *r, lockon_tick tick, int32_t max_rewind_ticks, bool holds_fire,
                          command *out);

// Sets the allowance for the latest snapshot. False if its link has no room for that one. Otherwise
// call recipient_end_snapshot once it has been composed.
bool recipient_plan_snapshot(recipient *r);
void recipient_end_snapshot(recipient *r);

// Notes that it is sent the latest snapshot. Returns how many that is after its last, up to
// SNAPSHOT_HISTORY.
uint32_t recipient_begin_snapshot(recipient *r);

// Whether this snapshot repeats its unacknowledged events.
bool recipient_check_resending(recipient *r);

void recipient_close_without_memory(recipient *r);

#endif
