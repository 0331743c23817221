// Each kind of weapon other than the plain projectile.
#include "math/trig.h"
#include "range.h"

TestSuite(kinds, .fini = range_close);

#define WEAPON(keys) "weapons: {w: {damage: 10, " keys "}}\n"
#define FLOOR "{min: [-50, -1, -50], max: [50, 0, 50]}"
#define WALL_AT_5 "{min: [5, -5, -9], max: [5.05, 9, 9]}"
#define SEE_ALL "targeting: {default: {sight: none}}\n"

static void lock_and_fire(void) {
    press(ME, LOCKON_BUTTON_LOCK);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
}

Test(kinds, a_ray_stops_at_the_first_body_a_wall_or_its_reach) {
    range_open("map: {boxes: [" WALL_AT_5 "]}\n" WEAPON("kind: hitscan, reach: 20"));
    duel(V(8, 0, 0));
    lockon_id far = ball(BLUE, V(-21, 0, 0)), near = ball(BLUE, V(0, 0, 4));
    ball(BLUE, V(0, 0, 8));
    attempt(ME, 0);
    set_aim(ME, actor_of(far)->position);
    attempt(ME, 0);
    set_aim(ME, actor_of(near)->position);
    attempt(ME, 0);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
    assert_equal(count_hits(near, LOCKON_VERDICT_OK), 1);
}

// FOE was straight ahead ten ticks before the next, and has since run out of the line of fire.
static void runner(const char *yaml) {
    range_open("%s", yaml);
    duel(V(2, 0, -4));
    set_velocity(FOE, V(0, 0, 12));
    run(29);
}

Test(kinds, instant_weapons_hit_what_the_attacker_saw) {
    const char *const weapons[] = {WEAPON("kind: hitscan"), WEAPON("kind: melee, reach: 2.2")};
    for (int i = 0; i < 2; i++) {
        runner(weapons[i]);
        fire_late(ME, 0, 10);
        run(1);
        assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
        attempt(ME, 0);
        assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
    }
}

Test(kinds, the_view_runs_on_through_a_startup) {
    runner(WEAPON("kind: hitscan, startup: 8 frames"));
    fire_late(ME, 0, 18);
    run(9);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(kinds, a_dodge_counts_as_it_stands_now_and_a_teleport_is_not_rewound) {
    runner(WEAPON("kind: hitscan"));
    press(FOE, LOCKON_BUTTON_DODGE);
    fire_late(ME, 0, 10);
    run(1);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_INVULNERABLE), 1);

    runner(WEAPON("kind: hitscan"));
    place(FOE, V(2, 0, 9));
    fire_late(ME, 0, 10);
    run(1);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(kinds, a_converging_ray_finds_its_target_whatever_the_facing_and_whoever_is_between) {
    range_open(WEAPON("kind: hitscan, converge: true"));
    duel(V(20, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    run(1);
    ball(BLUE, V(10, 0, 0));
    set_aim(ME, V(-1, 0, 0));
    attempt(ME, 0);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->other_id, FOE);
    assert_equal(actor_of(FOE)->health, 90);
}

Test(kinds, what_happens_in_the_startup_of_a_converging_ray_decides_its_verdict) {
    const lockon_verdict verdicts[] = {LOCKON_VERDICT_TARGET_GONE, LOCKON_VERDICT_TARGET_GONE,
                                       LOCKON_VERDICT_OUT_OF_REACH, LOCKON_VERDICT_OCCLUDED};
    for (int i = 0; i < 4; i++) {
        range_open("map: {boxes: [" WALL_AT_5
                   "]}\n" WEAPON("kind: hitscan, converge: true, reach: 10, startup: 5 frames"));
        duel(V(4, 0, 0));
        lock_and_fire();
        if (i == 0) leave(FOE);
        if (i == 1) set_flags(FOE, LOCKON_FLAG_STEALTHED);
        if (i >= 2) place(FOE, V(i == 2 ? -11 : 8, 0, 0));
        run(5);
        const lockon_event *damage = nth_event(LOCKON_EVENT_DAMAGE, 0);
        assert_equal(damage->verdict, verdicts[i]);
        cr_assert(damage->amount == 0 && damage->lock.target_id == FOE);
    }
}

Test(kinds, a_ray_through_a_weak_point_does_more_until_it_breaks) {
    range_open("classes: {c: {weakPoints: {eye: {offset: [0.4, 0, 0], health: 30}}}}\n" WEAPON(
        "kind: hitscan"));
    duel(V(9, 0, 0));
    for (size_t i = 0; i < 3; i++) {
        attempt(ME, 0);
        assert_equal(nth_event(LOCKON_EVENT_DAMAGE, i)->amount, i < 2 ? 20 : 10);
    }
}

Test(kinds, cleave_one_takes_the_lock_target_if_in_the_arc_else_the_nearest) {
    range_open(WEAPON("kind: melee, reach: 4"));
    duel(V(3, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    run(1);
    lockon_id near = ball(BLUE, V(1.5f, 0, 1.2f));
    ball(BLUE, V(1, 0, 3));
    attempt(ME, 0);
    set_aim(ME, V(1, 0, 2));
    attempt(ME, 0);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 2);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->other_id, FOE);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 1)->other_id, near);
}

