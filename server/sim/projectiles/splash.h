// The bursts of shells, each of which can hit every actor. Those that a tick has no room for wait,
// oldest first, where they ended, and keep their places in the projectile pool until they go off.
#ifndef SIM_SPLASH_H
#define SIM_SPLASH_H

#include "projectiles/pool.h"

typedef struct bursts bursts;

bursts *bursts_create(uint32_t projectile_capacity); // free() destroys it
void bursts_copy(bursts *to, const bursts *from);
uint64_t bursts_hash(uint64_t hash, const world *w);

// Takes over a projectile at the end of its course, and ends it when it bursts. The caller drops
// it from the pool.
void burst_begin(world *w, const projectile *p, const course *c, lockon_end_cause cause);

// Sets off as many of those that wait as this tick has room for.
void bursts_resume(world *w);

// Ends those that wait, with no harm done.
void bursts_clear(world *w);

// The attack that the waiting burst of that index holds, or 0 past the last.
uint32_t burst_attack(const world *w, uint32_t index);

#endif
