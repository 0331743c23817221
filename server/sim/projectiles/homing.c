#include "projectiles/homing.h"

#include "objects/objects.h"
#include "targeting/acquire.h"
#include "targeting/breaks.h"
#include "world/sockets.h"

seeker seeker_start(const world *w, lockon_id target_id, uint32_t socket) {
    seeker s = {.target_id = target_id, .phase = LOCKON_FLIGHT_STRAIGHT, .socket = (uint8_t)socket};
    if (target_id && actor_is_gone(actor_find(w, target_id))) seeker_lose(&s, MEASURE_TARGET_GONE);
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

static bool follow_decoy(const world *w, const guidance_settings *g, seeker *s,
                         const flight_block *flights, uint32_t lane, seeker_goal *aim) {
    const object *decoy = s->phase == LOCKON_FLIGHT_LOST ? NULL : object_find(w, s->decoy_id);
    if (decoy) {
        *aim = (seeker_goal){vec3_sub(decoy->pub.position, flight_position(flights, lane)),
                             decoy->pub.velocity, false};
        if (g->plane == PLANE_HORIZONTAL) aim->offset.y = aim->velocity.y = 0;
    }
    if (!decoy || seeker_passes_point(s, aim->offset, flight_heading(flights, lane),
                                      flights->speed_m_s[lane] * w->tick_s, INFINITY)) {
        seeker_lose(s, MEASURE_DECOYED);
        return false;
    }
    bool steers = seeker_may_steer(g, s, false);
    s->phase = steers ? LOCKON_FLIGHT_HOMING : LOCKON_FLIGHT_STRAIGHT;
    return steers;
}

// Whether the seeker steers in this tick, and if so at what.
static bool follow(const world *w, attack *at, const weapon_settings *weapon, seeker *s,
                   const flight_block *flights, uint32_t lane, seeker_goal *aim) {
    if (!s->target_id)
        return s->decoy_id && follow_decoy(w, &weapon->guidance, s, flights, lane, aim);
    const actor *target = actor_find(w, s->target_id);
    if (!keeps_target(w, at, weapon, s, target)) {
        seeker_lose(s, actor_is_gone(target) ? MEASURE_TARGET_GONE : MEASURE_LOCK_ENDED);
        return false;
    }
    const guidance_settings *g = &weapon->guidance;
    if (g->law == LAW_NONE) return false;
    if (g->tracking == TRACKING_SNAPSHOT) homing_take_snapshot(w, at);

    quarry q = {&target->pub, target->pub.position, at->snapshot_taken && !s->reflected};
    if (q.frozen)
        q.point = at->frozen_point;
    else if (s->socket)
        q.point = socket_position(w, target, s->socket, q.point);
    return seeker_chase(s, weapon, q, flights, lane, w->tick_s, aim);
}

void homing_order(const world *w, attack *at, seeker *s, flight_block *flights, order_block *orders,
                  uint32_t lane) {
    const weapon_settings *weapon = attack_weapon(w, at);
    seeker_set_pace(s, weapon, flights, lane);
    seeker_goal aim = {0};
    bool steers = follow(w, at, weapon, s, flights, lane, &aim);
    seeker_order(s, weapon, &at->caps, steers, &aim, flights, orders, lane);
}
