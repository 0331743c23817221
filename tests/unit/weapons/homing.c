// When projectiles steer, at whom and how fast.
#include <stdlib.h>

#include "math/trig.h"
#include "range.h"

TestSuite(homing, .fini = range_close);

// Later keys override earlier ones by way of the merge.
#define SEEKER(keys, guidance) \
    "targeting: {default: {range: {max: 500}}}\n" \
    "weapons: {w: {<<: {kind: projectile, damage: 10, speed: 20, lifetime: 3 s, select: nearest}," \
    " guidance: {<<: {law: pursuit, turnRate: 8 deg/frame}, " guidance "}, " keys "}}\n"

static float speed_of(size_t index) {
    return vec3_length(shot(index).velocity);
}

Test(homing, a_target_inside_the_turning_circle_is_orbited_until_the_lifetime_ends) {
    range_open(SEEKER("speed: 30", "turnRate: 180 deg/s"));
    duel(V(0, 0, 8));
    fire(ME, 0);
    run(200);
    const lockon_event *end = nth_event(LOCKON_EVENT_PROJECTILE_ENDED, 0);
    assert_equal(end->cause, LOCKON_END_EXPIRED);
    assert_equal(end->tick, 179);
    cr_assert_lt(vec3_distance(end->position, V(0, 0, 8)), 2 * 9.55);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(homing, paths_agree_at_30_60_and_120_hz) {
    const char *const laws[] = {"pursuit", "intercept", "pn"};
    for (int law = 0; law < 3; law++) {
        vec3 at_120[3] = {0};
        for (int rate = 120; rate >= 30; rate /= 2) {
            range_open("tickRate: %d\n" SEEKER("", "law: %s, turnRate: 90 deg/s"), rate, laws[law]);
            duel(V(30, 5, 20));
            set_velocity(FOE, V(-2, 0, 6));
            fire(ME, 0);
            for (int half = 0; half < 3; half++) {
                run(rate / 2);
                if (rate == 120) at_120[half] = shot(0).position;
                assert_near(shot(0).position, at_120[half], 20.0 / rate); // one step
            }
            run(rate * 3 / 2);
            assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
        }
    }
}

Test(homing, a_respawned_target_is_ignored) {
    range_open("match: {respawn: 2 frames}\n" SEEKER("", ""));
    duel(V(20, 0, 0));
    fire(ME, 0);
    run(10);
    set_health(FOE, 0);
    run(10);
    cr_assert_neq(actor_of(FOE)->id, FOE);
    place(FOE, V(20, 0, 5));
    run(10);
    assert_equal(shot(0).phase, LOCKON_FLIGHT_LOST);
    assert_equal(shot(0).target_id, 0);
    run(200);
    assert_near(nth_event(LOCKON_EVENT_PROJECTILE_ENDED, 0)->position, V(60, 0, 0), 0.01);
}

Test(homing, a_newcomer_in_the_slot_of_a_leaver_inherits_no_missile) {
    range_open(SEEKER("", ""));
    duel(V(20, 0, 0));
    fire(ME, 0);
    run(10);
    leave(FOE);
    ball(BLUE, V(20, 0, 5));
    run(200);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(homing, cloaking_ends_guidance_for_good) {
    range_open(SEEKER("", ""));
    duel(V(20, 0, 0));
    fire(ME, 0);
    run(10);
    set_flags(FOE, LOCKON_FLAG_PHASED);
    run(1);
    set_flags(FOE, 0);
    place(FOE, V(20, 0, 5));
    run(200);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(homing, a_missile_outlives_its_owner_unless_it_needs_the_lock_throughout) {
    for (int throughout = 0; throughout < 2; throughout++) {
        range_open(SEEKER("select: locked, needsLock: %s", ""),
                   throughout ? "throughout" : "atLaunch");
        duel(V(20, 0, 0));
        press(ME, LOCKON_BUTTON_LOCK);
        fire(ME, 0);
        run(10);
        leave(ME);
        place(FOE, V(20, 0, 5));
        run(200);
        assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), !throughout);
    }
}

Test(homing, the_phase_and_life_show_the_straight_flight_then_the_homing) {
    range_open(SEEKER("", "straightFor: 18 frames"));
    duel(V(0, 0, 20));
    fire(ME, 0);
    run(18);
    assert_equal(shot(0).phase, LOCKON_FLIGHT_STRAIGHT);
    assert_near(shot(0).position, V(6, 0, 0), 1e-4);
    run(1);
    assert_equal(shot(0).phase, LOCKON_FLIGHT_HOMING);
    assert_equal(vec3_yaw(shot(0).velocity), 8);
    assert_equal(shot(0).life_ticks, 180 - 19);
}

Test(homing, an_airborne_target_is_left_alone_until_the_projectile_is_old_enough) {
    range_open(SEEKER("", "airborneAfter: 30 frames"));
    duel(V(20, 0, 20));
    set_flags(FOE, LOCKON_FLAG_AIRBORNE);
    fire(ME, 0);
    run(30);
    assert_equal(shot(0).position.z, 0);
    run(1);
    assert_equal(vec3_yaw(shot(0).velocity), 8);
}

Test(homing, a_frozen_point_is_not_airborne) {
    range_open(SEEKER("", "airborneAfter: never, tracking: snapshot"));
    duel(V(20, 0, 10));
    set_flags(FOE, LOCKON_FLAG_AIRBORNE);
    fire(ME, 0);
    run(100);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(homing, one_snapshot_serves_the_volley_even_if_it_falls_in_the_startup) {
    range_open(SEEKER("startup: 20 frames, count: 3, stagger: 10 frames",
                      "tracking: snapshot, snapshotAt: 9 frames"));
    duel(V(20, 0, 0));
    set_velocity(FOE, V(0, 0, 6));
    fire(ME, 0);
    run(45);
    for (size_t i = 0; i < 3; i++) {
        vec3 point;
        cr_assert(world_projectile_frozen_point(range_world, i, &point));
        assert_near(point, V(20, 0, 1), 1e-4);
    }
    run(70);
    assert_equal(shot(2).phase, LOCKON_FLIGHT_LOST);
    cr_assert_gt(shot(2).position.x, 24);
}

Test(homing, a_shot_fired_wide_still_turns_to_its_frozen_point) {
    range_open(SEEKER("", "tracking: snapshot, straightFor: 18 frames"));
    duel(V(2, 0, 20));
    fire(ME, 0);
    run(120);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(homing, a_frozen_point_that_is_passed_in_the_straight_flight_is_not_come_back_to) {
    range_open(SEEKER("", "tracking: snapshot, straightFor: 18 frames"));
    duel(V(4, 0, 0.4f));
    fire(ME, 0);
    run(2);
    place(FOE, V(4, 0, 9));
    run(200);
    assert_near(nth_event(LOCKON_EVENT_PROJECTILE_ENDED, 0)->position, V(60, 0, 0), 0.01);
}

Test(homing, horizontal_guidance_keeps_its_height) {
    range_open(SEEKER("", "plane: horizontal, law: intercept"));
    duel(V(20, 3, 5));
    set_velocity(FOE, V(0, 2, 0));
    fire(ME, 0);
    run(50);
    assert_equal(shot(0).position.y, 0);
    cr_assert_gt(shot(0).position.z, 3);
}

Test(homing, the_slowdown_runs_from_the_first_steering) {
    range_open(SEEKER("", "straightFor: 5 frames, slowdown: {by: 0.25, for: 10 frames}"));
    duel(V(50, 0, 0));
    fire(ME, 0);
    for (int tick = 0; tick < 20; tick++) {
        run(1);
        assert_equal(speed_of(0), tick >= 5 && tick < 15 ? 15 : 20);
    }
}

Test(homing, a_slow_start_covers_the_same_ground_at_any_tick_rate) {
    for (int rate = 20; rate <= 120; rate += 50) {
        range_open("tickRate: %d\n" SEEKER("speedUp: {from: 4, over: 1 s}", ""), rate);
        ball(RED, V(0, 0, 0));
        fire(ME, 0);
        run(2 * rate);
        assert_near(shot(0).position, V(12 + 20, 0, 0), 1e-3);
    }
}

Test(homing, velocity_matching_needs_a_fast_and_distant_target) {
    const struct {
        float distance_m, target_m_s, speed_m_s, turn_deg;
    } rows[] = {{40, 30, 35, 12}, {40, 15, 20, 8}, {40, 22, 20, 8}, {5, 30, 20, 8}};
    for (size_t i = 0; i < 4; i++) {
        range_open(SEEKER("", "velocityMatch: {gain: 1.5, turnRate: 12 deg/frame, "
                              "minDistance: 10, minTargetSpeed: 25}"));
        duel(V(0, 0, rows[i].distance_m));
        set_velocity(FOE, V(0, 0, rows[i].target_m_s));
        fire(ME, 0);
        run(1);
        assert_equal(speed_of(0), rows[i].speed_m_s);
        assert_equal(vec3_yaw(shot(0).velocity), rows[i].turn_deg);
    }
}

Test(homing, a_lead_at_launch_hits_at_every_tick_rate_with_or_without_a_slow_start) {
    for (int i = 0; i < 6; i++) {
        int rate = 20 + 50 * (i / 2);
        range_open(
            "tickRate: %d\n" SEEKER("launch: lead, speedUp: {from: 2, over: %d s}", "law: none"),
            rate, i % 2);
        duel(V(20, 0, -10));
        set_velocity(FOE, V(0, 3, 13));
        fire(ME, 0);
        run(3 * rate);
        assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
    }
}

Test(homing, each_selection_rule_uses_the_filter_without_the_cone) {
    const char *const rules[] = {"locked", "nearest", "highestHealth", "lastHitter"};
    for (lockon_id rule = 0; rule < 4; rule++) {
        range_open("map: {boxes: [{min: [-1, -1, -2], max: [1, 1, -1]}]}\n"
                   "weapons: {w: {kind: projectile, speed: 20, select: %s},"
                   " poke: {kind: hitscan, damage: 1}}",
                   rules[rule]);
        duel(V(20, 0, 0));
        ball(BLUE, V(-6, 0, 0));
        set_health(ball(BLUE, V(0, 30, 0)), 300);
        lockon_id hitter = ball(BLUE, V(0, 0, 25));
        set_health(ball(BLUE, V(0, 0, -4)), 900);  // behind the wall
        set_health(ball(BLUE, V(0, -45, 0)), 900); // too far
        ball(RED, V(0, -2, 0));
        press(ME, LOCKON_BUTTON_LOCK);
        set_aim(hitter, V(0, 0, -1));
        attempt(hitter, 1);
        attempt(ME, 0);
        assert_equal(nth_event(LOCKON_EVENT_LAUNCHED, 0)->other_id, FOE + rule);
    }
}

Test(homing, a_volley_fans_out_from_the_muzzle) {
    range_open(
        "weapons: {w: {kind: projectile, speed: 60, count: 3, spread: 90, muzzle: [1, 2, 3]}}");
    ball(RED, V(0, 0, 0));
    attempt(ME, 0);
    for (size_t i = 0; i < 3; i++)
        assert_near(shot(i).position, vec3_add(V(1, 2, 3), vec3_from_angles(45.0f * i - 45, 0)),
                    1e-5);
}

Test(homing, a_muzzle_does_not_reach_through_a_wall) {
    range_open("map: {boxes: [{min: [1, -5, -5], max: [1.1, 5, 5]}]}\n"
               "weapons: {w: {kind: projectile, damage: 1, speed: 20, muzzle: [2, 0, 0]}}");
    duel(V(5, 0, 0));
    fire(ME, 0);
    run(30);
    assert_equal(nth_event(LOCKON_EVENT_PROJECTILE_ENDED, 0)->cause, LOCKON_END_WALL);
}

Test(homing, projectiles_in_flight_finish_as_they_began_after_any_number_of_reloads) {
    range_open(SEEKER("", ""));
    duel(V(50, 0, 0));
    attempt(ME, 0);
    settings *next = range_settings(SEEKER("damage: 33", ""));
    for (int reload = 0; reload < 300; reload++) {
        next->weapons[0].speed_m_s = 100.0f + (float)reload;
        lockon_error error;
        cr_assert(world_retune(range_world, next, &error), "%s", error.message);
    }
    free(next);
    attempt(ME, 0);
    assert_equal(speed_of(0), 20);
    assert_equal(speed_of(1), 399);
    run(180);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->amount, 33);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 1)->amount, 10);
}
