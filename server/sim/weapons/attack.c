#include "weapons/attack.h"

#include <assert.h>

#include "objects/objects.h"
#include "projectiles/homing.h"
#include "projectiles/pool.h"
#include "sim/armoury.h"
#include "targeting/claim.h"
#include "targeting/marks.h"
#include "weapons/aiming.h"
#include "weapons/fighter.h"
#include "weapons/rush.h"
#include "weapons/strike.h"
#include "weapons/volley.h"
#include "world/effects.h"
#include "world/hits.h"
#include "world/output.h"

// Its `onUse` is all that an ability does.
static outcome do_nothing(world *w, actor *a) {
    (void)w, (void)a;
    return OUTCOME_DONE;
}

// What each kind of weapon does in a tick, once its startup is over. rules/combat.h has what the
// rest of the code may ask of a kind.
// clang-format off
static outcome (*const actions[])(world *w, actor *a) = {
    [WEAPON_PROJECTILE] = volley_fire,
    [WEAPON_HITSCAN] = strike_ray,
    [WEAPON_MELEE] = strike_melee,
    [WEAPON_LUNGE] = rush_advance,
    [WEAPON_CHARGE] = rush_advance,
    [WEAPON_TELEPORT] = strike_by_teleport,
    [WEAPON_GRENADE] = volley_fire,
    [WEAPON_ABILITY] = do_nothing,
};
// clang-format on
_Static_assert(sizeof actions / sizeof *actions == WEAPON_KIND_COUNT,
               "each kind of weapon needs an action");

static int32_t projectiles_needed(const weapon_settings *weapon, const salvo *fired) {
    if (weapon->multi_lock.enabled) return fired->size;
    return weapon_kind_traits(weapon->kind)->launches ? weapon->count : 0;
}

static int32_t objects_needed(const weapon_settings *weapon, int32_t shots) {
    return (weapon->use_object != NO_OBJECT) + (weapon->end_object != NO_OBJECT ? shots : 0);
}

static void enter_phase(world *w, actor *a, attack_phase phase) {
    fighter *f = &a->fighter;
    const weapon_settings *weapon = attack_weapon(w, actor_attack(w, a));
    f->phase = phase;
    f->phase_clock = w->clock;
    f->carried = false;
    bool under_way = phase == ATTACK_STARTUP || phase == ATTACK_ACTIVE;
    a->combat_flags = 0;
    if (weapon->super_armor && under_way) a->combat_flags |= LOCKON_FLAG_SUPER_ARMOR;
    if (weapon->lethal_cast && under_way) a->combat_flags |= LOCKON_FLAG_LETHAL_CAST;
    actor_refresh_flags(a);
    if (phase != ATTACK_NONE) return;
    ledger_release(w, f->attack);
    f->attack = 0;
}

void attack_cancel(world *w, actor *a) {
    fighter *f = &a->fighter;
    if (f->phase == ATTACK_NONE) return;
    volley_stop(w, a);
    f->free_clock = f->counter_until_clock = 0;
    movement_commit(&a->movement, 0);
    enter_phase(w, a, ATTACK_NONE);
}

void fighter_retire(world *w, actor *a) {
    attack_cancel(w, a);
    volleys_cancel(w, a);
    guard_drop(w, a);
}

static void act(world *w, actor *a, const weapon_settings *weapon) {
    bool cleaves_all = weapon->cleave == CLEAVE_ALL && weapon_kind_traits(weapon->kind)->swings;
    if (cleaves_all && !hits_have_room_for_crowd(w)) return;
    outcome result = actions[weapon->kind](w, a);
    assert(a->fighter.phase == ATTACK_ACTIVE); // only the damage stage can interrupt it
    if (result == OUTCOME_GOES_ON) return;

    int32_t ticks = attack_recover(weapon, result, &a->movement);
    a->fighter.free_clock = w->clock + ticks;
    enter_phase(w, a, ticks ? ATTACK_RECOVERY : ATTACK_NONE);
}

static void finish_startup(world *w, actor *a, attack *at, const weapon_settings *weapon) {
    enter_phase(w, a, ATTACK_ACTIVE);
    effect_apply(w, a, weapon->use_effect, a->fighter.attack, at->by);
    if (weapon->use_object) object_spawn_for(w, at, weapon->use_object, at->by, a->pub.position);
}

