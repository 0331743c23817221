// Lunges and charges: the attacker's own body is the flight, under the same guidance.
#ifndef SIM_RUSH_H
#define SIM_RUSH_H

#include "weapons/fighter.h"

// The action of a weapon that rushes: one tick of its way.
outcome rush_advance(world *w, actor *a);

#endif
