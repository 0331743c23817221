#include "weapons/rush.h"

#include "objects/barriers.h"
#include "projectiles/guidance.h"
#include "projectiles/homing.h"
#include "weapons/aiming.h"
#include "weapons/strike.h"
#include "world/hits.h"

static void set_off(world *w, actor *a) {
    attack *at = actor_attack(w, a);
    bool slides = weapon_kind_traits(attack_weapon(w, at)->kind)->slides;
    seeker s = attack_select_target(w, a, at);
    vec3 aim = attack_direction(w, a, at, slides ? a->pub.facing : a->pub.aim, false);
    vec3 heading = launch_direction(w, at, &s, a->pub.position, aim);
    if (slides) heading = vec3_unit_or(vec3_horizontal(heading), a->pub.facing);
    a->fighter.rush = (rush){.seeker = s, .heading = heading};
    a->fighter.carried = true;
}

// Turns the rush, and returns how far it would go in this tick.
static float steer(const world *w, actor *a) {
    rush *r = &a->fighter.rush;
    flight_block flight = {0};
    order_block order = {0};
    flight_set_position(&flight, 0, a->pub.position);
    flight_set_heading(&flight, 0, r->heading);
    homing_order(w, actor_attack(w, a), &r->seeker, &flight, &order, 0);
    guidance_steer(&flight, &order, 1, w->tick_s);
    r->heading = flight_heading(&flight, 0);
    return flight.speed_m_s[0] * w->tick_s;
}

// The first body that the attacker's own would meet on `motion`, which is then cut short.
static const actor *first_body(const world *w, const actor *a, const weapon_settings *weapon,
                               vec3 *motion) {
    const actor *first = NULL;
    float earliest = 2;
    capsule own = actor_body(a);
    own.radius += weapon->radius_m;
    own.height += 2 * weapon->radius_m;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const actor *other = &w->actors[slot];
        if (!weapon_affects(w, actor_source(a), weapon, other)) continue;
        capsule body = {other->previous_position, other->pub.radius, other->pub.height};
        vec3 relative = vec3_sub(*motion, vec3_sub(other->pub.position, body.centre));
        float fraction;
        if (!sweep_capsule_capsule(own, relative, body, &fraction) || fraction >= earliest)
            continue;
        vec3 contact = vec3_add_scaled(own.centre, *motion, fraction);
        if (map_blocked(w->map, contact, other->pub.position, MAP_SOLID) ||
            map_blocked(w->map, own.centre, contact, MAP_SOLID))
            continue;
        first = other;
        earliest = fraction;
    }
    if (first) *motion = vec3_scale(*motion, earliest);
    return first;
}

static bool target_is_in_reach(const world *w, const actor *a) {
    const actor *target = actor_find(w, a->fighter.rush.seeker.target_id);
    return target && strike_reaches(w, a, a->fighter.rush.heading, target);
}

// So that clients, and missiles that lead it, see the body move. A posed body stays the host's.
static void show_motion(actor *a, vec3 velocity) {
    if (a->posed) return;
    bool grounded = a->movement.flags & MOVEMENT_GROUNDED;
    movement_launch(&a->movement, grounded ? vec3_horizontal(velocity) : velocity);
    a->pub.velocity = a->movement.velocity;
    a->pub.facing = vec3_unit_or(vec3_horizontal(a->fighter.rush.heading), a->pub.facing);
}

static outcome conclude(world *w, actor *a, const weapon_settings *weapon, const actor *met) {
    vec3 heading = a->fighter.rush.heading;
    show_motion(a, (vec3){0});
    if (weapon_kind_traits(weapon->kind)->swings) return strike_swing(w, a, heading, false);
    if (!met) return OUTCOME_WHIFFED;
    hit h =
        hit_by_touch(a->fighter.attack, actor_source(a), met, a->pub.position, met->pub.position);
    hit_add(w, &h);
    return OUTCOME_DONE;
}

static void ram_barrier(world *w, const actor *a, const weapon_settings *weapon, vec3 motion) {
    map_hit wall;
    const map *barriers = map_barriers(w->map);
    if (barriers && map_sweep_capsule(barriers, actor_body(a), motion, MAP_SOLID, &wall))
        barrier_strike(w, wall.barrier_id, weapon->damage, actor_source(a));
}

outcome rush_advance(world *w, actor *a) {
    const weapon_settings *weapon = attack_weapon(w, actor_attack(w, a));
    rush *r = &a->fighter.rush;
    bool swings = weapon_kind_traits(weapon->kind)->swings;
    if (!a->fighter.carried) set_off(w, a);
    float step_m = float_min(steer(w, a), weapon->max_range_m - r->travelled_m);
    if (swings && target_is_in_reach(w, a)) return conclude(w, a, weapon, NULL);

    vec3 motion = vec3_scale(r->heading, step_m);
    const actor *met = first_body(w, a, weapon, &motion);
    vec3 before = a->pub.position;
    // Grazing a wall or the floor does not end it; losing most of a step does.
    bool stopped = !actor_carry(w, a, motion) && vec3_dot(vec3_sub(a->pub.position, before),
                                                          motion) < vec3_dot(motion, motion) / 2;
    if (stopped && !swings)
        ram_barrier(w, a, weapon, vec3_sub(vec3_add(before, motion), a->pub.position));
    r->travelled_m += step_m;
    bool spent = r->seeker.age_ticks >= weapon->lifetime_ticks ||
                 r->travelled_m >= weapon->max_range_m - 1e-4f;
    if (met || stopped || spent || (swings && target_is_in_reach(w, a)))
        return conclude(w, a, weapon, stopped ? NULL : met);
    show_motion(a, vec3_scale(vec3_sub(a->pub.position, before), 1 / w->tick_s));
    return OUTCOME_GOES_ON;
}
