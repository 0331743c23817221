// Harm to the barriers that have health. One that breaks stands until the end of the tick, so that
// the order of attacks within a tick does not matter. Healing does nothing to a barrier.
#ifndef SIM_BARRIERS_H
#define SIM_BARRIERS_H

#include "objects/objects.h"

// `id` may be 0, as a map_hit gives it for a wall.
void barrier_strike(world *w, lockon_id id, float amount, source by);

// Walks the barriers that can be broken, from a cursor of 0. NULL after the last.
const object *barriers_next_breakable(const world *w, uint32_t *cursor);

// Finds a near point of the barrier that is within reach and has nothing in front of it.
bool barrier_find_opening(const world *w, const object *o, vec3 from, float reach_m, vec3 *point);

#endif
