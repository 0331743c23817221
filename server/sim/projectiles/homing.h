// Whom a flight follows in the world, and for how long. combat/seeker.h does the following.
#ifndef SIM_HOMING_H
#define SIM_HOMING_H

#include "world/ledger.h"

// A seeker for a target, which may be 0.
seeker seeker_start(const world *w, lockon_id target_id, uint32_t socket);

// It follows the decoy from now on, and never its target again.
void seeker_divert(seeker *s, lockon_id decoy_id);

uint64_t seeker_hash(uint64_t hash, const seeker *s);

// Freezes the position of the attack's snapshot target, if the time for that has come.
void homing_take_snapshot(const world *w, attack *at);

// Whether the lock that the attack claimed has stood ever since.
bool homing_lock_holds(const world *w, const attack *at);

// Whether the seeker may go on following its target, which is NULL if it has left the world.
bool homing_keeps_target(const world *w, const attack *at, const seeker *s, const actor *target);

// Why a flight that ends at that point has missed; MEASURE_NONE if it never steered at anybody.
measurement homing_measure_miss(const world *w, const attack *at, const seeker *s, vec3 end);

// Sets a lane's speed and its order for this tick, and ages the seeker by the tick.
void homing_order(const world *w, attack *at, seeker *s, flight_block *flights, order_block *orders,
                  uint32_t lane);

#endif
