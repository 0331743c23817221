// Every lane computes every law and selects its own, so the loop has no branch and the compiler
// vectorises it. Each lane does the same IEEE operations in the same order at any width.
#include "guidance.h"

#include "common/trig.h"

#if defined(__GNUC__)
#define LANE_FUNCTION static inline __attribute__((always_inline))
#else
#define LANE_FUNCTION static inline
#endif

#if defined(__GNUC__) && defined(__x86_64__) && !defined(LOCKON_NO_AVX2)
#define HAS_AVX2_PATH 1
#else
#define HAS_AVX2_PATH 0
#endif

// Squared lengths below this have no direction.
#define TINY_SQUARED 1e-12f

turn_cap turn_cap_from_rate(float rate_deg_s, float tick_s) {
    float angle_deg = rate_deg_s * tick_s;
    if (angle_deg >= 180) return (turn_cap){.chord_squared = 5}; // the longest chord squared is 4
    float chord = 2 * trig_sin(angle_deg / 2);
    return (turn_cap){chord * chord, trig_sin(angle_deg)};
}

LANE_FUNCTION vec3 pick(bool first, vec3 a, vec3 b) {
    return (vec3){first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

// The smaller positive root of |offset + velocity t| = speed t, in the form that stays exact as
// the two speeds become equal.
LANE_FUNCTION float intercept_s(vec3 offset, vec3 velocity, float speed) {
    float a = vec3_length_squared(velocity) - speed * speed;
    float b = vec3_dot(offset, velocity);
    float c = vec3_length_squared(offset);
    float discriminant = b * b - a * c;
    float divisor = sqrtf(float_max(discriminant, 0)) - b;
    float time = c / float_max(divisor, 1e-6f);
    float real = discriminant >= 0 ? time : 0;
    return divisor > 1e-6f ? real : 0;
}

float guidance_intercept_s(vec3 offset, vec3 velocity, float speed_m_s) {
    return intercept_s(offset, velocity, speed_m_s);
}

// How far ahead of the start of the tick an intercept law expects to meet the target; 0 if never.
LANE_FUNCTION float lead_s(int32_t law, vec3 offset, vec3 velocity, float speed) {
    float exact = intercept_s(offset, velocity, speed);
    float pace = 1 / float_max(speed, 1e-3f);
    float once = vec3_length(offset) * pace;
    float twice = vec3_length(vec3_add_scaled(offset, velocity, once)) * pace;
    float estimate = law == STEER_INTERCEPT_ONCE ? once : twice;
    // An estimate can put a fast, oncoming target behind the shot. The root never does.
    float ahead = vec3_dot(vec3_add_scaled(offset, velocity, estimate), offset);
    float checked = ahead > 0 ? estimate : exact;
    float chosen = law == STEER_INTERCEPT_EXACT ? exact : checked;
    return exact > 0 ? chosen : 0;
}

// The heading turned by `gain` times this tick's rotation of the line of sight, up to a right
// angle. Not of unit length.
LANE_FUNCTION vec3 navigate(vec3 heading, vec3 offset, vec3 relative_velocity, float gain_s) {
    float scale = gain_s / float_max(vec3_length_squared(offset), 1e-6f);
    vec3 turn = vec3_scale(vec3_cross(vec3_cross(offset, relative_velocity), heading), scale);
    // `half` has the tangent of half the angle as its length, to third order.
    vec3 half = vec3_scale(turn, 0.5f + float_min(vec3_length_squared(turn), 4) * (1.0f / 24));
    float along = float_max(1 - vec3_length_squared(half), 0);
    return vec3_add_scaled(vec3_scale(heading, along), half, 2);
}

LANE_FUNCTION vec3 turn_towards(vec3 heading, vec3 wanted, turn_cap cap) {
    vec3 gap = vec3_sub(wanted, heading);
    float chord_squared = vec3_length_squared(gap);
    vec3 side = vec3_add_scaled(gap, heading, -vec3_dot(gap, heading));
    // Straight behind, any way round will do: to the right, or towards +Z from the vertical.
    vec3 right = pick(fabsf(heading.y) < 0.999f, (vec3){-heading.z, 0, heading.x},
                      (vec3){0, -heading.z, heading.y});
    float reversal_below = chord_squared > 2 ? 1e-6f : -1;
    side = pick(vec3_length_squared(side) < reversal_below, right, side);
    float reach = cap.sine / sqrtf(float_max(vec3_length_squared(side), 1e-30f));
    vec3 capped = vec3_add_scaled(vec3_scale(heading, 1 - cap.chord_squared / 2), side, reach);
    // One Newton step keeps rounding from building up in the length.
    capped = vec3_scale(capped, 1.5f - 0.5f * vec3_length_squared(capped));
    return pick(chord_squared <= cap.chord_squared, wanted, capped);
}

LANE_FUNCTION void steer_block(flight_block *restrict f, const order_block *restrict o,
                               float tick_s) {
    for (uint32_t i = 0; i < LANES; i++) {
        int32_t law = o->law[i];
        float speed = f->speed_m_s[i];
        vec3 heading = flight_heading(f, i);
        vec3 moved = {o->offset_x[i], o->offset_y[i], o->offset_z[i]};
        vec3 velocity = {o->velocity_x[i], o->velocity_y[i], o->velocity_z[i]};
        // The flight is still where the tick began. Predicting from where the target was at that
        // same moment keeps an intercept exact at any tick rate.
        vec3 offset = vec3_add_scaled(moved, velocity, -tick_s);

        float lead = lead_s(law, offset, velocity, speed);
        lead = law == STEER_PURSUIT ? 0 : lead;
        vec3 aim = pick(lead > 0, vec3_add_scaled(offset, velocity, lead), moved);
        vec3 relative = vec3_add_scaled(velocity, heading, -speed);
        aim = pick(law == STEER_PN, navigate(heading, offset, relative, o->gain[i] * tick_s), aim);

        float length_squared = vec3_length_squared(aim);
        vec3 wanted = vec3_scale(aim, 1 / sqrtf(float_max(length_squared, TINY_SQUARED)));
        turn_cap cap = {o->cap_chord_squared[i], o->cap_sine[i]};
        float steers = law == STEER_NOT ? 0 : length_squared;
        flight_set_heading(
            f, i, pick(steers > TINY_SQUARED, turn_towards(heading, wanted, cap), heading));
    }
}

#if HAS_AVX2_PATH
__attribute__((target("avx2"))) static void steer_avx2(flight_block *restrict flights,
                                                       const order_block *restrict orders,
                                                       size_t count, float tick_s) {
    for (size_t i = 0; i < count; i++) steer_block(&flights[i], &orders[i], tick_s);
}
#endif

static void steer_baseline(flight_block *restrict flights, const order_block *restrict orders,
                           size_t count, float tick_s) {
    for (size_t i = 0; i < count; i++) steer_block(&flights[i], &orders[i], tick_s);
}

void guidance_steer(flight_block *flights, const order_block *orders, size_t count, float tick_s) {
#if HAS_AVX2_PATH
    if (__builtin_cpu_supports("avx2")) {
        steer_avx2(flights, orders, count, tick_s);
        return;
    }
#endif
    steer_baseline(flights, orders, count, tick_s);
}

const char *guidance_instruction_set(void) {
#if HAS_AVX2_PATH
    if (__builtin_cpu_supports("avx2")) return "avx2";
#endif
    return "baseline";
}
