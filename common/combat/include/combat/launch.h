// Where a shot starts, and which way it sets off.
#ifndef COMMON_COMBAT_LAUNCH_H
#define COMMON_COMBAT_LAUNCH_H

#include "combat/aim.h"

// For a shot along `direction`: the muzzle, or the eye if a wall is between the two.
vec3 weapon_muzzle(const weapon_settings *weapon, const map *m, vec3 eye, vec3 direction);

// The unit vector along which the weapon's `launch` rule sends a flight off from `from`.
vec3 launch_direction(const weapon_settings *weapon, vec3 from, vec3 aim, quarry target,
                      float tick_s);

typedef struct launch {
    vec3 position, velocity;
    int32_t life_ticks;
} launch;

// The projectile or grenade that has that place in a volley of `count`. `aim` is as assisted.
launch launch_shot(const weapon_settings *weapon, const map *m, vec3 eye, vec3 aim, quarry target,
                   int32_t ordinal, int32_t count, float tick_s);

#endif
