#include "weapons/aiming.h"

#include "math/trig.h"
#include "projectiles/guidance.h"
#include "projectiles/homing.h"
#include "targeting/acquire.h"
#include "targeting/assist.h"
#include "targeting/sight.h"
#include "world/history.h"
#include "world/sockets.h"

static bool is_vertical(vec3 direction) {
    return vec3_length_squared(vec3_horizontal(direction)) <= 1e-6f;
}

vec3 swing_facing(const actor *a) {
    return is_vertical(a->pub.aim) ? a->pub.aim : a->pub.facing;
}

bool arc_contains(vec3 facing, float arc_deg, vec3 direction) {
    // Facing straight up or down there is no view from above, and the arc is a cone.
    if (!is_vertical(facing)) {
        facing = vec3_horizontal(facing);
        direction = vec3_horizontal(direction);
    }
    if (vec3_length_squared(direction) < 1e-12f) return true;
    return vec3_angle(facing, direction) <= arc_deg / 2 + 1e-3f;
}

bool attack_seen_position(const world *w, const attack *at, const actor *other, vec3 *position) {
    return history_position(w, other, at->claim.view_tick + (w->clock - at->began_clock),
                            at->claim.view_fraction, position);
}

uint32_t attack_socket(const world *w, const actor *a, const attack *at, const actor *other,
                       vec3 centre) {
    if (other->pub.id == at->claim.lock_target_id) return at->socket;
    return socket_in_sight(w, a, other, centre);
}

vec3 attack_direction(const world *w, const actor *a, const attack *at, vec3 direction,
                      bool rewind) {
    const actor *target = actor_find(w, at->claim.lock_target_id);
    if (actor_is_gone(target) || at->salvo_size) return direction; // only a lock assists
    vec3 centre = target->pub.position;
    if (rewind) attack_seen_position(w, at, target, &centre);
    return assist_attack_direction(w, a, direction, socket_position(w, target, at->socket, centre));
}

static bool is_preferred(select_rule rule, vec3 eye, const actor *other, const actor *best) {
    if (!best) return true;
    if (rule == SELECT_HIGHEST_HEALTH && other->pub.health != best->pub.health)
        return other->pub.health > best->pub.health;
    return vec3_distance(eye, other->pub.position) < vec3_distance(eye, best->pub.position);
}

static lockon_id select_now(const world *w, const actor *a, const attack *at) {
    select_rule rule = attack_weapon(w, at)->select;
    if (rule == SELECT_LOCKED || at->salvo_size) return at->claim.lock_target_id;
    if (actor_is_jammed(a)) return 0;
    const targeting_profile *profile = profile_for_weapon(w, a, at->weapon);
    if (rule == SELECT_LAST_HITTER) {
        const actor *hitter = actor_find(w, a->fighter.last_hitter_id);
        return hitter && acquire_admits(w, a, profile, hitter) ? hitter->pub.id : 0;
    }
    const actor *best = NULL;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const actor *other = &w->actors[slot];
        if (other->alive && other != a && is_preferred(rule, actor_eye(a), other, best) &&
            acquire_admits(w, a, profile, other))
            best = other;
    }
    return best ? best->pub.id : 0;
}

seeker attack_select_target(const world *w, const actor *a, attack *at) {
    if (at->snapshot_target_id) return seeker_start(w, at->snapshot_target_id, at->snapshot_socket);
    lockon_id target_id = select_now(w, a, at);
    const actor *target = actor_find(w, target_id);
    uint32_t socket = target ? attack_socket(w, a, at, target, target->pub.position) : 0;
    if (attack_weapon(w, at)->guidance.tracking == TRACKING_SNAPSHOT) {
        at->snapshot_target_id = target_id;
        at->snapshot_socket = (uint8_t)socket;
    }
    return seeker_start(w, target_id, socket);
}

// Where a shot that leaves now meets the target, from `offset` away after this tick's movement.
static vec3 lead(const world *w, const weapon_settings *weapon, vec3 offset, vec3 velocity) {
    // The shot has yet to fly this tick. Speeding up is as good as leaving late at full speed.
    float late_s = (1 - weapon->speed_up_from_m_s / weapon->speed_m_s) *
                   (float)weapon->speed_up_ticks * w->tick_s / 2;
    vec3 start = vec3_add_scaled(offset, velocity, late_s - w->tick_s);
    float time_s = guidance_intercept_s(start, velocity, weapon->speed_m_s);
    return time_s > 0 ? vec3_add_scaled(start, velocity, time_s) : offset;
}

vec3 launch_direction(const world *w, const attack *at, const seeker *s, vec3 from, vec3 aim) {
    const weapon_settings *weapon = attack_weapon(w, at);
    const actor *target = actor_find(w, s->target_id);
    if (weapon->launch == LAUNCH_AIM || actor_is_gone(target)) return aim;
    if (at->snapshot_taken) return vec3_unit_or(vec3_sub(at->frozen_point, from), aim);
    vec3 offset = vec3_sub(socket_position(w, target, s->socket, target->pub.position), from);
    if (weapon->launch == LAUNCH_LEAD) offset = lead(w, weapon, offset, target->pub.velocity);
    return vec3_unit_or(offset, aim);
}
