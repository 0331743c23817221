// A solid sphere, as something that lines of sight may cross.
#ifndef COMMON_SPHERE_H
#define COMMON_SPHERE_H

#include "math/vec3.h"

typedef struct sphere {
    vec3 centre;
    float radius;
} sphere;

// Whether any of the way from `from` to `from + motion` is within the ball, or comes within
// `margin` of it while closing on it. Sight asks this of every cloud, so it rarely divides.
static inline bool sphere_meets(sphere b, vec3 from, vec3 motion, float margin) {
    vec3 offset = vec3_sub(b.centre, from);
    float along = vec3_dot(offset, motion), reach = b.radius + margin;
    float distance_squared = vec3_length_squared(offset);
    if (along <= 0) return distance_squared < b.radius * b.radius;
    // Most are missed by a long way. The slack covers what this subtraction loses to rounding.
    float length_squared = vec3_length_squared(motion);
    if ((distance_squared * 0.999f - reach * reach) * length_squared > along * along) return false;
    vec3 gap =
        vec3_add_scaled(offset, motion, along < length_squared ? -along / length_squared : -1);
    return vec3_length_squared(gap) < reach * reach;
}

#endif
