// What the game draws: the own actor as predicted, and all else a little in the past.
#ifndef SDK_VIEW_H
#define SDK_VIEW_H

#include "attacks/shots.h"
#include "cadence.h"
#include "prediction.h"
#include "timeline.h"

typedef struct view {
    client_session *session;
    const newest *snapshot;
    prediction *prediction;
    const shots *shots;
    bool no_interpolation;

    timeline timeline;
    cadence cadence;      // of a player's snapshots
    uint32_t state_ticks; // from one of a spectator's states to the next

    bool current; // whether the lists are up to date
    lockon_actor *actors;
    lockon_projectile *projectiles;
    size_t actor_count, actor_capacity, projectile_count, projectile_capacity;
    lockon_object *objects;
    size_t object_count, object_capacity;
} view;

void view_free(view *v);

// Adds the newest snapshot to the timeline. False without memory.
bool view_take_snapshot(view *v);

// Adds a spectator's state, which must be later than the last, for the caller to fill. NULL without
// memory.
moment *view_add_state(view *v, lockon_tick tick, size_t actor_count, size_t projectile_count,
                       size_t object_count);

void view_advance(view *v, int64_t elapsed_us);

// Says that something which the lists are made from has changed.
static inline void view_outdate(view *v) {
    v->current = false;
}

// Brings the lists up to date, and returns `v`. Only a client that looks pays for them.
const view *view_lists(view *v);

// How long an actor of the lists has been in its action.
float view_action_time_s(const view *v, const lockon_actor *a);

// The claim of an attack that is aimed in this view.
lockon_claim view_claim(const view *v);

#endif
