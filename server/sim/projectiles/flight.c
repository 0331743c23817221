#include "projectiles/flight.h"

#include "objects/barriers.h"
#include "projectiles/clash.h"
#include "projectiles/collision.h"
#include "projectiles/decoys.h"
#include "projectiles/homing.h"
#include "projectiles/pool.h"
#include "projectiles/splash.h"
#include "world/hits.h"
#include "world/sockets.h"

// So that a sum of steps that rounds a little short of the range does not earn another tick.
#define RANGE_SLACK_M 1e-4f

// Even with no range, no flight is longer. A snapshot has no positions much beyond it.
#define LONGEST_FLIGHT_M 4e6f

static void steer_run(world *w, uint32_t first, uint32_t count) {
    projectiles *pool = w->projectiles;
    flight_block *flights = &pool->flights[first / LANES];
    order_block orders[RUN_BLOCKS];
    uint32_t blocks = (count + LANES - 1) / LANES;
    orders[blocks - 1] = (order_block){0};
    for (uint32_t i = 0; i < count; i++) {
        projectile *p = &pool->details[first + i];
        attack *at = ledger_entry(w, p->attack);
        flight_block *block = &flights[i / LANES];
        float thrown_m_s = block->speed_m_s[i % LANES];
        homing_order(w, at, &p->seeker, block, &orders[i / LANES], i % LANES);
        const weapon_settings *weapon = attack_weapon(w, at);
        if (weapon_kind_traits(weapon->kind)->falls)
            flight_fall(weapon, block, i % LANES, thrown_m_s, w->tick_s);
    }
    guidance_steer(flights, orders, blocks, w->tick_s);
}

static void trace(world *w, uint32_t index) {
    projectiles *pool = w->projectiles;
    projectile *p = &pool->details[index];
    const weapon_settings *weapon = attack_weapon(w, ledger_entry(w, p->attack));
    const flight_block *block = &pool->flights[index / LANES];
    float step_m = block->speed_m_s[index % LANES] * w->tick_s;
    course *c = &pool->courses[index];
    *c = (course){
        .from = flight_position(block, index % LANES),
        .motion = vec3_scale(flight_heading(block, index % LANES), step_m),
        .radius_m = weapon->radius_m,
        .fraction = 1,
    };
    float range_left_m = float_min(weapon->max_range_m, LONGEST_FLIGHT_M) - p->travelled_m;
    if (range_left_m <= step_m + RANGE_SLACK_M) {
        c->obstacle = OBSTACLE_RANGE;
        c->fraction = float_clamp(range_left_m / step_m, 0, 1);
    }
    collision_trace(w, p, weapon, c);
    if (weapon->clashes) clashes_enter(w, index);
}

static void reflect(world *w, uint32_t index, const weapon_settings *weapon, const actor *parrier) {
    projectiles *pool = w->projectiles;
    projectile *p = &pool->details[index];
    flight_block *block = &pool->flights[index / LANES];
    flight_set_heading(block, index % LANES, vec3_scale(flight_heading(block, index % LANES), -1));

    const attack *at = ledger_entry(w, p->attack);
    seeker back =
        seeker_start(w, weapon->on_reflect == REFLECT_RETARGET ? p->owner.actor_id : 0, 0);
    back.age_ticks = p->seeker.age_ticks;
    back.steered_ticks = p->seeker.steered_ticks;
    back.reflected = true;
    p->seeker = back;
    p->owner = actor_source(parrier);

    lockon_event *event = attack_event(w, LOCKON_EVENT_REFLECTED, at, p->owner);
    event->projectile_id = p->id;
    event->other_id = back.target_id;
}

// Returns whether the body stopped it, rather than sent it back.
static bool strike(world *w, uint32_t index, const weapon_settings *weapon, const actor *victim) {
    const projectile *p = &w->projectiles->details[index];
    const course *c = &w->projectiles->courses[index];
    hit h = hit_by_touch(p->attack, p->owner, victim, c->from, course_point(c, c->fraction));
    h.projectile_id = p->id;
    // Being sent over a wall at the head is no feat of aim.
    if (p->seeker.socket != SOCKET_EYE)
        h.socket = socket_along(w, victim, victim->pub.position, h.to,
                                vec3_unit_or(c->motion, (vec3){0, 1, 0}), c->radius_m);
    bool parried = weapon_is_parried(w, weapon, victim);
    if (parried) h.fended = LOCKON_VERDICT_PARRIED;
    hit_add(w, &h);
    if (parried) reflect(w, index, weapon, victim);
    return !parried;
}

// Takes a projectile to the end of its course. Returns whether it flies on.
static bool move(world *w, uint32_t index) {
    projectiles *pool = w->projectiles;
    projectile *p = &pool->details[index];
    course *c = &pool->courses[index];
    if (c->passes && !hits_have_room_for_crowd(w)) {
        if (c->obstacle != OBSTACLE_CLASH) return true; // it waits where it is
        c->passes = false;                              // it is destroyed, and harmed nobody
    }
    flight_block *block = &pool->flights[index / LANES];
    vec3 end = course_point(c, c->fraction);
    flight_set_position(block, index % LANES, end);
    p->travelled_m += block->speed_m_s[index % LANES] * w->tick_s * c->fraction;
    p->life_ticks--;
    if (c->obstacle == OBSTACLE_NONE && p->life_ticks > 0 && !c->passes && !p->inside) return true;

    const weapon_settings *weapon = attack_weapon(w, ledger_entry(w, p->attack));
    collision_pass_through(w, p, weapon, c);
    lockon_end_cause cause = LOCKON_END_EXPIRED;
    if (c->obstacle == OBSTACLE_BODY && strike(w, index, weapon, &w->actors[c->slot]))
        cause = LOCKON_END_HIT;
    else if (c->obstacle == OBSTACLE_WALL)
        cause = LOCKON_END_WALL;
    else if (c->obstacle == OBSTACLE_RANGE)
        cause = LOCKON_END_RANGE;
    else if (c->obstacle == OBSTACLE_CLASH)
        cause = LOCKON_END_CLASH;
    else if (p->life_ticks > 0)
        return true;

    if (cause == LOCKON_END_WALL) barrier_strike(w, c->barrier_id, weapon->damage, p->owner);
    if (weapon->splash_radius_m > 0 && cause != LOCKON_END_CLASH)
        burst_begin(w, p, c, cause);
    else
        projectile_end(w, p, end, cause);
    return false;
}

static void shift(projectiles *pool, uint32_t to, uint32_t from) {
    flight_block *into = &pool->flights[to / LANES];
    const flight_block *block = &pool->flights[from / LANES];
    flight_set_position(into, to % LANES, flight_position(block, from % LANES));
    flight_set_heading(into, to % LANES, flight_heading(block, from % LANES));
    into->speed_m_s[to % LANES] = block->speed_m_s[from % LANES];
    pool->details[to] = pool->details[from];
}

void projectiles_stage(world *w) {
    projectiles *pool = w->projectiles;
    uint32_t count = pool->count, kept = 0;
    bursts_resume(w);
    if (!count) return;
    decoys_divert(w);
    for (uint32_t first = 0; first < count; first += RUN_LANES)
        steer_run(w, first, count - first < RUN_LANES ? count - first : RUN_LANES);
    collision_prepare(w);
    for (uint32_t i = 0; i < count; i++) trace(w, i);
    clashes_resolve(w);
    for (uint32_t i = 0; i < count; i++) {
        if (!move(w, i)) continue;
        if (kept != i) shift(pool, kept, i);
        kept++;
    }
    pool->count = kept;
}
