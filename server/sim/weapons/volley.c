#include "weapons/volley.h"

#include <assert.h>

#include "combat/launch.h"
#include "projectiles/homing.h"
#include "projectiles/pool.h"
#include "weapons/aiming.h"

// Launches the projectile or grenade that has that place in the volley.
static void launch_projectile(world *w, const actor *a, uint32_t attack_number, int32_t ordinal) {
    attack *at = ledger_entry(w, attack_number);
    const weapon_settings *weapon = attack_weapon(w, at);
    seeker s = attack_select_target(w, a, at);
    if (at->snapshot_target_id) homing_take_snapshot(w, at);
    vec3 aim = attack_direction(w, a, at, a->pub.aim, false);
    int32_t count = at->salvo_size ? at->salvo_size : weapon->count;
    launch shot = launch_shot(weapon, w->map, actor_eye(a), aim, attack_quarry(w, at, &s), ordinal,
                              count, w->tick_s);
    // A shot that the player alone has aimed goes for no socket, and earns what it strikes.
    if (weapon->guidance.law == LAW_NONE && weapon->launch == LAUNCH_AIM &&
        vec3_distance(aim, a->pub.aim) == 0)
        s.socket = 0;
    projectile_add(w, attack_number, s, shot.position, shot.velocity, shot.life_ticks);
}

// The volley takes over one of the entry's holders.
static void enlist(world *w, actor *a, uint32_t number, int32_t count) {
    attack *at = ledger_entry(w, number);
    assert(count > 0 && (uint32_t)count <= projectiles_room(w->projectiles));
    at->unlaunched = count;
    w->projectiles->reserved += (uint32_t)count;
    if (attack_weapon(w, at)->end_object) ledger_reserve_objects(w, at, count);
    at->next_volley = a->fighter.volleys;
    a->fighter.volleys = number;
}

void volley_open(world *w, actor *a, int32_t count) {
    ledger_hold(w, a->fighter.attack);
    enlist(w, a, a->fighter.attack, count);
}

// From the last shot back, since the newest volley launches first.
void salvo_open(world *w, actor *a, const judged_claim *claim, const salvo *fired) {
    for (int32_t place = fired->size - 1; place >= 0; place--) {
        judged_claim shot = *claim;
        shot.claim.lock_target_id = shot.overt.target_id = fired->shots[place].target_id;
        shot.socket = fired->shots[place].socket;
        uint32_t number = ledger_open(w, a, &shot);
        attack *at = ledger_entry(w, number);
        at->salvo_size = (uint8_t)fired->size;
        at->salvo_place = (uint8_t)place;
        attack_select_target(w, a, at);
        if (at->snapshot_target_id) homing_take_snapshot(w, at);
        enlist(w, a, number, 1);
        if (place < fired->size - 1) continue;
        ledger_hold(w, number);
        a->fighter.attack = number;
    }
}

static void give_up_shots(world *w, attack *at) {
    assert((uint32_t)at->unlaunched <= w->projectiles->reserved);
    w->projectiles->reserved -= (uint32_t)at->unlaunched;
    at->unlaunched = 0;
}

static void drop_newest(world *w, actor *a) {
    uint32_t number = a->fighter.volleys;
    attack *at = ledger_entry(w, number);
    give_up_shots(w, at);
    a->fighter.volleys = at->next_volley;
    ledger_release(w, number);
}

void volley_stop(world *w, actor *a) {
    attack *at = actor_attack(w, a);
    // A salvo's other entries go with their room in the pool, which is what bounds the ledger.
    while (at->salvo_size && at->unlaunched && a->fighter.volleys != a->fighter.attack)
        drop_newest(w, a);
    give_up_shots(w, at);
}

static void launch_due(world *w, actor *a, uint32_t number) {
    attack *at = ledger_entry(w, number);
    const weapon_settings *weapon = attack_weapon(w, at);
    if (at->snapshot_target_id) homing_take_snapshot(w, at);
    for (; at->unlaunched; at->unlaunched--) {
        int32_t ordinal = at->salvo_size ? at->salvo_place : weapon->count - at->unlaunched;
        if (w->clock < at->began_clock + attack_shot_due_ticks(weapon, ordinal)) return;
        if (at->salvo_size && actor_is_gone(actor_find(w, at->claim.lock_target_id))) {
            give_up_shots(w, at);
            return;
        }
        launch_projectile(w, a, number, ordinal);
    }
}

void volleys_advance(world *w, actor *a) {
    for (uint32_t *link = &a->fighter.volleys; *link;) {
        uint32_t number = *link;
        attack *at = ledger_entry(w, number);
        launch_due(w, a, number);
        if (at->unlaunched) {
            link = &at->next_volley;
        } else {
            *link = at->next_volley;
            ledger_release(w, number);
        }
    }
}

outcome volley_fire(world *w, actor *a) {
    const attack *at = actor_attack(w, a);
    volleys_advance(w, a);
    return at->unlaunched && attack_weapon(w, at)->recovery_ticks ? OUTCOME_GOES_ON : OUTCOME_DONE;
}

void volleys_cancel(world *w, actor *a) {
    while (a->fighter.volleys) drop_newest(w, a);
}
