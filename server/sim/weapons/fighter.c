// Magazines, reserves, cooldowns and the cost in meter. Rounds move when a reload starts, and the
// weapon is then out of use until it ends, in hand or not.
#include "weapons/attack.h"

uint32_t loadout_slot(const actor *a, uint32_t weapon) {
    uint32_t slot = 0;
    while (slot + 1 < a->loadout_count && a->loadout[slot] != weapon) slot++;
    return slot;
}

static int32_t rounds_left(int32_t full, int32_t spent) {
    if (full == AMMO_UNLIMITED) return AMMO_UNLIMITED;
    return full > spent ? full - spent : 0;
}

static int32_t ticks_until(const world *w, lockon_tick clock) {
    return clock > w->clock ? (int32_t)(clock - w->clock) : 0;
}

slot_status ammo_status(const world *w, const actor *a, uint32_t weapon) {
    const weapon_settings *tuning = &w->settings.weapons[weapon];
    const weapon_state *state = &a->fighter.weapons[loadout_slot(a, weapon)];
    bool never_refilled = tuning->magazine != AMMO_UNLIMITED && tuning->reload_ticks == NEVER_TICKS;
    return (slot_status){
        .weapon = weapon,
        .cooldown_ticks = ticks_until(w, state->ready_clock),
        .reload_ticks = ticks_until(w, state->loaded_clock),
        .magazine = rounds_left(tuning->magazine, state->magazine_spent),
        .reserve = never_refilled ? 0 : rounds_left(tuning->reserve, state->reserve_spent),
    };
}

bool ammo_suffices(const world *w, const actor *a, uint32_t slot, measurement *why) {
    slot_status status = ammo_status(w, a, a->loadout[slot]);
    float cost = w->settings.weapons[status.weapon].meter_cost;
    if (status.reload_ticks > 0 || status.magazine == 0)
        *why = (measurement){MEASURE_AMMO, 0, 1};
    else if (a->fighter.meter < cost)
        *why = (measurement){MEASURE_METER, a->fighter.meter, cost};
    else
        return true;
    return false;
}

void ammo_reload(const world *w, actor *a, uint32_t slot) {
    const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
    weapon_state *state = &a->fighter.weapons[slot];
    if (weapon->reload_ticks == NEVER_TICKS || w->clock < state->loaded_clock) return;
    int32_t rounds = state->magazine_spent;
    if (weapon->reserve != AMMO_UNLIMITED) {
        int32_t reserve = rounds_left(weapon->reserve, state->reserve_spent);
        if (rounds > reserve) rounds = reserve;
        state->reserve_spent += rounds;
    }
    if (!rounds) return;
    state->magazine_spent -= rounds;
    state->loaded_clock = w->clock + weapon->reload_ticks;
}

void ammo_spend(const world *w, actor *a, uint32_t slot) {
    const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
    weapon_state *state = &a->fighter.weapons[slot];
    state->ready_clock = w->clock + weapon->cooldown_ticks;
    a->fighter.meter -= weapon->meter_cost;
    if (weapon->magazine == AMMO_UNLIMITED) return;
    if (++state->magazine_spent >= weapon->magazine) ammo_reload(w, a, slot);
}
