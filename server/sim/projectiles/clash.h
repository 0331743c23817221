// Projectiles that meet one another.
#ifndef SIM_CLASH_H
#define SIM_CLASH_H

#include "world/state.h"

typedef struct clashes clashes;

clashes *clashes_create(uint32_t projectile_capacity);
void clashes_destroy(clashes *c);

// Enters a projectile that can clash, once its course is traced.
void clashes_enter(world *w, uint32_t index);

// Fights out the clashes among those entered, earliest first, and ends the losers' courses.
void clashes_resolve(world *w);

#endif
