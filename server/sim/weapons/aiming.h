// Where an attack starts, whom it is for and which way it sets off.
#ifndef SIM_AIMING_H
#define SIM_AIMING_H

#include "world/ledger.h"

// The actor's facing, which is level; or its aim, if that is straight up or down.
vec3 swing_facing(const actor *a);

// Where the attacker saw the centre of `other`. Its view runs on through the startup, as far
// behind as it was. False, with `position` untouched, if `other` had not spawned by then.
bool attack_seen_position(const world *w, const attack *at, const actor *other, vec3 *position);

// `direction`, as the lock assists it towards the claimed target: with `rewind`, as that was seen.
vec3 attack_direction(const world *w, const actor *a, const attack *at, vec3 direction,
                      bool rewind);

// The target, if any, for something that the attack launches now, and the socket on it.
seeker attack_select_target(const world *w, const actor *a, attack *at);

// What the attack goes for on `other`, whose centre it takes to be there.
uint32_t attack_socket(const world *w, const actor *a, const attack *at, const actor *other,
                       vec3 centre);

// What a seeker of the attack goes for as it sets off.
quarry attack_quarry(const world *w, const attack *at, const seeker *s);

#endif
