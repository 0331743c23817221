// Where a weapon's shots start.
#ifndef SIM_MUZZLE_H
#define SIM_MUZZLE_H

#include "map/map.h"
#include "sim/weapon.h"

// For a shot along `direction`: the muzzle, or the eye if a wall is between the two.
vec3 weapon_muzzle(const weapon_settings *weapon, const map *m, vec3 eye, vec3 direction);

#endif
