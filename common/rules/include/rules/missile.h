// The missile warning, which a client and an embedded simulation work out alike.
#ifndef COMMON_MISSILE_H
#define COMMON_MISSILE_H

#include "lockon/types.h"

// How a projectile stands to the actor that it is aimed at.
lockon_missile missile_towards(const lockon_projectile *p, const lockon_actor *target);

// From the soonest impact.
void missiles_sort(lockon_missile *missiles, size_t count);

#endif
