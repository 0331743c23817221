// Where a new life starts.
#ifndef SIM_SPAWN_POINT_H
#define SIM_SPAWN_POINT_H

#include "world/actor.h"

// At or beside `post` or, if that is NULL, a spawn point of the actor's team that is away from its
// enemies. The place is clear of walls and of the living. Only where the level has no such place
// left does it share one with another body.
map_spawn spawn_point_for(world *w, const actor *a, const vec3 *post);

#endif
