// A new life, and where it starts.
#ifndef SIM_SPAWN_H
#define SIM_SPAWN_H

#include "world/actor.h"

// Starts a new life for the seat, with its feet at `feet`, or at a spawn point if that is NULL.
// The match respawns players; when an NPC comes back is for npcs_stage to say.
actor *seat_spawn(world *w, uint32_t slot, const vec3 *feet);

// Gives a living actor the class, loadout and ammunition that the command has, for this life.
void actor_refit(world *w, actor *a, const set_command *set);

// For one who spawned in this tick, just before a round put its barriers up.
void spawn_clear_of_barriers(world *w, actor *a);

#endif
