#include "projectiles/homing.h"

#include "objects/objects.h"
#include "targeting/acquire.h"
#include "targeting/breaks.h"
#include "world/sockets.h"

// What a seeker follows in one tick.
typedef struct goal {
    vec3 offset, velocity;
    bool airborne;
} goal;

static void lose(seeker *s, measure why) {
    s->lost_by = (uint8_t)why;
    s->target_id = 0;
    s->phase = LOCKON_FLIGHT_LOST;
}

seeker seeker_start(const world *w, lockon_id target_id, uint32_t socket) {
    seeker s = {.target_id = target_id, .phase = LOCKON_FLIGHT_STRAIGHT, .socket = (uint8_t)socket};
    if (target_id && actor_is_gone(actor_find(w, target_id))) lose(&s, MEASURE_TARGET_GONE);
    return s;
}

void seeker_divert(seeker *s, lockon_id decoy_id) {
    s->target_id = 0;
    s->decoy_id = decoy_id;
    s->closing = false;
}

uint64_t seeker_hash(uint64_t hash, const seeker *s) {
    hash = hash_u64(hash, s->target_id);
    if (s->decoy_id) hash = hash_u64(hash, s->decoy_id);
    hash = hash_u64(hash, s->age_ticks);
    hash = hash_u64(hash, s->steered_ticks);
    hash = hash_u64(hash, s->phase);
    hash = hash_u64(hash, s->socket);
    return hash_u64(hash, s->closing | s->coasting << 1 | s->reflected << 2);
}

void homing_take_snapshot(const world *w, attack *at) {
    if (at->snapshot_taken) return;
    if (w->clock < at->began_clock + attack_weapon(w, at)->guidance.snapshot_ticks) return;
    const actor *target = actor_find(w, at->snapshot_target_id);
    if (actor_is_gone(target)) return;
    at->frozen_point = socket_position(w, target, at->snapshot_socket, target->pub.position);
    at->snapshot_taken = true;
}

bool homing_lock_holds(const world *w, const attack *at) {
    const actor *owner = actor_find(w, at->by.actor_id);
    if (!owner || !owner->alive || owner->pub.lock.switch_seq != at->claim.switch_seq) return false;
    // Or a swap to a weapon with a longer reach would keep guiding it.
    uint32_t own = profile_of_weapon(w, owner, at->weapon);
    return own == owner->weapon_profile || lock_suits(w, owner, &w->settings.profiles[own]);
}

static inline bool keeps_target(const world *w, const attack *at, const weapon_settings *weapon,
                                const seeker *s, const actor *target) {
    bool bound = weapon->needs_lock == NEEDS_LOCK_THROUGHOUT && !s->reflected && !at->salvo_size;
    return !actor_is_gone(target) && (!bound || homing_lock_holds(w, at));
}

bool homing_keeps_target(const world *w, const attack *at, const seeker *s, const actor *target) {
    return keeps_target(w, at, attack_weapon(w, at), s, target);
}

measurement homing_measure_miss(const world *w, const attack *at, const seeker *s, vec3 end) {
    const weapon_settings *weapon = attack_weapon(w, at);
    if (weapon->guidance.law == LAW_NONE) return (measurement){0};
    if (s->decoy_id) return (measurement){MEASURE_DECOYED, s->decoy_id, 0};
    if (!s->target_id) return (measurement){.what = s->lost_by};
    const actor *target = actor_find(w, s->target_id);
    if (!target) return (measurement){.what = MEASURE_TARGET_GONE};
    const float degrees_a_radian = 57.29578f, straight_m = 1e6f;
    float radius_m = weapon->speed_m_s * degrees_a_radian / weapon->guidance.turn_rate_deg_s;
    return (measurement){MEASURE_MISS_DISTANCE, vec3_distance(end, target->pub.position),
                         float_min(radius_m, straight_m)};
}

static goal find_goal(const world *w, const attack *at, const seeker *s, const actor *target,
                      vec3 position) {
    if (at->snapshot_taken && !s->reflected)
        return (goal){.offset = vec3_sub(at->frozen_point, position)};
    vec3 point = target->pub.position;
    if (s->socket) point = socket_position(w, target, s->socket, point);
    return (goal){vec3_sub(point, position), target->pub.velocity,
                  target->pub.flags & LOCKON_FLAG_AIRBORNE};
}

// Before it steers, only a flight through the place where the body stood counts as passing it.
// Otherwise a shot fired wide would be past its point before it had a chance to turn.
static bool passes_frozen_point(seeker *s, vec3 offset, vec3 heading, float step_m, float near_m) {
    float distance_m = vec3_length(offset);
    if (distance_m <= step_m) return true;
    bool was_closing = s->closing;
    s->closing = vec3_dot(offset, heading) > 0;
    return was_closing && !s->closing && (s->steered_ticks || distance_m <= near_m + step_m);
}

static bool may_steer(const guidance_settings *g, const seeker *s, bool airborne) {
    if (s->age_ticks < g->straight_ticks || s->coasting) return false;
    if (!airborne) return true;
    return g->airborne_after_ticks != NEVER_TICKS && s->age_ticks >= g->airborne_after_ticks;
}

