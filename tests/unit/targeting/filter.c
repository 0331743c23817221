#include "probe.h"

TestSuite(filter, .fini = range_close);

static bool is_candidate_at(vec3 position) {
    place(FOE, position);
    return pick() == FOE;
}

Test(filter, the_mask_chooses_enemies_allies_or_all) {
    const struct {
        const char *mask;
        exclusion enemy, ally;
    } cases[] = {{"enemies", 0, EXCLUDED_TEAM}, {"allies", EXCLUDED_TEAM, 0}, {"all", 0, 0}};
    for (size_t i = 0; i < 3; i++) {
        range_open("targeting: {default: {targets: %s}}", cases[i].mask);
        duel(AHEAD);
        lockon_id ally = ball(RED, V(10, 0, 0));
        cr_assert_eq(pick(), cases[i].ally ? FOE : ally);
        cr_assert_eq(report_on(FOE).excluded, cases[i].enemy);
        cr_assert_eq(report_on(ally).excluded, cases[i].ally);
    }
}

Test(filter, an_actor_never_picks_itself) {
    range_open("targeting: {default: {targets: all}}");
    ball(RED, V(0, 0, 0));
    cr_assert_eq(pick(), 0);
    cr_assert_eq(count_events(LOCKON_EVENT_LOCK_FAILED), 1);
}

Test(filter, the_dead_the_cloaked_and_the_invulnerable_are_out) {
    const uint32_t flags[] = {LOCKON_FLAG_STEALTHED, LOCKON_FLAG_PHASED, LOCKON_FLAG_INVULNERABLE};
    const exclusion why[] = {EXCLUDED_STEALTHED, EXCLUDED_PHASED, EXCLUDED_INVULNERABLE};
    range_open("{}");
    duel(AHEAD);
    for (size_t i = 0; i < 3; i++) {
        set_flags(FOE, flags[i]);
        cr_assert_eq(pick(), 0);
        cr_assert_eq(report_on(FOE).excluded, why[i]);
    }
    set_flags(FOE, LOCKON_FLAG_AIRBORNE | LOCKON_FLAG_SUPER_ARMOR);
    cr_assert_eq(pick(), FOE);
    set_health(FOE, 0);
    cr_assert_eq(pick(), 0);
    cr_assert_eq(report_on(FOE).excluded, EXCLUDED_DEAD);
}

Test(filter, a_dodger_is_out_for_its_first_twelve_frames) {
    range_open("{}");
    duel(AHEAD);
    press(FOE, DODGE);
    run(11);
    tap(LOCK);
    cr_assert_eq(my_lock().target_id, 0);
    tap(LOCK);
    cr_assert_eq(my_lock().target_id, FOE);
}

Test(filter, the_range_includes_both_ends) {
    range_open("targeting: {default: {range: {min: 5, max: 40}}}");
    duel(AHEAD);
    cr_assert(is_candidate_at(V(40, 0, 0)) && is_candidate_at(V(32, 0, 24)));
    cr_assert(is_candidate_at(V(5, 0, 0)) && is_candidate_at(V(4, 0, -3)));
    cr_assert_not(is_candidate_at(V(40.01f, 0, 0)) || is_candidate_at(V(4.99f, 0, 0)));
}

Test(filter, a_flyer_must_be_within_flyer_range) {
    range_open("targeting: {default: {flyerRange: 5}}");
    duel(AHEAD);
    cr_assert(is_candidate_at(V(6, 0, 0)));
    set_flags(FOE, LOCKON_FLAG_FLYING);
    cr_assert_not(is_candidate_at(V(6, 0, 0)));
    cr_assert_eq(report_on(FOE).excluded, EXCLUDED_FLYER_TOO_FAR);
    cr_assert(is_candidate_at(V(5, 0, 0)));
}

Test(filter, distance_angle_and_sight_run_from_the_eye) {
    range_open("map: {boxes: [{min: [1, -9, -9], max: [2, 2.5, 9]}]}");
    duel(V(4, 3, 0));
    cr_assert_eq(pick(), 0);
    change(ME, SET_BODY, .radius = 0.5f, .height = 7, .eye = 3);
    cr_assert_eq(pick(), FOE);
    assert_equal(report_on(FOE).distance_m, 4);
    assert_equal(report_on(FOE).terms.facing, 1);
}

Test(filter, the_cone_is_the_same_about_any_aim) {
    const struct {
        float right_deg, up_deg;
        bool inside;
    } offsets[] = {{39.3f, 0, true}, {-39.3f, 0, true}, {39.5f, 0, false}, {-39.5f, 0, false},
                   {0, 26.8f, true}, {0, -26.8f, true}, {0, 27, false},    {0, -27, false},
                   {39, 26, true},   {180, 0, false}}; // the ball's radius takes up 1.9 degrees
    range_open("{}");
    duel(AHEAD);
    for (int yaw = -180; yaw < 180; yaw += 45) {
        for (int pitch = -80; pitch <= 80; pitch += 40) {
            vec3 aim = vec3_from_angles(yaw, pitch), right = vec3_from_angles(yaw + 90, 0);
            set_aim(ME, vec3_scale(aim, 7));
            for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
                vec3 local = polar(15, offsets[i].right_deg, offsets[i].up_deg);
                vec3 at = vec3_add_scaled(vec3_scale(aim, local.x), right, local.z);
                at = vec3_add_scaled(at, vec3_from_angles(yaw, pitch + 90), local.y);
                cr_assert_eq(is_candidate_at(at), offsets[i].inside, "%d %d %zu", yaw, pitch, i);
            }
        }
    }
}