static void advance(world *w, actor *a) {
    fighter *f = &a->fighter;
    attack *at = actor_attack(w, a);
    const weapon_settings *weapon = attack_weapon(w, at);
    if (f->phase == ATTACK_STARTUP) {
        const guidance_settings *g = &weapon->guidance;
        if (g->tracking == TRACKING_SNAPSHOT && w->clock == at->began_clock + g->snapshot_ticks) {
            attack_select_target(w, a, at);
            homing_take_snapshot(w, at);
        }
        if (w->clock >= f->phase_clock + weapon->startup_ticks) finish_startup(w, a, at, weapon);
    }
    if (f->phase == ATTACK_ACTIVE) {
        if (at->snapshot_target_id) homing_take_snapshot(w, at);
        act(w, a, weapon);
    } else if (f->phase == ATTACK_RECOVERY && w->clock >= f->free_clock) {
        enter_phase(w, a, ATTACK_NONE);
    }
}

static void begin(world *w, actor *a, uint32_t slot, const judged_claim *claim,
                  const salvo *fired) {
    const weapon_settings *weapon = &w->settings.weapons[a->pub.weapon];
    fighter *f = &a->fighter;
    assert(a->alive && f->phase == ATTACK_NONE);
    ammo_spend(w, a, slot);
    guard_drop(w, a);
    int32_t shots = projectiles_needed(weapon, fired);
    if (weapon->multi_lock.enabled) {
        marks_drop(w, a, LOCKON_BREAK_CANCELLED);
        salvo_open(w, a, claim, fired);
    } else {
        f->attack = ledger_open(w, a, claim);
        if (shots) volley_open(w, a, shots);
    }
    if (weapon->use_object) ledger_reserve_objects(w, actor_attack(w, a), 1);
    effects_end_on(w, a, LOCKON_ENDS_ON_ATTACK);
    f->counter_from_clock = w->clock + weapon->counter_hit_from_ticks;
    f->counter_until_clock = f->counter_from_clock + weapon->counter_hit_ticks;
    f->counter_scale = weapon->counter_hit_scale;
    f->free_clock = w->clock + attack_longest_ticks(weapon, shots);
    movement_commit(&a->movement, attack_longest_ticks(weapon, shots));
    enter_phase(w, a, ATTACK_STARTUP);
    advance(w, a);
}

static int32_t larger(int64_t a, int64_t b) {
    return (int32_t)(a > b ? a : b);
}

// How many ticks, from the clock's on, no weapon can be used. `spent_ticks` is 1 between ticks,
// when the movement timers still count the one that ran last.
static int32_t busy_ticks(const world *w, const actor *a, int32_t spent_ticks, bool while_dodging) {
    int32_t dodge_ticks = while_dodging ? 0 : a->movement.dodge_ticks;
    int32_t held = larger(dodge_ticks, a->movement.stun_ticks) - spent_ticks;
    return larger(larger(held, a->fighter.free_clock - w->clock), 0);
}

lockon_verdict attack_readiness(const world *w, const actor *a, uint32_t slot, measurement *why) {
    if (!a->alive) return LOCKON_VERDICT_BUSY;
    bool while_dodging = w->settings.weapons[a->loadout[slot]].while_dodging;
    int32_t ticks =
        larger(busy_ticks(w, a, 0, while_dodging), a->fighter.weapons[slot].ready_clock - w->clock);
    if (ticks > 0 || a->fighter.phase != ATTACK_NONE) {
        *why = (measurement){MEASURE_BUSY_FOR, (double)ticks / w->settings.tick_rate, 0};
        return LOCKON_VERDICT_BUSY;
    }
    return ammo_suffices(w, a, slot, why) ? LOCKON_VERDICT_OK : LOCKON_VERDICT_NO_AMMO;
}

