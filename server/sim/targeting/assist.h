// How a lock helps its owner to face and to hit.
#ifndef SIM_ASSIST_H
#define SIM_ASSIST_H

#include "world/actor.h"

// Turns each driven actor to its aim, or towards the target of its hard lock.
void facing_stage(world *w);

// aim_assist, by the actor's profile and preferences. A posed actor gets no assist. `target_point`
// is the lock's socket, where the attack is to find it.
vec3 assist_attack_direction(const world *w, const actor *a, vec3 direction, vec3 target_point);

#endif
