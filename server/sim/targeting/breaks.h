// Why a lock ends.
#ifndef SIM_BREAKS_H
#define SIM_BREAKS_H

#include "targeting/sight.h"

typedef struct lock_break {
    lockon_break_reason reason; // LOCKON_BREAK_NONE while the lock holds
    measurement failed;
} lock_break;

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
