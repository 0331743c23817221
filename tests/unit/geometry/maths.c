#include "levels.h"

Test(trig, sine_and_cosine_agree_with_the_c_library) {
    for (int i = -72000; i <= 72000; i++) {
        float angle = (float)i * 0.01f;
        if (fabs(trig_sin(angle) - sin(angle * M_PI / 180)) > 2e-7 ||
            fabs(trig_cos(angle) - cos(angle * M_PI / 180)) > 2e-7)
            cr_assert_fail("at %g degrees", angle);
    }
    cr_assert(trig_sin(180) == 0 && trig_cos(90) == 0 && trig_cos(-180) == -1);
    cr_assert(trig_sin(NAN) == 0 && trig_cos(INFINITY) == 1 && trig_wrap(1e30f) == 0);
}

Test(trig, angles_agree_with_the_c_library) {
    rng r = {1};
    for (int i = 0; i < 100000; i++) {
        vec3 p = random_point(&r, (vec3){0}, 1);
        if (fabs(trig_atan2(p.y, p.x) - atan2((double)p.y, p.x) * 180 / M_PI) > 3e-5 ||
            fabs(trig_acos(p.z) - acos((double)p.z) * 180 / M_PI) > 3e-5 ||
            fabs(trig_asin(p.z) - asin((double)p.z) * 180 / M_PI) > 3e-5 ||
            fabs(trig_decay(p.x + 1) - exp2(-(double)(p.x + 1))) > 2e-7)
            cr_assert_fail("at %g %g %g", p.x, p.y, p.z);
    }
    cr_assert(trig_atan2(0, 0) == 0 && trig_acos(1.5f) == 0 && trig_wrap(270) == -90);
}

Test(trig, yaw_grows_to_the_right) {
    cr_assert_eq(vec3_from_angles(90, 0).z, 1);
    cr_assert_eq(vec3_right_of((vec3){1, 0, 0}).z, 1);
    assert_near(vec3_yaw(vec3_from_angles(-130, 20)), -130, 1e-4);
    assert_near(vec3_pitch(vec3_from_angles(-130, 20)), 20, 1e-4);
}

Test(trig, a_turn_keeps_to_its_cap_even_in_a_reversal) {
    rng r = {2};
    for (int i = 0; i < 1000; i++) {
        vec3 from = i % 100 == 0 ? (vec3){0, 1, 0} : rng_direction(&r);
        vec3 to = i % 2 ? rng_direction(&r) : vec3_scale(from, -1);
        vec3 turned = vec3_turn_towards(from, to, 7);
        assert_near(vec3_angle(from, turned), fmin(7, vec3_angle(from, to)), 1e-3);
        assert_near(vec3_angle(turned, to), fmax(0, vec3_angle(from, to) - 7), 1e-3);
    }
}

Test(random, the_sequence_is_splitmix64) {
    rng r = {0};
    cr_assert_eq(rng_next(&r), 0xe220a8397b1dcdafu);
    cr_assert_eq(rng_next(&r), 0x6e789e6aa1b965f4u);
}

Test(hash, order_and_length_count_but_not_the_sign_of_zero) {
    cr_assert_neq(hash_u64(hash_u64(HASH_START, 1), 2), hash_u64(hash_u64(HASH_START, 2), 1));
    cr_assert_neq(hash_bytes(HASH_START, "a\0", 2), hash_bytes(HASH_START, "a", 1));
    cr_assert_eq(hash_float(HASH_START, -0.f), hash_float(HASH_START, 0.f));
}

Test(shapes, a_long_ray_meets_a_small_body_where_it_should) {
    capsule body = {{1500, 0, 0}, 0.05f, 1.8f};
    float fraction;
    cr_assert(sweep_sphere_capsule((vec3){0, 0, 0.04f}, (vec3){2000, 0, 0}, 0, body, &fraction));
    assert_near(fraction * 2000, 1499.97, 1e-3);
    cr_assert_not(
        sweep_sphere_capsule((vec3){0, 0, 0.06f}, (vec3){2000, 0, 0}, 0, body, &fraction));
}

Test(shapes, a_sweep_stops_where_stepping_first_touches) {
    enum { STEPS = 500 };
    rng r = {3};
    int hits = 0;
    for (int i = 0; i < 2000; i++) {
        capsule body = {{0, 0, 0}, 0.4f, rng_between(&r, 0.5f, 3)};
        vec3 from = random_point(&r, body.centre, 2), motion = random_point(&r, body.centre, 4);
        if (i % 5 == 0) motion.x = motion.z = 0;
        float fraction = 2;
        if (sweep_sphere_capsule(from, motion, 0.3f, body, &fraction)) {
            hits++;
            cr_assert_leq(capsule_distance(body, vec3_add_scaled(from, motion, fraction)), 0.3001);
        }
        for (int step = 0; step <= STEPS && (float)step / STEPS < fraction; step++)
            if (capsule_distance(body, vec3_add_scaled(from, motion, (float)step / STEPS)) <
                0.2999f)
                cr_assert_fail("case %d touches earlier", i);
    }
    cr_assert_gt(hits, 200);
}
