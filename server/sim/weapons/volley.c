#include "weapons/volley.h"

#include <assert.h>

#include "math/trig.h"
#include "projectiles/homing.h"
#include "projectiles/pool.h"
#include "sim/muzzle.h"
#include "weapons/aiming.h"

// How far below an airborne target a grenade looks for the ground.
#define GROUND_SEARCH_M 100.0f

// A volley fans out evenly, from left to right. Once the two ends of the fan would be nearer to
// each other than neighbours are, it is an even ring.
static vec3 fan_out(const weapon_settings *weapon, int32_t ordinal, int32_t count, vec3 direction) {
    if (count < 2 || weapon->spread_deg == 0) return direction;
    float ring_deg = 360 - 360 / (float)count;
    float angle_deg =
        float_min(weapon->spread_deg, ring_deg) * ((float)ordinal / (float)(count - 1) - 0.5f);
    return vec3_add_scaled(vec3_scale(direction, trig_cos(angle_deg)), vec3_right_of(direction),
                           trig_sin(angle_deg));
}

// Finds the ground under the target. Where there is none, its feet stand in.
static bool find_ground(const world *w, const actor *target, vec3 *point) {
    map_hit ground;
    *point = target->pub.position;
    bool found =
        map_sweep_sphere(w->map, *point, (vec3){0, -GROUND_SEARCH_M, 0}, 0, MAP_SOLID, &ground);
    point->y -= found ? ground.fraction * GROUND_SEARCH_M : target->pub.height / 2;
    return found;
}

// The velocity that brings a grenade to the target's feet in a whole number of ticks. Its life is
// cut to that, so that it goes off there even in mid-air.
static vec3 lob(const world *w, const weapon_settings *weapon, vec3 from, const actor *target,
                int32_t *life_ticks) {
    vec3 point;
    bool on_ground = find_ground(w, target, &point);
    point.y += weapon->radius_m;
    vec3 offset = vec3_sub(point, from);
    float steps = vec3_length(offset) / (weapon->speed_m_s * w->tick_s);
    int32_t ticks = (int32_t)float_clamp(steps + 0.5f, 1, 1e6f);
    float time_s = (float)ticks * w->tick_s;
    // Gravity acts before each step, so the fall is g T (T + one tick) / 2.
    offset.y += weapon->gravity_m_s2 * time_s * (time_s + w->tick_s) / 2;
    if (ticks + on_ground < *life_ticks) *life_ticks = ticks + on_ground;
    return vec3_scale(offset, 1 / time_s);
}

// Launches the projectile or grenade that has that place in the volley.
static void launch_projectile(world *w, const actor *a, uint32_t attack_number, int32_t ordinal) {
    attack *at = ledger_entry(w, attack_number);
    const weapon_settings *weapon = attack_weapon(w, at);
    seeker s = attack_select_target(w, a, at);
    if (at->snapshot_target_id) homing_take_snapshot(w, at);
    const actor *target = actor_find(w, s.target_id);
    vec3 aim = attack_direction(w, a, at, a->pub.aim, false);
    vec3 from = weapon_muzzle(weapon, w->map, actor_eye(a), aim);

    int32_t life_ticks = weapon->lifetime_ticks;
    vec3 velocity = weapon_kind_traits(weapon->kind)->falls && !actor_is_gone(target)
                        ? lob(w, weapon, from, target, &life_ticks)
                        : vec3_scale(launch_direction(w, at, &s, from, aim), weapon->speed_m_s);
    int32_t count = at->salvo_size ? at->salvo_size : weapon->count;
    vec3 direction = fan_out(weapon, ordinal, count, vec3_unit_or(velocity, aim));
    // A shot that the player alone has aimed goes for no socket, and earns what it strikes.
    if (weapon->guidance.law == LAW_NONE && weapon->launch == LAUNCH_AIM &&
        vec3_distance(aim, a->pub.aim) == 0)
        s.socket = 0;
    projectile_add(w, attack_number, s, from, vec3_scale(direction, vec3_length(velocity)),
                   life_ticks);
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
    lockon_tick first_clock = at->began_clock + weapon->startup_ticks;
    for (; at->unlaunched; at->unlaunched--) {
        int32_t ordinal = at->salvo_size ? at->salvo_place : weapon->count - at->unlaunched;
        if (w->clock < first_clock + (lockon_tick)ordinal * weapon->stagger_ticks) return;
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
