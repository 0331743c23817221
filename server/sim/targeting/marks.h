// Multi-lock: the marks that a weapon gathers while it is in hand, and their recent history.
//
// An actor's marks are a log in the order of marking. One that has ended stays there for as long as
// a claim can reach back to it, unless its weapon has since been fired or put away.
#ifndef SIM_MARKS_H
#define SIM_MARKS_H

#include "world/actor.h"

#define MARK_NOT_YET INT64_MAX

typedef struct mark {
    lockon_id target_id;
    uint32_t socket; // as it was marked
    int32_t held_ticks, occluded_ticks, smoke_ticks;
    float progress;
    lockon_tick began_tick, locked_tick, ended_tick; // the last two may be MARK_NOT_YET
} mark;

struct mark_logs *marks_create(const world *w); // after the history; free() destroys it
void marks_copy(world *to, const world *from);
uint64_t marks_hash(uint64_t hash, const world *w, const actor *a);

// What is wrong with the actor's marks, or NULL.
const char *marks_fault(const world *w, const actor *a);

// The actor's log, which has a->marker.logged entries.
mark *marks_of(const world *w, const actor *a);

static inline bool mark_is_held(const mark *m) {
    return m->ended_tick == MARK_NOT_YET;
}

// Whether it was there once that tick had run.
static inline bool mark_stood_at(const mark *m, lockon_tick tick) {
    return m->began_tick <= tick && tick < m->ended_tick;
}

// The actor's markSeq once `tick` had run, provided that a mark of its log stood then.
uint32_t marks_seq_at(const world *w, const actor *a, lockon_tick tick);

// Whether marks_take_turn has anything to do.
static inline bool marks_concern(const world *w, const actor *a) {
    return a->marker.active ||
           (a->pub.weapon != NO_WEAPON && w->settings.weapons[a->pub.weapon].multi_lock.enabled);
}

// A living actor's turn in the lock stage: ends, completes and begins marks, in that order.
void marks_take_turn(world *w, actor *a);

// Ends the marks whose owner or target is no more. It needs no time to pass.
void marks_end_void(world *w, actor *a);

// Ends them all, and no claim can reach them from then on.
void marks_drop(world *w, actor *a, lockon_break_reason reason);

// Adds the actor's marks to the warnings of their targets.
void marks_warn(const world *w, const actor *a);

#endif
