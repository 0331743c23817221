// The actions of the instant weapons: rays, swings and the blow after a teleport.
#ifndef SIM_STRIKE_H
#define SIM_STRIKE_H

#include "weapons/fighter.h"

outcome strike_ray(world *w, actor *a);
outcome strike_melee(world *w, actor *a);
outcome strike_by_teleport(world *w, actor *a);

// Swings about `facing`. With `rewind`, at the bodies as the attacker saw them.
outcome strike_swing(world *w, actor *a, vec3 facing, bool rewind);

// Whether a swing about `facing` would reach `other` now.
bool strike_reaches(const world *w, const actor *a, vec3 facing, const actor *other);

#endif
