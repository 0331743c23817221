#include "weapons/fighter.h"

#include <assert.h>

#include "combat/aim.h"
#include "projectiles/homing.h"

void fighter_spawn(world *w, actor *a) {
    a->fighter = (fighter){.meter = actor_class(w, a)->defence.start_meter};
}

uint64_t fighter_hash(uint64_t hash, const world *w, const actor *a) {
    const fighter *f = &a->fighter;
    hash = hash_u64(hash, f->phase);
    if (f->phase != ATTACK_NONE) {
        hash = attack_hash(hash, actor_attack(w, a));
        hash = hash_u64(hash, f->phase_clock);
    }
    for (uint32_t number = f->volleys; number; number = ledger_entry(w, number)->next_volley)
        hash = attack_hash(hash, ledger_entry(w, number));
    if (f->carried) {
        hash = seeker_hash(hash, &f->rush.seeker);
        hash = hash_float(hash_vec3(hash, f->rush.heading), f->rush.travelled_m);
    }
    hash = hash_u64(hash, f->free_clock);
    hash = hash_u64(hash_u64(hash, f->counter_from_clock), f->counter_until_clock);
    hash = hash_float(hash, f->counter_scale);
    hash = hash_u64(hash_u64(hash, f->parry_until_clock), f->parry_ready_clock);
    hash = hash_u64(hash_u64(hash, f->hazard_clock), f->blocking);
    hash = hash_u64(hash_float(hash, f->meter), f->last_hitter_id);
    hash = hash_u64(hash_u64(hash, f->assailant.actor_id), f->assailant.player_id);
    hash = hash_u64(hash, f->assailant.clock);
    if (f->carried_damage != 0) hash = hash_float(hash, f->carried_damage);
    for (uint32_t slot = 0; slot < a->loadout_count; slot++) {
        const weapon_state *state = &f->weapons[slot];
        hash = hash_u64(hash_u64(hash, state->ready_clock), state->loaded_clock);
        hash = hash_u64(hash_u64(hash, state->magazine_spent), state->reserve_spent);
    }
    return hash;
}

slot_status ammo_status(const world *w, const actor *a, uint32_t weapon) {
    slot_status status = weapon_status(&w->settings.weapons[weapon],
                                       &a->fighter.weapons[loadout_slot(a, weapon)], w->clock);
    status.weapon = weapon;
    return status;
}

bool ammo_suffices(const world *w, const actor *a, uint32_t slot, measurement *why) {
    slot_status status = ammo_status(w, a, a->loadout[slot]);
    float cost = w->settings.weapons[status.weapon].meter_cost;
    if (!weapon_is_loaded(&status))
        *why = (measurement){MEASURE_AMMO, 0, 1};
    else if (a->fighter.meter < cost)
        *why = (measurement){MEASURE_METER, a->fighter.meter, cost};
    else
        return true;
    return false;
}

void ammo_reload(const world *w, actor *a, uint32_t slot) {
    weapon_reload(&w->settings.weapons[a->loadout[slot]], &a->fighter.weapons[slot], w->clock);
}

void ammo_set(const world *w, actor *a, int32_t rounds) {
    for (uint32_t slot = 0; slot < a->loadout_count; slot++) {
        const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
        weapon_state *state = &a->fighter.weapons[slot];
        if (weapon->magazine == AMMO_UNLIMITED) continue;
        state->loaded_clock = 0;
        state->magazine_spent = rounds_left(weapon->magazine, rounds);
        if (weapon->reserve != AMMO_UNLIMITED)
            state->reserve_spent =
                rounds_left(weapon->reserve, rounds_left(rounds, weapon->magazine));
        if (rounds == 0) ammo_reload(w, a, slot);
    }
}

// The rounds that it starts a life with, or 0 if they never run out.
static float full_supply(const weapon_settings *weapon) {
    if (weapon->magazine == AMMO_UNLIMITED) return 0;
    if (weapon->reload_ticks == NEVER_TICKS) return (float)weapon->magazine;
    return weapon->reserve == AMMO_UNLIMITED ? 0 : (float)weapon->magazine + (float)weapon->reserve;
}

float ammo_share_left(const world *w, const actor *a) {
    float least = 1;
    for (uint32_t slot = 0; slot < a->loadout_count; slot++) {
        const weapon_state *state = &a->fighter.weapons[slot];
        const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
        int32_t spent = state->magazine_spent;
        if (weapon->reload_ticks != NEVER_TICKS) spent += state->reserve_spent;
        if (full_supply(weapon) > 0)
            least = float_min(least, 1 - (float)spent / full_supply(weapon));
    }
    return least;
}

void ammo_add(const world *w, actor *a, int32_t rounds) {
    for (uint32_t slot = 0; slot < a->loadout_count; slot++) {
        const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
        weapon_state *state = &a->fighter.weapons[slot];
        if (full_supply(weapon) == 0) continue;
        if (weapon->reload_ticks == NEVER_TICKS) state->reserve_spent = 0; // it has no reserve
        int32_t spare = rounds_left(rounds, state->reserve_spent);
        state->reserve_spent = rounds_left(state->reserve_spent, rounds);
        state->magazine_spent = rounds_left(state->magazine_spent, spare);
        if (state->magazine_spent >= weapon->magazine) ammo_reload(w, a, slot);
    }
}

void ammo_spend(const world *w, actor *a, uint32_t slot) {
    const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
    assert(slot < a->loadout_count && a->fighter.meter >= weapon->meter_cost);
    a->fighter.meter -= weapon->meter_cost;
    weapon_spend(weapon, &a->fighter.weapons[slot], w->clock);
}

void guard_drop(const world *w, actor *a) {
    a->fighter.blocking = false;
    if (a->fighter.parry_until_clock > w->clock) a->fighter.parry_until_clock = w->clock;
}

void guard_update(const world *w, actor *a) {
    fighter *f = &a->fighter;
    if (f->phase != ATTACK_NONE || movement_is_dodging(&a->movement)) {
        guard_drop(w, a);
        return;
    }
    const defence_settings *defence = &actor_class(w, a)->defence;
    bool stunned = movement_is_stunned(&a->movement);
    bool wants_block = a->input.input.held & LOCKON_BUTTON_BLOCK && defence->block_arc_deg > 0;
    // Hitstun has dropped the block, so one that is still up is in blockstun, and may stay.
    f->blocking = wants_block && (!stunned || f->blocking);
    if (a->input.input.pressed & LOCKON_BUTTON_PARRY && !stunned &&
        w->clock >= f->parry_ready_clock) {
        f->parry_until_clock = w->clock + defence->parry_ticks;
        f->parry_ready_clock = f->parry_until_clock + defence->parry_cooldown_ticks;
    }
}

bool guard_blocks(const world *w, const actor *a, vec3 towards_hit) {
    return a->fighter.blocking &&
           arc_contains(a->pub.facing, actor_class(w, a)->defence.block_arc_deg, towards_hit);
}
