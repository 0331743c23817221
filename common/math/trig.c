#include "math/trig.h"

#define LARGEST_ANGLE_DEG 0x1p23f

// Taylor series, which within 45 degrees of zero are as good as float32.
static float sin_near_zero(float x) {
    float s = x * x;
    return x + x * s * (-1.f / 6 + s * (1.f / 120 + s * (-1.f / 5040 + s * (1.f / 362880))));
}

static float cos_near_zero(float x) {
    float s = x * x;
    return 1 + s * (-1.f / 2 + s * (1.f / 24 + s * (-1.f / 720 + s * (1.f / 40320))));
}

static int32_t nearest_integer(float value) {
    return (int32_t)(value + copysignf(0.5f, value));
}

typedef struct sin_cos {
    float sin, cos;
} sin_cos;

// In degrees the reduction is exact. A look-up stands where a branch would be
// guessed wrongly half of the time.
static inline sin_cos sin_and_cos(float angle_deg) {
    if (!(fabsf(angle_deg) < LARGEST_ANGLE_DEG)) angle_deg = 0;
    int32_t quarter = nearest_integer(angle_deg / 90);
    float rest = (angle_deg - (float)quarter * 90) * RADIANS_PER_DEGREE;
    float sine = sin_near_zero(rest), cosine = cos_near_zero(rest);
    const float by_quadrant[] = {sine, cosine, 0 - sine, 0 - cosine};
    return (sin_cos){by_quadrant[(uint32_t)quarter % 4], by_quadrant[((uint32_t)quarter + 1) % 4]};
}

float trig_sin(float angle_deg) {
    return sin_and_cos(angle_deg).sin;
}

float trig_cos(float angle_deg) {
    return sin_and_cos(angle_deg).cos;
}

float trig_tan(float angle_deg) {
    return trig_sin(angle_deg) / trig_cos(angle_deg);
}

// For a slope from 0 to 1. Steep ones are measured from 45 degrees, where the series is short.
static float atan_octant(float slope) {
    bool steep = slope > 0.41421356f;
    float x = steep ? (slope - 1) / (slope + 1) : slope;
    float s = x * x;
    float tail = 1.f / 9 + s * (-1.f / 11 + s * (1.f / 13 + s * (-1.f / 15)));
    float radians = x + x * s * (-1.f / 3 + s * (1.f / 5 + s * (-1.f / 7 + s * tail)));
    return (steep ? 45.f : 0.f) + radians * DEGREES_PER_RADIAN;
}

float trig_atan2(float y, float x) {
    float rise = fabsf(y), run = fabsf(x);
    if (rise == 0 && run == 0) return 0;
    float angle = rise <= run ? atan_octant(rise / run) : 90 - atan_octant(run / rise);
    if (x < 0) angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

float trig_asin(float sine) {
    sine = float_clamp(sine, -1, 1);
    return trig_atan2(sine, sqrtf((1 - sine) * (1 + sine)));
}

float trig_acos(float cosine) {
    cosine = float_clamp(cosine, -1, 1);
    return trig_atan2(sqrtf((1 - cosine) * (1 + cosine)), cosine);
}

float trig_wrap(float angle_deg) {
    if (!(fabsf(angle_deg) < LARGEST_ANGLE_DEG)) return 0;
    if (fabsf(angle_deg) <= 180) return angle_deg;
    return float_clamp(angle_deg - 360 * (float)nearest_integer(angle_deg / 360), -180, 180);
}

float trig_decay(float halvings) {
    if (!(halvings < 63)) return 0;
    int32_t whole = nearest_integer(float_max(halvings, 0));
    float x = ((float)whole - float_max(halvings, 0)) * 0.69314718f;
    float tail = 1.f / 24 + x * (1.f / 120 + x * (1.f / 720 + x * (1.f / 5040)));
    return (1 + x * (1 + x * (1.f / 2 + x * (1.f / 6 + x * tail)))) / (float)(UINT64_C(1) << whole);
}

vec3 vec3_from_angles(float yaw_deg, float pitch_deg) {
    sin_cos yaw = sin_and_cos(yaw_deg), pitch = sin_and_cos(pitch_deg);
    return (vec3){pitch.cos * yaw.cos, pitch.sin, pitch.cos * yaw.sin};
}

float vec3_yaw(vec3 v) {
    return trig_atan2(v.z, v.x);
}

float vec3_pitch(vec3 v) {
    return trig_atan2(v.y, vec3_length(vec3_horizontal(v)));
}

float vec3_angle(vec3 a, vec3 b) {
    return trig_atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

vec3 vec3_right_of(vec3 forward) {
    return vec3_unit_or((vec3){-forward.z, 0, forward.x}, (vec3){0, 0, 1});
}

vec3 vec3_turn_towards(vec3 from, vec3 to, float max_deg) {
    if (vec3_angle(from, to) <= max_deg) return to;
    vec3 side = vec3_unit_or(vec3_cross(vec3_cross(from, to), from), vec3_right_of(from));
    vec3 turned = vec3_add_scaled(vec3_scale(from, trig_cos(max_deg)), side, trig_sin(max_deg));
    return vec3_unit_or(turned, from);
}
