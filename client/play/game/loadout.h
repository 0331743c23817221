// The own weapons, as the controls see them. An ability, such as flares, is used at a press and
// never taken in hand, since a player needs it in a hurry and its weapon back at once.
#ifndef PLAY_LOADOUT_H
#define PLAY_LOADOUT_H

#include "controls.h"

// All zero has the first slot in hand.
typedef struct loadout {
    uint32_t count, abilities; // of slots, and a bit for each that is one
    uint32_t in_hand;
    uint32_t wanted; // the slot of an ability that waits to be used, while `wanted_s` lasts
    float wanted_s;
} loadout;

uint32_t loadout_ability_count(const loadout *l);

// The ability's place among the others, from 1. 0 for a weapon.
uint32_t loadout_ability_number(const loadout *l, uint32_t slot);

// Takes a weapon in hand, or asks for an ability. That waits a moment for an attack to finish.
void loadout_choose(loadout *l, const intent *in, float elapsed_s);

#endif
