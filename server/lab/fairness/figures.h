// What follows from a weapon's keys, worked out once so that every verb gives the same figure.
#ifndef LAB_FIGURES_H
#define LAB_FIGURES_H

#include "sim/weapon.h"

// False for an ability, which only does something to its owner.
bool figure_attacks(const weapon_settings *weapon);

// How many projectiles or blows one attack aims at a lone target.
int32_t figure_shots(const weapon_settings *weapon);

// The same with targets enough for all of its marks.
int32_t figure_most_shots(const weapon_settings *weapon);

// From the first of so many marks to the last. 0 without multi-lock.
int32_t figure_marking_ticks(const weapon_settings *weapon, int32_t marks);

// How far it gets, allowing for a slow start.
float figure_reach_m(const weapon_settings *weapon, uint32_t tick_rate);

// Of the tightest circles that it can fly. `speedUp` and `slowdown` make the first the smaller.
typedef struct turning_radii {
    float first_m; // as it begins to steer
    float full_m;  // at its top speed
} turning_radii;

turning_radii figure_turning_radii(const weapon_settings *weapon);

#endif
