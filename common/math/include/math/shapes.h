// Distances and sweeps between points, segments, spheres and upright capsules.
//
// A sweep gives the first contact as a fraction of the motion, 0 to 1 with both ends included; it
// is 0 for shapes that touch from the start. For two moving shapes, pass the difference of their
// motions. A radius of 0 makes a ray.
#ifndef COMMON_SHAPES_H
#define COMMON_SHAPES_H

#include "math/vec3.h"

typedef struct bounds {
    vec3 min, max;
} bounds;

// Upright. `height` includes both caps; at twice the radius or less it is a sphere.
typedef struct capsule {
    vec3 centre;
    float radius, height;
} capsule;

// From the centre of a capsule to the centre of either cap.
static inline float capsule_half_axis(capsule c) {
    return float_max(c.height * 0.5f - c.radius, 0);
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z)};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z)};
}

static inline bounds bounds_union(bounds a, bounds b) {
    return (bounds){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

// The point of the box that is nearest to `point`: itself, if it is inside.
static inline vec3 bounds_nearest(bounds b, vec3 point) {
    return vec3_min(vec3_max(point, b.min), b.max);
}

// The point on the capsule's axis that is nearest to `point`.
vec3 capsule_axis_nearest(capsule c, vec3 point);

// The point on the capsule's axis that is nearest to a ray. Of several, the farthest along it.
vec3 capsule_axis_nearest_ray(capsule c, vec3 from, vec3 direction);

// From the surface; negative inside.
float capsule_distance(capsule c, vec3 point);

bool capsules_overlap(capsule a, capsule b);

// The point of the segment from `a` to `b` that is nearest to `point`.
vec3 segment_nearest(vec3 a, vec3 b, vec3 point);

// The shortest vector from the segment b0-b1 to the segment a0-a1.
vec3 segments_gap(vec3 a0, vec3 a1, vec3 b0, vec3 b1);

bool sweep_sphere_sphere(vec3 from, vec3 motion, float radius, vec3 centre, float other_radius,
                         float *fraction);
bool sweep_sphere_capsule(vec3 from, vec3 motion, float radius, capsule other, float *fraction);
bool sweep_capsule_capsule(capsule moving, vec3 motion, capsule other, float *fraction);

#endif
