// When a flight steers, and how fast it goes; guidance.h does the turning. A tick is
// seeker_set_pace, seeker_chase if there is a target, and seeker_order. They are inline because the
// server runs them for every projectile in every tick.
#ifndef COMMON_COMBAT_SEEKER_H
#define COMMON_COMBAT_SEEKER_H

#include "combat/aim.h"
#include "combat/guidance.h"
#include "rules/evidence.h"

// What guides a projectile, or a body in a lunge or charge.
typedef struct seeker {
    lockon_id target_id; // 0 once it is lost
    lockon_id decoy_id;  // the object that has drawn it off its target, for good
    int32_t age_ticks;
    int32_t steered_ticks; // since it first steered, that tick included
    uint8_t phase;         // a lockon_flight_phase
    uint8_t socket;
    bool closing;    // it has been heading for the frozen point
    bool coasting;   // it is passing through its target
    bool reflected;  // so neither its sender's lock nor its snapshot binds it
    uint8_t lost_by; // the measure that says how, for evidence alone
} seeker;

// What a seeker follows in one tick.
typedef struct seeker_goal {
    vec3 offset, velocity;
    bool airborne;
} seeker_goal;

// The most that a heading turns in a tick. A chord keeps its digits at angles whose cosine is 1.
typedef struct turn_cap {
    float chord_squared, sine;
} turn_cap;

// The rate may be INFINITY.
turn_cap turn_cap_from_rate(float rate_deg_s, float tick_s);

typedef struct turn_caps {
    turn_cap usual, matched; // the second while it matches its target's velocity
} turn_caps;

turn_caps turn_caps_of(const guidance_settings *guidance, float tick_s);

static inline void seeker_lose(seeker *s, measure why) {
    s->lost_by = (uint8_t)why;
    s->target_id = 0;
    s->phase = LOCKON_FLIGHT_LOST;
}

// Before it steers, only a flight through the place where the body stood counts as passing it.
// Otherwise a shot fired wide would be past its point before it had a chance to turn.
static inline bool seeker_passes_point(seeker *s, vec3 offset, vec3 heading, float step_m,
                                       float near_m) {
    float distance_m = vec3_length(offset);
    if (distance_m <= step_m) return true;
    bool was_closing = s->closing;
    s->closing = vec3_dot(offset, heading) > 0;
    return was_closing && !s->closing && (s->steered_ticks || distance_m <= near_m + step_m);
}

static inline bool seeker_may_steer(const guidance_settings *g, const seeker *s, bool airborne) {
    if (s->age_ticks < g->straight_ticks || s->coasting) return false;
    if (!airborne) return true;
    return g->airborne_after_ticks != NEVER_TICKS && s->age_ticks >= g->airborne_after_ticks;
}

// Taken in the middle of the tick, so that the distance flown is the same at any tick rate.
static inline float seeker_speed_m_s(const weapon_settings *weapon, int32_t age_ticks) {
    if (age_ticks >= weapon->speed_up_ticks) return weapon->speed_m_s;
    float share = ((float)age_ticks + 0.5f) / (float)weapon->speed_up_ticks;
    return weapon->speed_up_from_m_s + (weapon->speed_m_s - weapon->speed_up_from_m_s) * share;
}

// By how much the target is the faster, if velocity matching applies; otherwise 0.
static inline float seeker_deficit_m_s(const velocity_match *match, const seeker_goal *aim,
                                       float speed_m_s) {
    if (!match->enabled || vec3_length(aim->offset) < match->min_distance_m) return 0;
    float target_m_s = vec3_length(aim->velocity);
    return target_m_s >= match->min_target_speed_m_s ? float_max(target_m_s - speed_m_s, 0) : 0;
}

static inline steering_law seeker_law(const guidance_settings *g) {
    if (g->law == LAW_PURSUIT) return STEER_PURSUIT;
    if (g->law == LAW_PN) return STEER_PN;
    if (g->iterations == ITERATIONS_EXACT) return STEER_INTERCEPT_EXACT;
    return g->iterations == 1 ? STEER_INTERCEPT_ONCE : STEER_INTERCEPT_TWICE;
}

