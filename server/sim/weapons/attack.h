// An attack, from its acceptance to the end of its recovery.
#ifndef SIM_ATTACK_H
#define SIM_ATTACK_H

#include "world/actor.h"

// Guards, reloads and attacks.
void attacks_stage(world *w);

// `ok`, or the `busy` or `noAmmo` that an attack with the weapon in that slot would get now.
lockon_verdict attack_readiness(const world *w, const actor *a, uint32_t slot, measurement *why);

// Drops what the actor's attack has not yet launched, and its recovery. What it cost stays spent.
void attack_cancel(world *w, actor *a);

// Ends its attacks. Call when an actor dies, and before its slot is emptied or reused.
void fighter_retire(world *w, actor *a);

#endif
