#include "combat/aim.h"

#include "math/trig.h"

bool arc_contains(vec3 facing, float arc_deg, vec3 direction) {
    // Facing straight up or down there is no view from above, and the arc is a cone.
    if (!aim_is_vertical(facing)) {
        facing = vec3_horizontal(facing);
        direction = vec3_horizontal(direction);
    }
    if (vec3_length_squared(direction) < 1e-12f) return true;
    return vec3_angle(facing, direction) <= arc_deg / 2 + 1e-3f;
}

bool aim_prefers(select_rule rule, vec3 eye, const lockon_actor *other, const lockon_actor *best) {
    if (!best) return true;
    if (rule == SELECT_HIGHEST_HEALTH && other->health != best->health)
        return other->health > best->health;
    return vec3_distance(eye, other->position) < vec3_distance(eye, best->position);
}

// Whichever of two headings is nearer to `wanted`.
static vec3 nearer_heading(vec3 a, vec3 b, vec3 wanted) {
    return vec3_dot(a, wanted) >= vec3_dot(b, wanted) ? a : b;
}

vec3 aim_face_target(const lockon_actor *a, vec3 offset, float max_deg) {
    // The cap holds the server's turning, not the player's, who may look at the target at once.
    vec3 wanted = aim_heading(offset, a->facing);
    vec3 from = nearer_heading(a->facing, aim_heading(a->aim, a->facing), wanted);
    return aim_heading(vec3_turn_towards(from, wanted, max_deg), from);
}

static vec3 face_within_yaw(const lockon_actor *a, vec3 direction, vec3 to_target,
                            float max_yaw_deg) {
    vec3 wanted = aim_heading(to_target, a->facing);
    vec3 from = nearer_heading(a->facing, aim_heading(direction, a->facing), wanted);
    if (vec3_angle(from, wanted) <= max_yaw_deg) return to_target;
    vec3 heading = vec3_turn_towards(from, wanted, max_yaw_deg);
    vec3 level = vec3_scale(heading, vec3_length(vec3_horizontal(direction)));
    return vec3_unit_or((vec3){level.x, direction.y, level.z}, direction);
}

vec3 aim_assist(const lockon_actor *a, const assist_settings *assist, float strength,
                vec3 direction, vec3 target_point) {
    if (strength == 0 || a->lock.mode == LOCKON_MODE_NONE) return direction;
    vec3 to_target = vec3_unit_or(vec3_sub(target_point, aim_eye(a)), direction);
    if (a->lock.mode == LOCKON_MODE_HARD) {
        return face_within_yaw(a, direction, to_target, assist->attack_yaw_deg * strength);
    }
    float bias_deg =
        float_min(vec3_angle(direction, to_target) * assist->soft_bias, assist->soft_bias_max_deg);
    return vec3_turn_towards(direction, to_target, bias_deg * strength);
}