static inline void seeker_set_pace(const seeker *s, const weapon_settings *weapon,
                                   flight_block *flights, uint32_t lane) {
    flights->speed_m_s[lane] = seeker_speed_m_s(weapon, s->age_ticks);
}

// For a guided weapon whose target is there: whether it steers in this tick, and if so at what.
static inline bool seeker_chase(seeker *s, const weapon_settings *weapon, quarry target,
                                const flight_block *flights, uint32_t lane, float tick_s,
                                seeker_goal *aim) {
    const guidance_settings *g = &weapon->guidance;
    *aim = (seeker_goal){.offset = vec3_sub(target.point, flight_position(flights, lane))};
    if (!target.frozen) {
        aim->velocity = target.actor->velocity;
        aim->airborne = target.actor->flags & LOCKON_FLAG_AIRBORNE;
    }
    if (g->plane == PLANE_HORIZONTAL || weapon_kind_traits(weapon->kind)->slides)
        aim->offset.y = aim->velocity.y = 0;
    if (target.frozen && seeker_passes_point(s, aim->offset, flight_heading(flights, lane),
                                             flights->speed_m_s[lane] * tick_s,
                                             target.actor->height / 2 + weapon->radius_m)) {
        seeker_lose(s, MEASURE_POINT_PASSED);
        return false;
    }
    bool steers = seeker_may_steer(g, s, aim->airborne);
    s->phase = steers ? LOCKON_FLIGHT_HOMING : LOCKON_FLIGHT_STRAIGHT;
    return steers;
}

// Settles a lane's speed and its order for this tick, and ages the seeker by the tick.
static inline void seeker_order(seeker *s, const weapon_settings *weapon, const turn_caps *caps,
                                bool steers, const seeker_goal *aim, flight_block *flights,
                                order_block *orders, uint32_t lane) {
    const guidance_settings *g = &weapon->guidance;
    float speed_m_s = flights->speed_m_s[lane];
    if (steers || s->steered_ticks) s->steered_ticks++;
    if (s->steered_ticks && s->steered_ticks <= g->slowdown_ticks) speed_m_s *= 1 - g->slowdown_by;
    float deficit_m_s = steers ? seeker_deficit_m_s(&g->velocity_match, aim, speed_m_s) : 0;
    turn_cap cap = deficit_m_s > 0 ? caps->matched : caps->usual;
    s->age_ticks++;

    flights->speed_m_s[lane] = speed_m_s + deficit_m_s * g->velocity_match.gain;
    orders->law[lane] = steers ? seeker_law(g) : STEER_NOT;
    orders->offset_x[lane] = aim->offset.x;
    orders->offset_y[lane] = aim->offset.y;
    orders->offset_z[lane] = aim->offset.z;
    orders->velocity_x[lane] = aim->velocity.x;
    orders->velocity_y[lane] = aim->velocity.y;
    orders->velocity_z[lane] = aim->velocity.z;
    orders->gain[lane] = g->gain;
    orders->cap_chord_squared[lane] = cap.chord_squared;
    orders->cap_sine[lane] = cap.sine;
}

// Pulls down a grenade that had this speed before its seeker set one.
static inline void flight_fall(const weapon_settings *weapon, flight_block *block, uint32_t lane,
                               float speed_m_s, float tick_s) {
    vec3 velocity = vec3_scale(flight_heading(block, lane), speed_m_s);
    velocity.y -= weapon->gravity_m_s2 * tick_s;
    flight_set_heading(block, lane, vec3_unit_or(velocity, (vec3){0, -1, 0}));
    block->speed_m_s[lane] = float_max(vec3_length(velocity), 1e-6f);
}

// A flight by itself.
typedef struct lone_flight {
    vec3 position, heading;
    float speed_m_s;
} lone_flight;

// Gives it the heading and the speed of its next tick, and leaves the moving to the caller.
void seeker_steer(seeker *s, const weapon_settings *weapon, quarry target, lone_flight *f,
                  float tick_s);

#endif
