// Who gets a pickup, and what it gives.
#ifndef SIM_PICKUPS_H
#define SIM_PICKUPS_H

#include "objects/objects.h"
#include "world/actor.h"

// Hands each pickup to the nearest actor within its radius that can use it.
void pickups_stage(world *w);

#endif
