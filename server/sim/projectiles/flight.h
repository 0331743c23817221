// The projectile stage: steer them all, trace each course, fight out the clashes, then move.
#ifndef SIM_FLIGHT_H
#define SIM_FLIGHT_H

#include "world/state.h"

void projectiles_stage(world *w);

#endif
