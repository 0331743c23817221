// A weapon's cooldown, magazine and reserve. Rounds move when a reload starts, and the weapon is
// then out of use until it ends, in hand or not.
#ifndef COMMON_COMBAT_AMMO_H
#define COMMON_COMBAT_AMMO_H

#include "combat/weapon.h"

// One weapon of a loadout. All zero is ready and full.
typedef struct weapon_state {
    lockon_tick ready_clock, loaded_clock;
    int32_t magazine_spent, reserve_spent;
} weapon_state;

static inline int32_t rounds_left(int32_t full, int32_t spent) {
    if (full == AMMO_UNLIMITED) return AMMO_UNLIMITED;
    return full > spent ? full - spent : 0;
}

static inline int32_t weapon_ticks_until(lockon_tick then, lockon_tick clock) {
    return then > clock ? (int32_t)(then - clock) : 0;
}

// All but the weapon's number, as the tick of `clock` finds it.
static inline slot_status weapon_status(const weapon_settings *weapon, const weapon_state *state,
                                        lockon_tick clock) {
    bool never_refilled = weapon->magazine != AMMO_UNLIMITED && weapon->reload_ticks == NEVER_TICKS;
    return (slot_status){
        .cooldown_ticks = weapon_ticks_until(state->ready_clock, clock),
        .reload_ticks = weapon_ticks_until(state->loaded_clock, clock),
        .magazine = rounds_left(weapon->magazine, state->magazine_spent),
        .reserve = never_refilled ? 0 : rounds_left(weapon->reserve, state->reserve_spent),
    };
}

// A state that has this status. Any status is safe.
weapon_state weapon_state_from(const weapon_settings *weapon, const slot_status *status,
                               lockon_tick clock);

static inline bool weapon_is_loaded(const slot_status *status) {
    return status->reload_ticks <= 0 && status->magazine != 0;
}

// Takes a round, starts the cooldown, and reloads a magazine that this empties.
void weapon_spend(const weapon_settings *weapon, weapon_state *state, lockon_tick clock);

void weapon_reload(const weapon_settings *weapon, weapon_state *state, lockon_tick clock);

#endif