Test(filter, a_vertical_aim_keeps_the_bodys_right) {
    range_open("{}");
    duel(AHEAD);
    for (float up = -10; up <= 10; up += 20) {
        set_aim(ME, V(0, up, 0));
        cr_assert(is_candidate_at(V(0, up, 0)) && is_candidate_at(V(-4, up, 0)));
        cr_assert(is_candidate_at(V(0, up, 7)));
        cr_assert_not(is_candidate_at(V(7, up, 0)) || is_candidate_at(V(0, -up, 0)));
    }
}

Test(filter, a_cone_can_reach_behind_the_actor) {
    range_open("targeting: {default: {cone: {horizontal: 270, vertical: 180}}}");
    duel(AHEAD);
    cr_assert(is_candidate_at(V(-10, 0, 10)) && is_candidate_at(V(0, 10, 0)));
    cr_assert_not(is_candidate_at(polar(10, -138, 0)));
    cr_assert(retune("targeting: {default: {cone: {horizontal: 360}}}", NULL));
    cr_assert(is_candidate_at(V(-10, 0, 0)));
}

Test(filter, each_surface_blocks_the_sight_that_it_should) {
    const char *kinds[] = {"wall", "cover", "smoke", "hazard"},
               *sights[] = {"hard", "soft", "none"};
    const exclusion expected[3][4] = {{EXCLUDED_WALL, EXCLUDED_COVER, EXCLUDED_SMOKE, 0},
                                      {EXCLUDED_WALL, 0, EXCLUDED_SMOKE, 0}};
    for (size_t s = 0; s < 3; s++) {
        for (size_t k = 0; k < 4; k++) {
            range_open(SCREEN("%s") "targeting: {default: {sight: %s}}", kinds[k], sights[s]);
            duel(BEHIND);
            cr_assert_eq(pick(), expected[s][k] ? 0 : FOE, "%s, %s", kinds[k], sights[s]);
            cr_assert_eq(report_on(FOE).excluded, expected[s][k]);
        }
    }
}

Test(filter, two_actors_within_one_cloud_cannot_see_each_other) {
    range_open("map: {boxes: [{min: [-30, -5, -5], max: [30, 5, 5], kind: smoke}]}");
    duel(AHEAD);
    cr_assert_eq(pick(), 0);
}

Test(filter, a_capsule_of_sight_does_not_pass_a_slit) {
    const char *slit = "map: {boxes: [{min: [9, -5, 0.1], max: [10, 5, 5]},"
                       "              {min: [9, -5, -5], max: [10, 5, -0.1]}]}\n";
    range_open("%stargeting: {default: {sightRadius: 0.05}}", slit);
    duel(AHEAD);
    cr_assert_eq(pick(), FOE);
    cr_assert(retune("targeting: {default: {sightRadius: 0.2}}", NULL));
    cr_assert_eq(pick(), 0);
    cr_assert_eq(report_on(FOE).excluded, EXCLUDED_WALL);
}

static bool camera_finds_foe(vec3 camera) {
    tap(UNLOCK);
    control(ME, .camera = camera, .pressed = LOCK);
    run(1);
    return my_lock().target_id == FOE;
}

Test(filter, a_camera_is_bounded_and_kept_out_of_walls) {
    range_open("map: {boxes: [{min: [1, -5, -9], max: [1.2, 1, 9]}]}");
    duel(AHEAD);
    cr_assert_not(camera_finds_foe(V(0, 3, 0)), "the profile looks from the eye");
    cr_assert(retune("targeting: {default: {viewpoint: camera}}", NULL));
    cr_assert(camera_finds_foe(V(0, 3, 0)));
    cr_assert_not(camera_finds_foe(V(3, 0, 0)), "the camera passed through the wall");
    cr_assert(retune("targeting: {default: {viewpoint: camera, cameraDistance: 0.5}}", NULL));
    cr_assert_not(camera_finds_foe(V(0, 3, 0)));
    cr_assert(
        retune("{targeting: {default: {viewpoint: camera}}, rules: {cameraHeight: 1}}", NULL));
    cr_assert_not(camera_finds_foe(V(0, 3, 0)));
}

Test(filter, a_failed_lock_names_the_nearest_misses) {
    range_open(SCREEN("cover"));
    duel(V(45, 0, 0));
    lockon_id wide = ball(BLUE, polar(10, -50, 0)), hidden = ball(BLUE, BEHIND);
    ball(RED, V(5, 0, 0));
    tap(LOCK);
    const evidence *why = evidence_for(LOCKON_EVENT_LOCK_FAILED);
    const candidate_report *miss = why->candidates;
    cr_assert_eq(why->candidate_count, 3);
    cr_assert(miss[0].actor_id == hidden && miss[0].excluded == EXCLUDED_COVER);
    cr_assert(miss[1].actor_id == wide && miss[1].excluded == EXCLUDED_CONE_HORIZONTAL);
    assert_equal(miss[1].failed.value, 50 - 2.866); // to its edge
    assert_equal(miss[1].failed.limit, 37.5);
    cr_assert(miss[2].actor_id == FOE && miss[2].excluded == EXCLUDED_TOO_FAR);
    cr_assert_eq(count_events(LOCKON_EVENT_LOCK), 0);
}
