// Every lane of a block computes each law that the block holds and selects its own, so the loops
// over lanes have no branch and the compiler vectorises them. Each lane does the same IEEE
// operations in the same order at any width.
#include "combat/guidance.h"

#include <assert.h>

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

// Unrolled first, a loop over lanes would not become vector instructions.
#if defined(__GNUC__) && !defined(__clang__)
#define FOR_EACH_LANE(i) _Pragma("GCC unroll 1") for (uint32_t i = 0; (i) < LANES; (i)++)
#else
#define FOR_EACH_LANE(i) for (uint32_t i = 0; (i) < LANES; (i)++)
#endif

// Squared lengths below this have no direction.
#define TINY_SQUARED 1e-12f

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

// The time that one or two iterations give in place of the `exact` one; 0 if that is.
LANE_FUNCTION float iterated_s(bool twice, vec3 offset, vec3 velocity, float speed, float exact) {
    float pace = 1 / float_max(speed, 1e-3f);
    float first = vec3_length(offset) * pace;
    float second = vec3_length(vec3_add_scaled(offset, velocity, first)) * pace;
    float estimate = twice ? second : first;
    // An estimate can put a fast, oncoming target behind the shot. The root never does.
    float ahead = vec3_length_squared(offset) + vec3_dot(offset, velocity) * estimate;
    return float_min(ahead, exact) > 0 ? estimate : exact;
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

// ---- The passes over one block

typedef struct vec3_block {
    float x[LANES], y[LANES], z[LANES];
} vec3_block;

// What one pass leaves for the next.
typedef struct draft {
    int32_t laws; // of all its lanes
    vec3_block offset, aim, side;
    float lead_s[LANES], chord_squared[LANES], side_squared[LANES];
} draft;

LANE_FUNCTION vec3 lane_of(const vec3_block *b, uint32_t i) {
    return (vec3){b->x[i], b->y[i], b->z[i]};
}

LANE_FUNCTION void set_lane(vec3_block *b, uint32_t i, vec3 v) {
    b->x[i] = v.x;
    b->y[i] = v.y;
    b->z[i] = v.z;
}

LANE_FUNCTION vec3 target_velocity(const order_block *o, uint32_t i) {
    return (vec3){o->velocity_x[i], o->velocity_y[i], o->velocity_z[i]};
}

LANE_FUNCTION void pursue(draft *restrict d, const order_block *restrict o, float tick_s) {
    int32_t laws = 0;
    FOR_EACH_LANE(i) {
        laws |= o->law[i];
        vec3 moved = {o->offset_x[i], o->offset_y[i], o->offset_z[i]};
        set_lane(&d->aim, i, moved);
        // The flight is still where the tick began. Predicting from where the target was at that
        // same moment keeps an intercept exact at any tick rate.
        set_lane(&d->offset, i, vec3_add_scaled(moved, target_velocity(o, i), -tick_s));
    }
    d->laws = laws;
}

LANE_FUNCTION void solve(draft *restrict d, const flight_block *restrict f,
                         const order_block *restrict o) {
    if (!(d->laws & STEER_ANY_INTERCEPT)) return;
    FOR_EACH_LANE(i) {
        float exact = intercept_s(lane_of(&d->offset, i), target_velocity(o, i), f->speed_m_s[i]);
        d->lead_s[i] = o->law[i] & STEER_ANY_INTERCEPT ? exact : 0;
    }
}

LANE_FUNCTION void iterate(draft *restrict d, const flight_block *restrict f,
                           const order_block *restrict o) {
    if (!(d->laws & (STEER_INTERCEPT_ONCE | STEER_INTERCEPT_TWICE))) return;
    FOR_EACH_LANE(i) {
        float estimate = iterated_s(o->law[i] == STEER_INTERCEPT_TWICE, lane_of(&d->offset, i),
                                    target_velocity(o, i), f->speed_m_s[i], d->lead_s[i]);
        d->lead_s[i] = o->law[i] == STEER_INTERCEPT_EXACT ? d->lead_s[i] : estimate;
    }
}

LANE_FUNCTION void lead(draft *restrict d, const order_block *restrict o) {
    if (!(d->laws & STEER_ANY_INTERCEPT)) return;
    FOR_EACH_LANE(i) {
        vec3 ahead = vec3_add_scaled(lane_of(&d->offset, i), target_velocity(o, i), d->lead_s[i]);
        set_lane(&d->aim, i, pick(d->lead_s[i] > 0, ahead, lane_of(&d->aim, i)));
    }
}

LANE_FUNCTION void follow_sight_line(draft *restrict d, const flight_block *restrict f,
                                     const order_block *restrict o, float tick_s) {
    if (!(d->laws & STEER_PN)) return;
    FOR_EACH_LANE(i) {
        vec3 heading = flight_heading(f, i);
        vec3 relative = vec3_add_scaled(target_velocity(o, i), heading, -f->speed_m_s[i]);
        vec3 turned = navigate(heading, lane_of(&d->offset, i), relative, o->gain[i] * tick_s);
        set_lane(&d->aim, i, pick(o->law[i] == STEER_PN, turned, lane_of(&d->aim, i)));
    }
}

// Makes the aim a unit vector, which is the heading itself for a lane that does not steer.
LANE_FUNCTION void settle_aim(draft *restrict d, const flight_block *restrict f,
                              const order_block *restrict o) {
    FOR_EACH_LANE(i) {
        vec3 aim = lane_of(&d->aim, i);
        float length_squared = vec3_length_squared(aim);
        vec3 unit = vec3_scale(aim, 1 / sqrtf(float_max(length_squared, TINY_SQUARED)));
        float steers = o->law[i] == STEER_NOT ? 0 : length_squared;
        set_lane(&d->aim, i, pick(steers > TINY_SQUARED, unit, flight_heading(f, i)));
    }
}

// How far the aim is from the heading, and which way, square to the heading, it lies.
LANE_FUNCTION void find_side(draft *restrict d, const flight_block *restrict f) {
    FOR_EACH_LANE(i) {
        vec3 heading = flight_heading(f, i), gap = vec3_sub(lane_of(&d->aim, i), heading);
        d->chord_squared[i] = vec3_length_squared(gap);
        vec3 side = vec3_add_scaled(gap, heading, -vec3_dot(gap, heading));
        set_lane(&d->side, i, side);
        d->side_squared[i] = vec3_length_squared(side);
    }
}

LANE_FUNCTION int32_t is_reversal(const draft *d, uint32_t i) {
    return (d->chord_squared[i] > 2) & (d->side_squared[i] < 1e-6f);
}

// Straight behind, any way round will do: to the right, or towards +Z from the vertical.
LANE_FUNCTION void break_reversals(draft *restrict d, const flight_block *restrict f) {
    int32_t any = 0;
    FOR_EACH_LANE(i) any |= is_reversal(d, i);
    for (uint32_t i = 0; any && i < LANES; i++) {
        if (!is_reversal(d, i)) continue;
        vec3 h = flight_heading(f, i);
        vec3 right = fabsf(h.y) < 0.999f ? (vec3){-h.z, 0, h.x} : (vec3){0, -h.z, h.y};
        set_lane(&d->side, i, right);
        d->side_squared[i] = vec3_length_squared(right);
    }
}

LANE_FUNCTION void turn(const draft *restrict d, flight_block *restrict f,
                        const order_block *restrict o) {
    FOR_EACH_LANE(i) {
        vec3 side = lane_of(&d->side, i);
        float reach = o->cap_sine[i] / sqrtf(float_max(d->side_squared[i], 1e-30f));
        vec3 ahead = vec3_scale(flight_heading(f, i), 1 - o->cap_chord_squared[i] / 2);
        vec3 capped = vec3_add_scaled(ahead, side, reach);
        // One Newton step keeps rounding from building up in the length.
        capped = vec3_scale(capped, 1.5f - 0.5f * vec3_length_squared(capped));
        bool within_cap = d->chord_squared[i] <= o->cap_chord_squared[i];
        flight_set_heading(f, i, pick(within_cap, lane_of(&d->aim, i), capped));
    }
}

// One long chain of roots and divisions would leave the processor waiting. Short passes over
// several blocks let it overlap them.
LANE_FUNCTION void steer_run(flight_block *restrict f, const order_block *restrict o, size_t count,
                             float tick_s) {
    draft d[RUN_BLOCKS];
    for (size_t i = 0; i < count; i++) pursue(&d[i], &o[i], tick_s);
    for (size_t i = 0; i < count; i++) solve(&d[i], &f[i], &o[i]);
    for (size_t i = 0; i < count; i++) iterate(&d[i], &f[i], &o[i]);
    for (size_t i = 0; i < count; i++) lead(&d[i], &o[i]);
    for (size_t i = 0; i < count; i++) follow_sight_line(&d[i], &f[i], &o[i], tick_s);
    for (size_t i = 0; i < count; i++) settle_aim(&d[i], &f[i], &o[i]);
    for (size_t i = 0; i < count; i++) find_side(&d[i], &f[i]);
    for (size_t i = 0; i < count; i++) break_reversals(&d[i], &f[i]);
    for (size_t i = 0; i < count; i++) turn(&d[i], &f[i], &o[i]);
}

#if HAS_AVX2_PATH
__attribute__((target("avx2"))) static void steer_avx2(flight_block *restrict flights,
                                                       const order_block *restrict orders,
                                                       size_t count, float tick_s) {
    steer_run(flights, orders, count, tick_s);
}
#endif

static void steer_baseline(flight_block *restrict flights, const order_block *restrict orders,
                           size_t count, float tick_s) {
    steer_run(flights, orders, count, tick_s);
}

void guidance_steer(flight_block *flights, const order_block *orders, size_t count, float tick_s) {
    assert(count <= RUN_BLOCKS);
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
