#include "weapons/aiming.h"

#include "projectiles/homing.h"
#include "targeting/acquire.h"
#include "targeting/assist.h"
#include "targeting/sight.h"
#include "world/history.h"
#include "world/sockets.h"

vec3 swing_facing(const actor *a) {
    return aim_is_vertical(a->pub.aim) ? a->pub.aim : a->pub.facing;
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
        if (other->alive && other != a &&
            aim_prefers(rule, actor_eye(a), &other->pub, best ? &best->pub : NULL) &&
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

quarry attack_quarry(const world *w, const attack *at, const seeker *s) {
    const actor *target = actor_find(w, s->target_id);
    if (actor_is_gone(target)) return (quarry){0};
    if (at->snapshot_taken) return (quarry){&target->pub, at->frozen_point, true};
    return (quarry){&target->pub, socket_position(w, target, s->socket, target->pub.position),
                    false};
}
