// What an actor has to fight with: magazines, reserves, cooldowns, its meter and its guard.
//
// A dodge is no part of the guard but of movement, since a client predicts it.
#ifndef SIM_FIGHTER_H
#define SIM_FIGHTER_H

#include "world/actor.h"

// For a new life, once its class and loadout are set.
void fighter_spawn(world *w, actor *a);

uint64_t fighter_hash(uint64_t hash, const world *w, const actor *a);

// Whether the magazine and the meter allow an attack now.
bool ammo_suffices(const world *w, const actor *a, uint32_t slot, measurement *why);

// Pays for an attack, starts the cooldown, and reloads a magazine that this empties.
void ammo_spend(const world *w, actor *a, uint32_t slot);

void ammo_reload(const world *w, actor *a, uint32_t slot);

// Gives each weapon that has a magazine this many rounds, there first and then in its reserve.
void ammo_set(const world *w, actor *a, int32_t rounds);

// The least share of its rounds that is left to any weapon that can run out, or 1.
float ammo_share_left(const world *w, const actor *a);

// Gives each such weapon up to this many back, to its reserve first.
void ammo_add(const world *w, actor *a, int32_t rounds);

slot_status ammo_status(const world *w, const actor *a, uint32_t weapon);

// Starts a parry, and raises or lowers the block, as this tick's input asks.
void guard_update(const world *w, actor *a);

void guard_drop(const world *w, actor *a);

// Whether the actor's block covers a hit from that direction.
bool guard_blocks(const world *w, const actor *a, vec3 towards_hit);

#endif
