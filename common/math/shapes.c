#include "math/shapes.h"

vec3 capsule_axis_nearest(capsule c, vec3 point) {
    float half = capsule_half_axis(c);
    return (vec3){c.centre.x, float_clamp(point.y, c.centre.y - half, c.centre.y + half),
                  c.centre.z};
}

vec3 capsule_axis_nearest_ray(capsule c, vec3 from, vec3 direction) {
    vec3 level = vec3_horizontal(direction);
    float level_squared = vec3_length_squared(level);
    if (level_squared < 1e-12f)
        return capsule_axis_nearest(c, (vec3){0, direction.y > 0 ? INFINITY : -INFINITY, 0});
    float along = float_max(vec3_dot(vec3_sub(c.centre, from), level) / level_squared, 0);
    return capsule_axis_nearest(c, vec3_add_scaled(from, direction, along));
}

float capsule_distance(capsule c, vec3 point) {
    return vec3_distance(point, capsule_axis_nearest(c, point)) - c.radius;
}

// Where the centre of `a` must be for the two to touch.
static capsule capsule_sum(capsule a, capsule b) {
    float radius = a.radius + b.radius;
    return (capsule){b.centre, radius, 2 * (capsule_half_axis(a) + capsule_half_axis(b) + radius)};
}

bool capsules_overlap(capsule a, capsule b) {
    return capsule_distance(capsule_sum(a, b), a.centre) < 0;
}

vec3 segment_nearest(vec3 a, vec3 b, vec3 point) {
    vec3 along = vec3_sub(b, a);
    float length_squared = vec3_length_squared(along);
    if (length_squared == 0) return a;
    float fraction = vec3_dot(vec3_sub(point, a), along) / length_squared;
    return vec3_add_scaled(a, along, float_clamp(fraction, 0, 1));
}

vec3 segments_gap(vec3 a0, vec3 a1, vec3 b0, vec3 b1) {
    // Start where the two lines are nearest, then let each segment in turn clamp the other's point.
    vec3 a = vec3_sub(a1, a0), b = vec3_sub(b1, b0);
    vec3 across = vec3_cross(a, b);
    float skew = vec3_length_squared(across);
    float fraction = skew > 0 ? vec3_dot(vec3_cross(vec3_sub(b0, a0), b), across) / skew : 0;
    vec3 on_b = segment_nearest(b0, b1, vec3_add_scaled(a0, a, float_clamp(fraction, 0, 1)));
    return vec3_sub(segment_nearest(a0, a1, on_b), on_b);
}

// When a point at `offset` from the origin first comes within `radius` of it.
static bool enter_ball(vec3 offset, vec3 motion, float radius, float *fraction) {
    if (vec3_length_squared(offset) <= radius * radius) {
        *fraction = 0;
        return true;
    }
    float approach = -vec3_dot(offset, motion);
    float length_squared = vec3_length_squared(motion);
    if (approach <= 0 || length_squared == 0) return false;
    // Working back from the nearest point keeps its digits where the usual quadratic loses them:
    // on a long ray at a small body.
    float nearest = approach / length_squared;
    float depth = radius * radius - vec3_length_squared(vec3_add_scaled(offset, motion, nearest));
    if (depth < 0) return false;
    float entry = float_max(nearest - sqrtf(depth / length_squared), 0);
    if (!(entry <= 1)) return false;
    *fraction = entry;
    return true;
}

bool sweep_sphere_sphere(vec3 from, vec3 motion, float radius, vec3 centre, float other_radius,
                         float *fraction) {
    return enter_ball(vec3_sub(from, centre), motion, radius + other_radius, fraction);
}

bool sweep_sphere_capsule(vec3 from, vec3 motion, float radius, capsule other, float *fraction) {
    vec3 offset = vec3_sub(from, other.centre);
    float reach = radius + other.radius, half = capsule_half_axis(other), entry;
    if (!enter_ball(vec3_horizontal(offset), vec3_horizontal(motion), reach, &entry)) return false;
    float y = offset.y + motion.y * entry;
    if (fabsf(y) <= half) {
        *fraction = entry;
        return true;
    }
    // Within the endless cylinder but past one end, the only way in is through that cap.
    offset.y -= y > 0 ? half : -half;
    return enter_ball(offset, motion, reach, fraction);
}

bool sweep_capsule_capsule(capsule moving, vec3 motion, capsule other, float *fraction) {
    return sweep_sphere_capsule(moving.centre, motion, 0, capsule_sum(moving, other), fraction);
}
