// Vectors. Only + - * / and sqrt, in a fixed order, so that results are the same everywhere.
#ifndef COMMON_VEC3_H
#define COMMON_VEC3_H

#include <math.h>

#include "lockon/types.h"

typedef lockon_vec3 vec3;

// Unlike fminf and fmaxf, these compile to one instruction and agree on the sign of zero.
static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

static inline float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 v, float factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

// a + b * factor
static inline vec3 vec3_add_scaled(vec3 a, vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline vec3 vec3_lerp(vec3 a, vec3 b, float fraction) {
    return vec3_add_scaled(a, vec3_sub(b, a), fraction);
}

static inline float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length_squared(vec3 v) {
    return vec3_dot(v, v);
}

static inline float vec3_length(vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

static inline float vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static inline vec3 vec3_horizontal(vec3 v) {
    return (vec3){v.x, 0, v.z};
}

// The unit vector along `v`, or `fallback` if `v` is too short to have a direction.
static inline vec3 vec3_unit_or(vec3 v, vec3 fallback) {
    float length = vec3_length(v);
    return length > 1e-6f ? vec3_scale(v, 1 / length) : fallback;
}

static inline bool vec3_is_finite(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

#endif