Test(kinds, cleave_all_hits_the_whole_arc_but_not_through_a_wall) {
    range_open("map: {boxes: [" WALL_AT_5
               "]}\n" WEAPON("kind: melee, reach: 7, arc: 270, cleave: all"));
    duel(V(6, 0, 0));
    ball(BLUE, V(-2, 0, 3));
    ball(BLUE, V(0, 3, 0));
    lockon_id behind = ball(BLUE, V(-3, 0, 2));
    attempt(ME, 0);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OCCLUDED), 1);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 3);
    assert_equal(actor_of(behind)->health, 100);
}

#define LUNGE \
    WEAPON("kind: lunge, speed: 12, lifetime: 30 frames, recovery: 5 frames," \
           " whiffRecovery: 20 frames, guidance: {law: pursuit, turnRate: 2 deg/frame}")

Test(kinds, a_lunge_slides_to_its_target_under_the_cap_and_strikes_once) {
    range_open("map: {boxes: [" FLOOR "]}\n" LUNGE);
    walker(RED, V(0, 0, 0));
    walker(BLUE, V(6, 0, 2));
    lock_and_fire();
    while (!count_events(LOCKON_EVENT_DAMAGE)) {
        assert_equal(actor_of(ME)->action, LOCKON_ACTION_ACTIVE);
        cr_assert_float_eq(vec3_length(actor_of(ME)->velocity), 12, 0.1);
        run(1);
    }
    assert_equal(status_of(ME).busy_ticks, 4);
    run(60);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
    cr_assert_float_eq(vec3_distance(actor_of(ME)->position, actor_of(FOE)->position), 2.3, 0.1);
}

Test(kinds, a_lunge_that_is_sidestepped_pays_its_whiff_recovery) {
    range_open(LUNGE);
    duel(V(7, 0, 0));
    lock_and_fire();
    place(FOE, V(0, 0, 7));
    vec3 before = actor_of(ME)->position;
    run(1);
    assert_equal(vec3_yaw(vec3_sub(actor_of(ME)->position, before)), 2);
    run(28);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
    assert_equal(status_of(ME).busy_ticks, 24);
}

#define CHARGE \
    WEAPON( \
        "kind: charge, speed: 30, lifetime: 1 s, guidance: {law: pursuit, turnRate: 5 deg/frame}")

Test(kinds, a_charge_flies_the_whole_body_up_to_its_target) {
    range_open("map: {boxes: [" FLOOR "]}\n" CHARGE);
    walker(RED, V(0, 0, 0));
    ball(BLUE, V(20, 8, 3));
    lock_and_fire();
    for (int tick = 0; tick < 60 && !count_events(LOCKON_EVENT_DAMAGE); tick++) run(1);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
    assert_near(actor_of(ME)->position, V(20, 8, 3), 1.3);
    run(120);
    cr_assert_float_eq(actor_of(ME)->position.y, 0.9, 0.02);
}

Test(kinds, a_wall_ends_a_charge) {
    range_open(SEE_ALL "map: {boxes: [" FLOOR ", " WALL_AT_5 "]}\n" CHARGE);
    walker(RED, V(0, 0, 0));
    walker(BLUE, V(5.5f, 0, 0));
    lock_and_fire();
    run(12);
    assert_equal(actor_of(ME)->action, LOCKON_ACTION_IDLE);
    cr_assert_lt(actor_of(ME)->position.x, 4.61);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
}

#define TELEPORT WEAPON("kind: teleport, maxRange: 25")

