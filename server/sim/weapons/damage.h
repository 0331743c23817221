// The one function that turns hits into damage, and the deaths that follow.
#ifndef SIM_DAMAGE_H
#define SIM_DAMAGE_H

#include "world/ledger.h"

// Kills those who have fallen out of the map.
void falls_stage(world *w);

// Applies this tick's hits, then those of effects, and then the hazards.
void damage_stage(world *w);

// Hurts or heals at once, with no weapon. `by` gets the credit, and may be all zero.
void damage_by_order(world *w, lockon_id victim_id, float amount, source by);

// Whether it is alive, and an enemy would get the kill if it died now.
bool actor_is_under_fire(const world *w, const actor *a);

// Ends its attacks and sends `died`. The killer may be long gone. With a killer of all zero, the
// kill goes to whoever has the victim under fire. Does nothing to the dead.
void actor_kill(world *w, actor *victim, assailant killer, uint32_t weapon);

#endif
