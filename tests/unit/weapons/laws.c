// Each law's aim vector, straight from the steering loop, against its closed form.
#include "combat/seeker.h"
#include "math/random.h"
#include "math/trig.h"
#include "range.h"

#define TICK_S (1.0f / 60)

typedef struct encounter {
    steering_law law;
    vec3 heading, offset, velocity; // the offset at the start of the tick
    float speed, rate_deg_s, gain;
} encounter;

static vec3 steer(encounter e) {
    flight_block flight = {.speed_m_s = {[3] = e.speed}};
    flight_set_heading(&flight, 3, e.heading);
    vec3 moved = vec3_add_scaled(e.offset, e.velocity, TICK_S);
    turn_cap cap = turn_cap_from_rate(e.rate_deg_s, TICK_S);
    order_block order = {{[3] = e.law},        {[3] = moved.x},      {[3] = moved.y},
                         {[3] = moved.z},      {[3] = e.velocity.x}, {[3] = e.velocity.y},
                         {[3] = e.velocity.z}, {[3] = e.gain},       {[3] = cap.chord_squared},
                         {[3] = cap.sine}};
    guidance_steer(&flight, &order, 1, TICK_S);
    return flight_heading(&flight, 3);
}

static vec3 unit(vec3 v) {
    return vec3_unit_or(v, V(0, 0, 0));
}

// At 20 m/s, at a target 40 m away.
static vec3 aim_at(steering_law law, vec3 velocity) {
    return steer((encounter){law, V(0, 1, 0), V(40, 0, 0), velocity, 20, INFINITY, 0});
}

// How near a shot along `aim` comes to the target that crosses at 10 m/s.
static float miss_m(vec3 aim) {
    vec3 closing = unit(vec3_sub(vec3_scale(aim, 20), V(0, 0, 10)));
    return vec3_length(vec3_cross(V(40, 0, 0), closing));
}

Test(laws, pursuit_heads_for_where_the_target_has_moved_to) {
    assert_near(aim_at(STEER_PURSUIT, V(0, 0, 60)), unit(V(40, 0, 1)), 1e-6);
}

Test(laws, one_iteration_leads_by_distance_over_speed_and_misses_by_2_36_m) {
    vec3 aim = aim_at(STEER_INTERCEPT_ONCE, V(0, 0, 10));
    assert_near(aim, unit(V(40, 0, 20)), 1e-6);
    cr_assert_float_eq(miss_m(aim), 2.36, 0.005);
}

Test(laws, two_iterations_miss_by_0_55_m) {
    vec3 aim = aim_at(STEER_INTERCEPT_TWICE, V(0, 0, 10));
    assert_near(aim, unit(V(40, 0, sqrtf(500))), 1e-6);
    cr_assert_float_eq(miss_m(aim), 0.55, 0.005);
}

Test(laws, the_exact_intercept_closes_the_collision_triangle) {
    assert_near(aim_at(STEER_INTERCEPT_EXACT, V(0, 0, 10)), vec3_from_angles(30, 0), 1e-6);
}

Test(laws, an_intercept_of_an_equally_fast_target_is_found) {
    assert_near(aim_at(STEER_INTERCEPT_EXACT, V(-12, 0, 16)), V(0.6f, 0, 0.8f), 1e-6);
}

Test(laws, a_faster_target_is_met_at_the_earlier_root) {
    // Both roots have 12 m/s across; the earlier has 16 m/s towards the target, the later away.
    assert_near(aim_at(STEER_INTERCEPT_EXACT, V(-50, 0, 12)), V(0.8f, 0, 0.6f), 1e-6);
}

Test(laws, with_no_intercept_every_variant_pursues) {
    for (steering_law law = STEER_INTERCEPT_ONCE; law <= STEER_INTERCEPT_EXACT; law *= 2)
        assert_near(aim_at(law, V(30, 0, 15)), aim_at(STEER_PURSUIT, V(30, 0, 15)), 0);
}

Test(laws, no_intercept_ever_heads_away_from_the_target) {
    rng r = {1};
    int away = 0;
    for (int i = 0; i < 30000; i++) {
        vec3 direction = rng_direction(&r);
        vec3 velocity = vec3_scale(direction, rng_between(&r, 0, 120));
        away += !(aim_at(STEER_INTERCEPT_ONCE + i % 3, velocity).x >= 0);
    }
    assert_equal(away, 0);
}

Test(laws, pn_turns_by_its_gain_times_the_rotation_of_the_line_of_sight) {
    for (int gain = 1; gain <= 5; gain++) {
        vec3 heading = steer(
            (encounter){STEER_PN, V(1, 0, 0), V(4, 0, 0), V(0, 10, 0), 20, INFINITY, (float)gain});
        assert_near(heading, vec3_from_angles(0, gain * 2.5f * TICK_S * DEGREES_PER_RADIAN), 1e-5);
    }
}

Test(laws, pn_holds_a_collision_course) {
    vec3 course = vec3_from_angles(30, 0);
    assert_near(steer((encounter){STEER_PN, course, V(40, 0, 0), V(0, 0, 10), 20, INFINITY, 5}),
                course, 1e-6);
}

Test(laws, the_cap_holds_the_whole_angle_and_turns_the_shortest_way) {
    vec3 wanted = unit(V(-1, 3, 4));
    const float rates_deg_s[] = {0.6f, 30, 480, 5400};
    for (size_t i = 0; i < 4; i++) {
        float cap_deg = rates_deg_s[i] * TICK_S;
        vec3 heading = steer((encounter){STEER_PURSUIT, V(1, 0, 0), wanted, .speed = 20,
                                         .rate_deg_s = rates_deg_s[i]});
        assert_near(heading, vec3_turn_towards(V(1, 0, 0), wanted, cap_deg), 1e-6);
    }
}

Test(laws, a_target_straight_behind_still_gets_a_full_turn) {
    const vec3 headings[] = {V(1, 0, 0), V(0, 1, 0), V(0, -1, 0), V(0.6f, 0, -0.8f)};
    for (size_t i = 0; i < 4; i++) {
        vec3 heading = steer((encounter){STEER_PURSUIT, headings[i], vec3_scale(headings[i], -9),
                                         .speed = 20, .rate_deg_s = 480});
        assert_equal(vec3_angle(headings[i], heading), 8);
        assert_equal(vec3_length(heading), 1);
    }
}

Test(laws, a_target_at_the_same_point_changes_nothing) {
    for (steering_law law = STEER_NOT; law <= STEER_PN; law = law ? 2 * law : STEER_PURSUIT)
        assert_near(steer((encounter){law, V(0, 0, 1), .speed = 20, INFINITY, 3}), V(0, 0, 1), 0);
}
