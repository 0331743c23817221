#include "combat/ammo.h"

static int32_t rounds_spent(int32_t full, int32_t left) {
    return left >= 0 && left < full ? full - left : 0;
}

weapon_state weapon_state_from(const weapon_settings *weapon, const slot_status *status,
                               lockon_tick clock) {
    return (weapon_state){
        .ready_clock = clock + status->cooldown_ticks,
        .loaded_clock = clock + status->reload_ticks,
        .magazine_spent = rounds_spent(weapon->magazine, status->magazine),
        .reserve_spent = rounds_spent(weapon->reserve, status->reserve),
    };
}

void weapon_reload(const weapon_settings *weapon, weapon_state *state, lockon_tick clock) {
    if (weapon->reload_ticks == NEVER_TICKS || clock < state->loaded_clock) return;
    int32_t rounds = state->magazine_spent;
    if (weapon->reserve != AMMO_UNLIMITED) {
        int32_t reserve = rounds_left(weapon->reserve, state->reserve_spent);
        if (rounds > reserve) rounds = reserve;
        state->reserve_spent += rounds;
    }
    if (!rounds) return;
    state->magazine_spent -= rounds;
    state->loaded_clock = clock + weapon->reload_ticks;
}

void weapon_spend(const weapon_settings *weapon, weapon_state *state, lockon_tick clock) {
    state->ready_clock = clock + weapon->cooldown_ticks;
    if (weapon->magazine == AMMO_UNLIMITED) return;
    if (++state->magazine_spent >= weapon->magazine) weapon_reload(weapon, state, clock);
}