static bool follow_decoy(const world *w, const guidance_settings *g, seeker *s,
                         const flight_block *flights, uint32_t lane, goal *aim) {
    const object *decoy = s->phase == LOCKON_FLIGHT_LOST ? NULL : object_find(w, s->decoy_id);
    if (decoy) {
        *aim = (goal){vec3_sub(decoy->pub.position, flight_position(flights, lane)),
                      decoy->pub.velocity, false};
        if (g->plane == PLANE_HORIZONTAL) aim->offset.y = aim->velocity.y = 0;
    }
    if (!decoy || passes_frozen_point(s, aim->offset, flight_heading(flights, lane),
                                      flights->speed_m_s[lane] * w->tick_s, INFINITY)) {
        lose(s, MEASURE_DECOYED);
        return false;
    }
    bool steers = may_steer(g, s, false);
    s->phase = steers ? LOCKON_FLIGHT_HOMING : LOCKON_FLIGHT_STRAIGHT;
    return steers;
}

// Whether the seeker steers in this tick, and if so at what.
static bool follow(const world *w, attack *at, const weapon_settings *weapon, seeker *s,
                   const flight_block *flights, uint32_t lane, goal *aim) {
    if (!s->target_id)
        return s->decoy_id && follow_decoy(w, &weapon->guidance, s, flights, lane, aim);
    const actor *target = actor_find(w, s->target_id);
    if (!keeps_target(w, at, weapon, s, target)) {
        lose(s, actor_is_gone(target) ? MEASURE_TARGET_GONE : MEASURE_LOCK_ENDED);
        return false;
    }
    const guidance_settings *g = &weapon->guidance;
    if (g->law == LAW_NONE) return false;
    if (g->tracking == TRACKING_SNAPSHOT) homing_take_snapshot(w, at);

    *aim = find_goal(w, at, s, target, flight_position(flights, lane));
    if (g->plane == PLANE_HORIZONTAL || weapon_kind_traits(weapon->kind)->slides)
        aim->offset.y = aim->velocity.y = 0;
    if (at->snapshot_taken && !s->reflected &&
        passes_frozen_point(s, aim->offset, flight_heading(flights, lane),
                            flights->speed_m_s[lane] * w->tick_s,
                            target->pub.height / 2 + weapon->radius_m)) {
        lose(s, MEASURE_POINT_PASSED);
        return false;
    }
    bool steers = may_steer(g, s, aim->airborne);
    s->phase = steers ? LOCKON_FLIGHT_HOMING : LOCKON_FLIGHT_STRAIGHT;
    return steers;
}

// Taken in the middle of the tick, so that the distance flown is the same at any tick rate.
static float sped_up_m_s(const weapon_settings *weapon, int32_t age_ticks) {
    if (age_ticks >= weapon->speed_up_ticks) return weapon->speed_m_s;
    float share = ((float)age_ticks + 0.5f) / (float)weapon->speed_up_ticks;
    return weapon->speed_up_from_m_s + (weapon->speed_m_s - weapon->speed_up_from_m_s) * share;
}

// By how much the target is the faster, if velocity matching applies; otherwise 0.
static float speed_deficit_m_s(const velocity_match *match, const goal *aim, float speed_m_s) {
    if (!match->enabled || vec3_length(aim->offset) < match->min_distance_m) return 0;
    float target_m_s = vec3_length(aim->velocity);
    return target_m_s >= match->min_target_speed_m_s ? float_max(target_m_s - speed_m_s, 0) : 0;
}

static steering_law law_of(const guidance_settings *g) {
    if (g->law == LAW_PURSUIT) return STEER_PURSUIT;
    if (g->law == LAW_PN) return STEER_PN;
    if (g->iterations == ITERATIONS_EXACT) return STEER_INTERCEPT_EXACT;
    return g->iterations == 1 ? STEER_INTERCEPT_ONCE : STEER_INTERCEPT_TWICE;
}

void homing_order(const world *w, attack *at, seeker *s, flight_block *flights, order_block *orders,
                  uint32_t lane) {
    const weapon_settings *weapon = attack_weapon(w, at);
    const guidance_settings *g = &weapon->guidance;
    float speed_m_s = sped_up_m_s(weapon, s->age_ticks);
    flights->speed_m_s[lane] = speed_m_s;

    goal aim = {0};
    bool steers = follow(w, at, weapon, s, flights, lane, &aim);
    if (steers || s->steered_ticks) s->steered_ticks++;
    if (s->steered_ticks && s->steered_ticks <= g->slowdown_ticks) speed_m_s *= 1 - g->slowdown_by;
    float deficit_m_s = steers ? speed_deficit_m_s(&g->velocity_match, &aim, speed_m_s) : 0;
    turn_cap cap = deficit_m_s > 0 ? at->matched_cap : at->cap;
    s->age_ticks++;

    flights->speed_m_s[lane] = speed_m_s + deficit_m_s * g->velocity_match.gain;
    orders->law[lane] = steers ? law_of(g) : STEER_NOT;
    orders->offset_x[lane] = aim.offset.x;
    orders->offset_y[lane] = aim.offset.y;
    orders->offset_z[lane] = aim.offset.z;
    orders->velocity_x[lane] = aim.velocity.x;
    orders->velocity_y[lane] = aim.velocity.y;
    orders->velocity_z[lane] = aim.velocity.z;
    orders->gain[lane] = g->gain;
    orders->cap_chord_squared[lane] = cap.chord_squared;
    orders->cap_sine[lane] = cap.sine;
}