Test(kinds, a_teleport_appears_beside_its_target_and_strikes) {
    range_open(TELEPORT);
    duel(V(20, 0, 0));
    run(1);
    uint32_t teleports = actor_of(ME)->teleports;
    lock_and_fire();
    assert_near(actor_of(ME)->position, V(18.9f, 0, 0), 1e-4);
    assert_equal(actor_of(ME)->teleports, teleports + 1);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(kinds, a_teleport_takes_the_only_free_side) {
    range_open(SEE_ALL "map: {boxes: [{min: [17, -2, -3], max: [19.4, 2, 3]},"
                       " {min: [17, -2, -3], max: [23, 2, -0.6]},"
                       " {min: [20.6, -2, -3], max: [23, 2, 3]}]}\n" TELEPORT);
    duel(V(20, 0, 0));
    lock_and_fire();
    assert_near(actor_of(ME)->position, V(20, 0, 1.1f), 1e-4);
}

Test(kinds, a_teleport_across_a_gap_lands_on_the_ledge_of_its_target) {
    range_open("weapons: {w: {kind: teleport, damage: 10, needsLock: atLaunch}}\n"
               "map: {boxes: [{min: [-2, -1, -5], max: [2, 0, 5]},\n"
               "              {min: [9.9, -1, -5], max: [15, 0, 5]}]}");
    walker(RED, V(0, 0, 0));
    walker(BLUE, V(10, 0, 0));
    run(5);
    press(ME, LOCKON_BUTTON_LOCK);
    run(1);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    run(60);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
    assert_near(actor_of(ME)->position, actor_of(FOE)->position, 1);
}

Test(kinds, a_teleport_stays_put_with_no_free_space_or_past_its_range) {
    for (int far = 0; far < 2; far++) {
        range_open(SEE_ALL "map: {boxes: [{min: [19.4, -2, -3], max: [19.45, 2, 3]},"
                           " {min: [20.55, -2, -3], max: [20.6, 2, 3]},"
                           " {min: [17, -2, -0.6], max: [23, 2, -0.55]},"
                           " {min: [17, -2, 0.55], max: [23, 2, 0.6]}]}\n" TELEPORT);
        duel(V(far ? 30 : 20, 0, 0));
        lock_and_fire();
        assert_near(actor_of(ME)->position, V(0, 0, 0), 0);
        assert_equal(count_hits(FOE, LOCKON_VERDICT_OUT_OF_REACH), 1);
    }
}

#define GRENADE WEAPON("kind: grenade, speed: 15, splash: {radius: 4, falloff: 0.5}")

Test(kinds, a_grenade_arcs_to_the_ground_under_an_airborne_target_at_any_tick_rate) {
    for (int rate = 20; rate <= 120; rate += 50) {
        range_open("tickRate: %d\nmap: {boxes: [" FLOOR "]}\n" GRENADE, rate);
        ball(RED, V(0, 1, 0));
        ball(BLUE, V(20, 3, 5));
        lock_and_fire();
        run(rate / 2);
        cr_assert_gt(shot(0).position.y, 4);
        run(2 * rate);
        const lockon_event *end = nth_event(LOCKON_EVENT_PROJECTILE_ENDED, 0);
        assert_equal(end->cause, LOCKON_END_WALL);
        assert_near(end->position, V(20, 0, 5), 0.01);
        cr_assert_float_eq(nth_event(LOCKON_EVENT_DAMAGE, 0)->amount, 10 * (1 - 0.5 * 0.75), 0.03);
    }
}

Test(kinds, splash_respects_walls_its_radius_and_allies) {
    range_open("map: {boxes: [" FLOOR ", {min: [18, 0, 1], max: [24, 3, 1.05]}]}\n" GRENADE);
    ball(RED, V(0, 1, 0));
    ball(BLUE, V(20, 1, 0));
    lock_and_fire();
    lockon_id hidden = ball(BLUE, V(20, 1, 2)), near = ball(BLUE, V(22, 1, -2));
    ball(RED, V(20, 1, -2));
    place(FOE, V(20, 1, -6));
    run(120);
    assert_equal(count_hits(hidden, LOCKON_VERDICT_OCCLUDED), 1);
    assert_equal(count_hits(near, LOCKON_VERDICT_OK), 1);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 2);
}

Test(kinds, a_direct_hit_by_a_grenade_counts_once) {
    range_open(GRENADE);
    duel(V(10, 0, 0));
    lock_and_fire();
    run(60);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
    assert_equal(actor_of(FOE)->health, 90);
}
