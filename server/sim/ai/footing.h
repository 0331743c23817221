// How an enemy that has no paths feels its way.
#ifndef SIM_FOOTING_H
#define SIM_FOOTING_H

#include "world/actor.h"

// Whether a step along `move` leads neither over a drop nor into a hazard.
bool footing_is_safe(const world *w, const actor *a, vec3 move);

// The open direction that is the least turn from `offset`, to the right for a `side` of 1 and to
// the left for -1. Zero if the way along `offset` is open, or none is.
vec3 footing_detour(const world *w, const actor *a, vec3 offset, float side);

#endif
