#include "lockon/camera.h"

#include "../geometry/levels.h"

static lockon_camera *camera;
static lockon_actor self, target;
static lockon_camera_input input;
static lockon_camera_view view;

static float cast(void *m, vec3 from, vec3 motion, float radius, uint32_t surfaces) {
    map_hit hit = {.fraction = 1};
    map_sweep_sphere(m, from, motion, radius, surfaces, &hit);
    return hit.fraction;
}

static void frames(int count) {
    while (count-- > 0) view = *lockon_camera_update(camera, &input, sizeof input);
}

static void begin(void) {
    camera = lockon_camera_create(NULL, 0);
    self = (lockon_actor){.id = 1, .radius = 0.4f, .height = 1.8f, .eye = 0.7f, .aim.x = 1};
    target = self;
    target.id = 2;
    target.position = (vec3){10, 0, 0};
    input = (lockon_camera_input){.elapsed_s = 1.f / 60, .self = &self};
    frames(1);
}

static void end(void) {
    lockon_camera_destroy(camera);
    level_free();
}

TestSuite(camera, .init = begin, .fini = end);

static void lock(lockon_lock_mode mode) {
    self.lock.mode = mode;
    input.target = mode == LOCKON_MODE_NONE ? NULL : &target;
}

static void use_level(void) {
    input.cast = cast;
    input.context = (void *)level_finish();
}

static float degrees_off_pivot(void) {
    vec3 chest = vec3_add(target.position, (vec3){0, 0.36f, 0});
    return vec3_angle(view.forward, vec3_sub(vec3_lerp(self.position, chest, 0.5f), view.position));
}

Test(camera, the_free_view_orbits_as_the_stick_says_and_never_turns_over) {
    input.turn_right_deg = 9;
    frames(10);
    assert_near(vec3_yaw(view.forward), 90, 0.01);
    assert_near(vec3_distance(view.position, (vec3){0, 1.5f, 0}), 4.2, 0.001);
    input.turn_up_deg = 50;
    frames(10);
    assert_near(vec3_pitch(view.forward), 75, 0.01);
}

Test(camera, a_hard_lock_looks_at_the_midpoint_from_behind_the_player) {
    target.position = (vec3){0, 3, -30};
    lock(LOCKON_MODE_HARD);
    frames(20);
    assert_near(degrees_off_pivot(), 0, 0.01);
    assert_near(view.position.z, 4.2, 0.1);
    input.turn_right_deg = 3;
    frames(60);
    assert_near(vec3_yaw(vec3_scale(view.position, -1)), -45, 0.1);
    assert_near(degrees_off_pivot(), 0, 0.01);
}

Test(camera, a_switch_eases_for_150_ms_at_any_frame_rate) {
    for (int rate = 60; rate <= 240; rate *= 2) {
        input.elapsed_s = 1.f / (float)rate;
        target.position = (vec3){10, 0, 0};
        lock(LOCKON_MODE_HARD);
        frames(rate);
        target.id++;
        target.position = (vec3){10, 0, 10};
        frames(1);
        cr_assert_lt(vec3_yaw(view.forward), 3);
        frames(rate / 10 - 1);
        assert_near(vec3_yaw(view.forward), 33.3, 0.1);
        frames(rate / 20);
        assert_near(vec3_yaw(view.forward), 45, 0.01);
    }
}

Test(camera, the_targets_death_returns_the_free_view_over_200_ms) {
    target.position = (vec3){2, 0, 0};
    lock(LOCKON_MODE_HARD);
    frames(30);
    const float locked_deg = vec3_pitch(view.forward);
    lock(LOCKON_MODE_NONE);
    frames(6);
    const float halfway_deg = vec3_pitch(view.forward);
    frames(6);
    cr_assert_gt(fabsf(vec3_pitch(view.forward) - locked_deg), 5);
    assert_near(halfway_deg, (locked_deg + vec3_pitch(view.forward)) / 2, 0.01);
    assert_near(vec3_angle(view.forward, vec3_sub((vec3){0, 1.5f, 0}, view.position)), 0, 0.01);
}

Test(camera, teleports_and_jumps_are_smoothed_over_three_frames) {
    const vec3 start = view.position;
    self.position.z = 9;
    self.teleports++;
    for (int frame = 1; frame <= 3; frame++) {
        frames(1);
        assert_near(view.position.z, 3 * frame, 0.001);
    }
    frames(1);
    self.position.y = 1;
    frames(1);
    assert_near(view.position.y - start.y, 0.5, 0.01);
    frames(3);
    cr_assert_gt(view.position.y - start.y, 0.9f);
}

Test(camera, a_target_that_passes_overhead_does_not_spin_the_view) {
    lock(LOCKON_MODE_HARD);
    for (int frame = 0; frame < 200; frame++) {
        vec3 before = view.forward;
        target.position = (vec3){10 - 0.1f * (float)frame, frame < 5 ? 0 : 3, 0};
        frames(1);
        cr_assert_lt(vec3_angle(before, view.forward), 12, "frame %d", frame);
    }
    assert_near(fabsf(vec3_yaw(view.forward)), 180, 0.1);
}

