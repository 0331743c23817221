// The points of a body that a lock can hold: its centre, and its class's weak points.
#ifndef SIM_SOCKETS_H
#define SIM_SOCKETS_H

#include "world/actor.h"

// Whether it is a weak point, and unbroken.
bool socket_is_intact(const world *w, const actor *a, uint32_t socket);

// Where a socket is, on a body centred at `centre`. 0, or one that it does not have, is the centre.
vec3 socket_position(const world *w, const actor *a, uint32_t socket, vec3 centre);

// The unbroken weak point that the line of a shot passes through first, as a socket, or 0.
uint32_t socket_along(const world *w, const actor *a, vec3 centre, vec3 from, vec3 direction,
                      float radius);

// 1 for all but an intact weak point.
float socket_damage_scale(const world *w, const actor *victim, uint32_t socket);

// Wears a weak point down by the damage that got through to it, and may break it.
void socket_wear(const world *w, actor *victim, uint32_t socket, float amount);

#endif
