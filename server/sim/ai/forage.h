// Which pickup a filler or an enemy goes for. Its brain is given that as a goal.
#ifndef SIM_FORAGE_H
#define SIM_FORAGE_H

#include "brain/brain.h"
#include "world/actor.h"

// All zero for a new life.
typedef struct forage {
    lockon_id pickup_id;     // that it is going for, or 0
    lockon_id shunned_id;    // the last that it could not get
    lockon_tick until_clock; // when it gives up, or with no pickup when it may look again
} forage;

// Call it before each plan. Under `orders`, it turns aside only for what it badly needs.
void forage_choose(forage *f, const world *w, const actor *a, const brain *b, bool orders);

// False, leaving `goal` as it was, unless it is going for one.
bool forage_goal(const forage *f, const world *w, brain_goal *goal);

uint64_t forage_hash(uint64_t hash, const forage *f);

#endif