Test(camera, a_soft_lock_draws_gently_unless_assist_is_off) {
    target.position = (vec3){10, 0, 5};
    lock(LOCKON_MODE_SOFT);
    input.assist_reduction = 1;
    frames(30);
    cr_assert_eq(vec3_yaw(view.forward), 0);
    input.assist_reduction = 0;
    frames(30);
    assert_near(vec3_yaw(view.forward), 9, 3);
    input.turn_right_deg = -1;
    frames(30);
    cr_assert_lt(vec3_yaw(view.forward), 0);
}

Test(camera, a_wall_that_comes_between_pulls_it_in_over_three_frames) {
    level_box((vec3){-2, -5, 2}, (vec3){-1.5f, 5, 20}, LOCKON_SURFACE_WALL);
    use_level();
    float largest_step = 0;
    for (int frame = 0; frame < 40; frame++) {
        float before = view.boom;
        self.position.z += 0.1f;
        frames(1);
        largest_step = float_max(largest_step, before - view.boom);
    }
    assert_near(view.position.x, -1.3, 0.01);
    cr_assert_lt(largest_step, (1 - view.boom) / 2);
    self.position.z = -5;
    frames(40);
    cr_assert_eq(view.boom, 1);
}

Test(camera, it_stops_at_a_hazard_unless_the_player_is_in_it) {
    level_box((vec3){-20, -5, -5}, (vec3){-2, 5, 5}, LOCKON_SURFACE_HAZARD);
    use_level();
    frames(5);
    assert_near(view.position.x, -1.8, 0.01);
    self.position.x = -5;
    frames(40);
    cr_assert_eq(view.boom, 1);
}

Test(camera, the_stick_cannot_swing_it_out_over_a_hazard) {
    level_box((vec3){-20, -1, -20}, (vec3){20, -0.8f, -1.5f}, LOCKON_SURFACE_HAZARD);
    use_level();
    lock(LOCKON_MODE_HARD);
    input.turn_right_deg = 1;
    frames(60);
    assert_near(view.position.z, -1.45, 0.05);
    input.turn_right_deg = -1;
    frames(90);
    assert_near(view.position.z, 2.95, 0.05);
}

Test(camera, numbers_that_are_not_finite_leave_it_finite) {
    lock(LOCKON_MODE_HARD);
    target.position = self.position;
    input.turn_right_deg = input.elapsed_s = NAN;
    frames(3);
    input.elapsed_s = INFINITY;
    target.position.x = NAN;
    frames(3);
    cr_assert(vec3_is_finite(view.position) && vec3_is_finite(view.forward));
}

static void act_at_random(rng *r, const movement_rules *rules, movement_state *body) {
    static lockon_input controls;
    if (rng_below(r, 20) == 0) controls.move = rng_direction(r);
    controls.pressed = rng_below(r, 30) == 0 ? (uint32_t)rng_next(r) : 0;
    movement_step(body, rules, &controls);
    capsule elsewhere = {random_point(r, (vec3){0, 3, 0}, 8), 0.4f, 1.8f};
    if (rng_below(r, 100) == 0 && !map_overlaps(rules->map, elsewhere, MAP_SOLID)) {
        movement_place(body, rules, elsewhere.centre);
        self.teleports++;
    }
    self.position = body->position;
    if (rng_below(r, 40) == 0) {
        lock((lockon_lock_mode)rng_below(r, 3));
        target.id++;
        target.position = random_point(r, self.position, 10);
    }
    input.elapsed_s = rng_between(r, 0, 0.05f);
    input.turn_right_deg = rng_below(r, 10) ? rng_between(r, -4, 4) : rng_between(r, -180, 180);
    input.turn_up_deg = rng_between(r, -8, 8);
}

Test(camera, it_is_never_in_a_wall_nor_behind_one) {
    int pulled_in = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng r = {seed};
        level_mesh_box((vec3){-12, -6, -12}, (vec3){12, 20, 12}, LOCKON_SURFACE_WALL);
        level_clutter(&r, (vec3){0, -2, 0}, 10, 200, false);
        use_level();
        const movement_rules rules = {input.context, &usual_movement, usual_body, .tick_rate = 60};
        movement_state body = {0};
        movement_place(&body, &rules, (vec3){0, 15, 0});
        for (int frame = 0; frame < 1500; frame++) {
            act_at_random(&r, &rules, &body);
            frames(1);
            pulled_in += view.boom < 1;
            vec3 head = vec3_add(self.position, (vec3){0, 0.5f, 0});
            if (map_overlaps(rules.map, (capsule){view.position, 0.19f, 0}, MAP_SOLID) ||
                map_blocked(rules.map, head, view.position, MAP_SOLID))
                cr_assert_fail("seed %d, frame %d", (int)seed, frame);
        }
    }
    cr_assert_gt(pulled_in, 20000);
}

Test(camera, it_rises_no_higher_above_the_eye_than_a_server_counts) {
    input.turn_up_deg = -2;
    frames(60);
    cr_assert(vec3_pitch(view.forward) < -70 && fabsf(view.position.y - 2.7f) < 1e-3f);
    for (int i = 0; i < 30; i++) {
        self.position.y -= 0.5f;
        frames(1);
        cr_assert_leq(view.position.y, self.position.y + 2.701f, "nor while it lags behind a fall");
    }
    lockon_camera_destroy(camera);
    camera = lockon_camera_create(&(lockon_camera_options){.max_height_m = 6},
                                  sizeof(lockon_camera_options));
    frames(60);
    cr_assert_gt(view.position.y, self.position.y + 5);
}