static void judge_attack(world *w, actor *a, uint32_t slot) {
    const weapon_settings *weapon = &w->settings.weapons[a->pub.weapon];
    judged_claim claim;
    salvo fired = {0};
    lockon_verdict on_claim =
        weapon->multi_lock.enabled
            ? claim_judge_salvo(w, a, &claim, &fired)
            : claim_judge(w, a, weapon->needs_lock != NEEDS_LOCK_NEVER, &claim);
    measurement why = {0};
    lockon_verdict verdict = attack_readiness(w, a, slot, &why);
    if (verdict == LOCKON_VERDICT_OK) {
        verdict = on_claim;
        why = claim.failed;
    }
    uint32_t room = projectiles_room(w->projectiles);
    int32_t shots = projectiles_needed(weapon, &fired);
    if (verdict == LOCKON_VERDICT_OK && (uint32_t)shots > room) {
        verdict = LOCKON_VERDICT_POOL_FULL;
        why = (measurement){MEASURE_FREE_PROJECTILES, room, shots};
    }
    int32_t object_count = objects_needed(weapon, shots);
    if (verdict == LOCKON_VERDICT_OK && object_count && (uint32_t)object_count > objects_room(w)) {
        verdict = LOCKON_VERDICT_POOL_FULL;
        why = (measurement){MEASURE_FREE_OBJECTS, objects_room(w), object_count};
    }

    lockon_event *event = event_add(w, LOCKON_EVENT_ATTACK, a);
    event->weapon = a->pub.weapon;
    event->lock.target_id = claim.claim.lock_target_id;
    event->lock.switch_seq = claim.claim.switch_seq;
    event->mark_seq = claim.claim.mark_seq;
    event->verdict = verdict;
    event_veil_lock(w, claim.overt);
    if (verdict == LOCKON_VERDICT_OK) {
        begin(w, a, slot, &claim, &fired);
        return;
    }
    // A refusal shows nothing, and its verdict could tell how far a soft lock has come.
    if (!claim.overt.target_id) event_withhold(w);
    event_explain(w, a, why);
}

void attacks_stage(world *w) {
    for (uint32_t i = 0; i < w->slot_count; i++) {
        actor *a = &w->actors[i];
        if (!a->pub.id) continue;
        if (a->fighter.phase != ATTACK_NONE) advance(w, a);
        if (a->fighter.volleys) volleys_advance(w, a);
        if (a->alive) guard_update(w, a);
        uint32_t pressed = a->input.input.pressed;
        if (!(pressed & (LOCKON_BUTTON_ATTACK | LOCKON_BUTTON_RELOAD)) || !a->loadout_count)
            continue;
        uint32_t slot = loadout_slot(a, a->pub.weapon);
        if (pressed & LOCKON_BUTTON_ATTACK) judge_attack(w, a, slot);
        if (pressed & LOCKON_BUTTON_RELOAD && a->alive) ammo_reload(w, a, slot);
    }
}

bool world_combat_status(const world *w, lockon_id actor_id, combat_status *status) {
    const actor *a = actor_find(w, actor_id);
    *status = (combat_status){0};
    if (!a || !a->alive) return false;
    status->busy_ticks = busy_ticks(w, a, 1, false);
    status->meter = a->fighter.meter;
    status->full_meter = actor_class(w, a)->defence.full_meter;
    status->slot_count = a->loadout_count;
    for (uint32_t slot = 0; slot < a->loadout_count; slot++)
        status->slots[slot] = ammo_status(w, a, a->loadout[slot]);
    return true;
}

attack_status world_attack_status(const world *w, lockon_id actor_id) {
    const actor *a = actor_find(w, actor_id);
    attack_status status = {0};
    if (!a || !fighter_is_attacking(&a->fighter)) return status;
    const fighter *f = &a->fighter;
    for (uint32_t number = f->volleys; number; number = ledger_entry(w, number)->next_volley)
        status.unlaunched += ledger_entry(w, number)->unlaunched;
    if (f->phase == ATTACK_NONE) return status;
    const attack *at = actor_attack(w, a);
    status.phase = f->phase;
    status.weapon = at->weapon;
    if (f->phase == ATTACK_RECOVERY) return status;
    status.age_ticks = (int32_t)(w->clock - 1 - at->began_clock);
    status.target_id = at->claim.lock_target_id;
    status.socket = at->socket;
    if (f->carried) rush_describe(&f->rush, &status);
    return status;
}
