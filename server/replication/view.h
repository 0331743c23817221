// One player's place in the shown world, what it may be shown of it, and what it has been sent.
#ifndef REPLICATION_VIEW_H
#define REPLICATION_VIEW_H

#include "shown_world.h"

enum { MUTUAL_UNTESTED, MUTUAL_CLEAR, MUTUAL_BLOCKED };

// What one player has been sent of one slot, and may be shown of it. All zero is nothing.
typedef struct sighting {
    uint32_t sent;         // the snapshots that had its record or, while `removing`, its removal
    uint32_t blocker;      // see sight_test
    uint16_t shown_for;    // how many snapshots, this one included, it may be shown for
    uint8_t removing;      // snapshots until the client has forgotten it even without a removal
    bool was_shown : 1;    // in the snapshot before
    unsigned audience : 1; // whose version of it the player has been sent
    bool costly : 1;       // its exposure was, when last ruled out
    unsigned mutual : 2;   // what the other end's test of this snapshot found
    bool marked : 1;       // the player's actor has a mark on it
} sighting;

typedef struct player_view {
    lockon_id player_id;
    uint32_t team;
    int32_t actor_slot, target_slot; // or NO_SLOT
    uint16_t marked_count, marked_slots[MAX_MARKS];
    bool moved;  // its actor is new or has teleported, so all of its sight is tested at once
    vec3 camera; // from the eye, as it last reported
    sighting *seen[SHOWN_KINDS]; // by slot
    uint32_t capacity[SHOWN_KINDS];
} player_view;

void player_view_free(player_view *v);

// Catches up with a new snapshot. False without memory, and then it must not be used for that one.
bool view_follow(player_view *v, const shown_world *shown, const world *w);

void view_prefetch(const player_view *v, const shown_world *shown);

// Of what belongs to the actor in that slot. One that is gone, or NO_SLOT, is nobody's friend.
static inline audience view_audience(const player_view *v, const shown_actor *actors,
                                     int32_t slot) {
    if (slot == NO_SLOT) return ENEMIES;
    const shown_actor *it = &actors[slot];
    return !((it->player_id == v->player_id) |
             ((v->team != LOCKON_NO_TEAM) & (it->team == v->team)));
}

static inline bool view_shows(const player_view *v, shown_kind kind, int32_t slot) {
    return slot != NO_SLOT && v->seen[kind][slot].shown_for;
}

// In this snapshot or in the one before.
static inline bool view_showed(const player_view *v, shown_kind kind, int32_t slot) {
    return slot != NO_SLOT && (v->seen[kind][slot].was_shown || view_shows(v, kind, slot));
}

#endif
