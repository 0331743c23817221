// The enemies of the settings: their seats and their lives. ai/minds.h moves them.
#ifndef SIM_NPCS_H
#define SIM_NPCS_H

#include "world/state.h"

typedef struct npcs npcs;

// Seats to add for the enemies of these settings.
uint32_t npcs_seats_needed(const settings *s);

npcs *npcs_create(const settings *s); // free() destroys it
void npcs_copy(npcs *to, const npcs *from);
uint64_t npcs_hash(uint64_t hash, const npcs *n);

// If a round has begun in this tick, has every enemy begin a new life at its post.
void npcs_restart_stage(world *w);

// What the enemy in that seat is.
const npc_settings *npcs_kind(const world *w, const seat *s);

// Seats and spawns the enemies, from when the first person has come.
void npcs_stage(world *w);

// ---- Enemies that an order spawns. Each has one life, and is gone soon after it or with the
// round.

// How many more may be alive.
uint32_t npcs_room_to_spawn(const world *w);

// Its life takes the next id. It joins its owner's side, if it has one. Does nothing without room.
void npcs_spawn(world *w, const spawn_command *order);

bool npcs_is_spawned(const world *w, lockon_id actor_id); // and alive
void npcs_remove(world *w, lockon_id actor_id);           // does nothing to any other actor

// Whether two settings seat the same enemies.
bool npcs_same_roster(const settings *a, const settings *b);

#endif
