// Answering a missile or a blow, by a dodge, a parry or a block.
#ifndef BRAIN_GUARD_H
#define BRAIN_GUARD_H

#include "brain/brain.h"

// It watches for the blows of its target, which may be NULL, and for anybody's missiles.
void guard_react(brain *b, const brain_senses *s, const lockon_actor *target);

#endif
