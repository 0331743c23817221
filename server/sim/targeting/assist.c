#include "targeting/assist.h"

#include "math/trig.h"
#include "world/sockets.h"

// The share of the profile's assist that the player has left on.
static float assist_strength(const world *w, const actor *a) {
    return a->posed ? 0 : 1 - w->seats[a->slot].preferences.assist_reduction;
}

static const assist_settings *assist_of(const world *w, const actor *a) {
    return &w->settings.profiles[a->pub.profile].assist;
}

static vec3 heading_of(vec3 direction, vec3 fallback) {
    return vec3_unit_or(vec3_horizontal(direction), fallback);
}

// Whichever of two headings is nearer to `wanted`.
static vec3 nearer_heading(vec3 a, vec3 b, vec3 wanted) {
    return vec3_dot(a, wanted) >= vec3_dot(b, wanted) ? a : b;
}

static void turn_to_target(const world *w, actor *a, float strength) {
    const lockon_lock *lock = &a->pub.lock;
    const actor *target = actor_find(w, lock->target_id);
    vec3 offset =
        vec3_sub(socket_position(w, target, lock->socket, target->pub.position), actor_eye(a));
    float max_deg = float_min(assist_of(w, a)->turn_rate_deg_s * w->tick_s, 180) * strength;

    // The cap holds the server's turning, not the player's, who may look at the target at once.
    vec3 wanted = heading_of(offset, a->pub.facing);
    vec3 from = nearer_heading(a->pub.facing, heading_of(a->pub.aim, a->pub.facing), wanted);
    a->pub.facing = heading_of(vec3_turn_towards(from, wanted, max_deg), from);

    if (vec3_length_squared(a->input.input.aim) == 0) {
        a->pub.aim = vec3_turn_towards(a->pub.aim, vec3_unit_or(offset, a->pub.aim), max_deg);
    }
}

void facing_stage(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive || a->posed || a->fighter.carried) continue;
        float strength = assist_strength(w, a);
        if (a->pub.lock.mode == LOCKON_MODE_HARD && strength > 0 &&
            !movement_is_dodging(&a->movement)) {
            turn_to_target(w, a, strength);
        } else {
            a->pub.facing = heading_of(a->pub.aim, a->pub.facing);
        }
    }
}

static vec3 face_within_yaw(const actor *a, vec3 direction, vec3 to_target, float max_yaw_deg) {
    vec3 wanted = heading_of(to_target, a->pub.facing);
    vec3 from = nearer_heading(a->pub.facing, heading_of(direction, a->pub.facing), wanted);
    if (vec3_angle(from, wanted) <= max_yaw_deg) return to_target;
    vec3 heading = vec3_turn_towards(from, wanted, max_yaw_deg);
    vec3 level = vec3_scale(heading, vec3_length(vec3_horizontal(direction)));
    return vec3_unit_or((vec3){level.x, direction.y, level.z}, direction);
}

vec3 assist_attack_direction(const world *w, const actor *a, vec3 direction, vec3 target_point) {
    float strength = assist_strength(w, a);
    if (strength == 0 || a->pub.lock.mode == LOCKON_MODE_NONE) return direction;
    const assist_settings *assist = assist_of(w, a);
    vec3 to_target = vec3_unit_or(vec3_sub(target_point, actor_eye(a)), direction);
    if (a->pub.lock.mode == LOCKON_MODE_HARD) {
        return face_within_yaw(a, direction, to_target, assist->attack_yaw_deg * strength);
    }
    float bias_deg =
        float_min(vec3_angle(direction, to_target) * assist->soft_bias, assist->soft_bias_max_deg);
    return vec3_turn_towards(direction, to_target, bias_deg * strength);
}
