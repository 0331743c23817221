// Where a brain wants to be: circling its target, on the way to it, or on an errand.
#ifndef BRAIN_TACTICS_H
#define BRAIN_TACTICS_H

#include "brain/brain.h"

// The target may be NULL in both. `lost_one` says that it had an enemy until this plan.
void tactics_plan(brain *b, const brain_senses *s, const lockon_actor *target, bool lost_one);

// Sets the move, unless its legs are following a path.
void tactics_move(brain *b, const brain_senses *s, const lockon_actor *target);

#endif
