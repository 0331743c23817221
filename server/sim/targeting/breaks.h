// Why a lock ends.
#ifndef SIM_BREAKS_H
#define SIM_BREAKS_H

#include "targeting/sight.h"

typedef struct lock_break {
    lockon_break_reason reason; // LOCKON_BREAK_NONE while the lock holds
    measurement failed;
} lock_break;

// Those that end a lock or a mark on this target before all others: either party is no more.
lock_break break_by_target(const world *w, const actor *a, lockon_id target_id);

// By the break range, and by `edges` unless that is NULL.
lock_break break_by_place(const view *v, const cone_edges *edges, const actor *target,
                          uint32_t socket);

// Counts a tick with these MAP_ kinds in the way, and holds the counts against the graces.
lock_break break_by_sight(const view *v, uint32_t blockers, int32_t *occluded_ticks,
                          int32_t *smoke_ticks);

// The reasons that need no time to pass, up to rulesChanged. `a` must have a lock.
lock_break break_by_state(const world *w, const actor *a);

// The rest, in order. It also moves the lock's socket and counts this tick's sight.
lock_break break_by_play(const view *v, actor *a);

// Whether the lock of `a` would still hold by the range, cone and sight of another profile.
bool lock_suits(const world *w, const actor *a, const targeting_profile *profile);

bool may_hard_lock(const world *w, const actor *a);

// Whether the profile wants a soft lock now, given the button and the attack that is running.
bool wants_soft_lock(const actor *a, const targeting_profile *profile);

#endif
