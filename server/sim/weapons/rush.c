#include "weapons/rush.h"

#include "objects/barriers.h"
#include "projectiles/homing.h"
#include "weapons/aiming.h"
#include "weapons/strike.h"
#include "world/hits.h"

static void set_off(world *w, actor *a) {
    attack *at = actor_attack(w, a);
    const weapon_settings *weapon = attack_weapon(w, at);
    seeker s = attack_select_target(w, a, at);
    vec3 aim = attack_direction(w, a, at, rush_unassisted(weapon, &a->pub), false);
    a->fighter.rush =
        (rush){.seeker = s,
               .heading = rush_heading(weapon, &a->pub, aim, attack_quarry(w, at, &s), w->tick_s)};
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

// What the callbacks of one step work on.
typedef struct rusher {
    world *w;
    actor *a;
    const weapon_settings *weapon;
    const actor *met;
} rusher;

static bool meet_body(void *context, vec3 *motion) {
    rusher *r = context;
    const world *w = r->w;
    float earliest = 2;
    for (const actor *other = w->actors; other < w->actors + w->slot_count; other++) {
        if (weapon_affects(w, actor_source(r->a), r->weapon, other) &&
            rush_meets(r->weapon, w->map, &r->a->pub, *motion, &other->pub,
                       other->previous_position, &earliest))
            r->met = other;
    }
    if (r->met) *motion = vec3_scale(*motion, earliest);
    return r->met;
}

static bool target_is_in_reach(void *context) {
    const rusher *r = context;
    const rush *under_way = &r->a->fighter.rush;
    const actor *target = actor_find(r->w, under_way->seeker.target_id);
    return target && strike_reaches(r->w, r->a, under_way->heading, target);
}

static bool carry(void *context, vec3 motion) {
    rusher *r = context;
    return actor_carry(r->w, r->a, motion);
}

// A posed body stays the host's.
static void show_motion(actor *a, vec3 velocity) {
    if (!a->posed) rush_show_motion(&a->fighter.rush, velocity, &a->pub, &a->movement);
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
    if (!a->fighter.carried) set_off(w, a);
    rusher r = {w, a, weapon, NULL};
    rush_scene scene = {&r, &a->pub, target_is_in_reach, meet_body, carry};
    vec3 before = a->pub.position;
    rush_stride stride = rush_step(&a->fighter.rush, weapon, steer(w, a), &scene);
    if (stride.stopped && !weapon_kind_traits(weapon->kind)->swings)
        ram_barrier(w, a, weapon, vec3_sub(vec3_add(before, stride.motion), a->pub.position));
    if (stride.ended) return conclude(w, a, weapon, stride.stopped ? NULL : r.met);
    show_motion(a, vec3_scale(vec3_sub(a->pub.position, before), 1 / w->tick_s));
    return OUTCOME_GOES_ON;
}
