// The path that a grenade will take, for its preview.
#ifndef PLAY_LOB_H
#define PLAY_LOB_H

#include "lockon/client.h"
#include "math/vec3.h"

typedef struct lob {
    vec3 from, velocity;
    float gravity_m_s2, tick_s, duration_s;
} lob;

// To the point `ground` under a lock's target, or along `aim` if that is NULL.
lob lob_plan(const lockon_weapon *grenade, float tick_s, vec3 from, vec3 aim, const vec3 *ground);

// The aim of the low throw that lands `offset` away, or that comes near within a lock's cone.
vec3 lob_aim(const lockon_weapon *grenade, vec3 offset);

vec3 lob_position(const lob *l, float time_s);

#endif
