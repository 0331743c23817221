// How decoys draw projectiles off their owners. homing.h then steers at them.
#ifndef SIM_DECOYS_H
#define SIM_DECOYS_H

#include "world/state.h"

// Diverts those that have come within a decoy's radius and lose their draw. Call before they steer.
void decoys_divert(world *w);

#endif
