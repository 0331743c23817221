#include "sim/muzzle.h"

#include "math/trig.h"

vec3 weapon_muzzle(const weapon_settings *weapon, const map *m, vec3 eye, vec3 direction) {
    vec3 offset = weapon->muzzle_m;
    if (vec3_length_squared(offset) == 0) return eye;
    vec3 right = vec3_right_of(direction), muzzle = vec3_add_scaled(eye, direction, offset.x);
    muzzle = vec3_add_scaled(muzzle, vec3_cross(right, direction), offset.y);
    muzzle = vec3_add_scaled(muzzle, right, offset.z);
    return map_blocked(m, eye, muzzle, MAP_SOLID) ? eye : muzzle;
}
