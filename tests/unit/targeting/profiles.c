// Which profile is in force, and the assist that it gives.
#include "probe.h"

TestSuite(profiles, .fini = range_close);

static const char *my_profile(void) {
    return world_profile(range_world, actor_of(ME)->id, NULL)->name;
}

Test(profiles, the_weapon_in_hand_comes_before_the_class_and_the_match) {
    const char *shared = "targeting: {a: {}, b: {}, c: {}}\nmatch: {targeting: a}\n"
                         "weapons: {plain: {kind: melee, damage: 1},"
                         "          own: {kind: melee, damage: 1, targeting: c}}\n";
    for (int classed = 0; classed < 2; classed++) {
        range_open("%s%s", shared, classed ? "classes: {default: {targeting: b}}" : "");
        duel(AHEAD);
        run(1);
        cr_assert_str_eq(my_profile(), classed ? "b" : "a");
        control(ME, .weapon = 1);
        run(1);
        cr_assert_str_eq(my_profile(), "c");
    }
}

Test(profiles, devices_differ_in_pvp_only_if_the_rules_disclose_it) {
    const struct {
        const char *mode, *allowed, *profile;
    } cases[] = {{"teams", "false", "default"},
                 {"teams", "true", "mouse"},
                 {"pve", "false", "mouse"},
                 {"duel", "false", "narrow"}};
    for (size_t i = 0; i < 4; i++) {
        range_open("match: {mode: %s}\nrules: {deviceProfilesInPvp: %s}\n"
                   "targeting: {default: {byMode: {duel: narrow}, byDevice: {mouse: mouse}},"
                   " mouse: {}, narrow: {}}",
                   cases[i].mode, cases[i].allowed);
        duel(AHEAD);
        prefer(ME, .device = LOCKON_DEVICE_MOUSE);
        run(1);
        cr_assert_str_eq(my_profile(), cases[i].profile);
        cr_assert_eq(settings_devices_differ(world_settings(range_world)), i == 1 || i == 2);
    }
}

Test(profiles, a_wind_up_can_widen_the_cone_while_it_lasts) {
    range_open("weapons: {heavy: {kind: melee, damage: 1, startup: 30 frames}}\n"
               "targeting: {default: {soft: always, byState: {windUp: wide, precision: fine}},"
               " wide: {soft: always, cone: {horizontal: 115}}, fine: {}}");
    duel(polar(10, 50, 0));
    attempt(ME, 0);
    run(1);
    assert_lock(FOE, 1, NONE);
    run(31);
    assert_lock(0, 2, OUT_OF_CONE);
    hold(ME, LOCKON_BUTTON_PRECISION);
    run(1);
    cr_assert_str_eq(my_profile(), "fine");
}

Test(profiles, a_profile_that_forbids_the_lock_ends_it) {
    for (uint32_t slot = 1; slot <= 2; slot++) {
        range_open("targeting: {softOnly: {hardLock: false}, friends: {targets: allies}}\n"
                   "weapons: {a: {kind: melee, damage: 1},"
                   " b: {kind: melee, damage: 1, targeting: softOnly},"
                   " c: {kind: melee, damage: 1, targeting: friends}}");
        duel(AHEAD);
        tap(LOCK);
        control(ME, .weapon = slot);
        run(1);
        assert_lock(0, 2, RULES_CHANGED);
    }
}

Test(profiles, the_profile_or_the_player_can_turn_hard_lock_off) {
    for (int by_player = 0; by_player < 2; by_player++) {
        range_open("targeting: {default: {soft: always, hardLock: %s}}",
                   by_player ? "true" : "false");
        duel(AHEAD);
        prefer(ME, .hard_lock_off = by_player);
        tap(LOCK);
        cr_assert_eq(my_lock().mode, LOCKON_MODE_SOFT);
        assert_measured(LOCKON_EVENT_LOCK_FAILED, MEASURE_HARD_LOCK_FORBIDDEN, 0, 0);
    }
}

// ME is driven, with its eye at the height of FOE's centre.
static void open_walker(const char *keys, float foe_deg) {
    range_open(FLOOR "weapons: {dart: {kind: projectile, damage: 1, speed: 1}}\n"
                     "targeting: {default: {cone: {horizontal: 360}, %s}}",
               keys);
    walker(RED, V(0, 0, 0));
    ball(BLUE, vec3_add(polar(10, foe_deg, 0), V(0, 1.6f, 0)));
    run(1);
}

static float degrees(vec3 direction) {
    return roundf(vec3_yaw(direction) * 100) / 100;
}

Test(profiles, a_hard_lock_turns_its_owner_at_a_capped_rate_that_the_player_can_only_lower) {
    const float reductions[] = {0, 0.5f, 1, -3}, turned_deg[] = {30, 15, 0, 30};
    for (size_t i = 0; i < 4; i++) {
        open_walker("assist: {turnRate: 3 deg/frame}", 90);
        prefer(ME, .assist_reduction = reductions[i]);
        tap(LOCK);
        run(9);
        assert_equal(degrees(actor_of(ME)->facing), turned_deg[i]);
        run(90);
        assert_equal(degrees(actor_of(ME)->facing), turned_deg[i] > 0 ? 90 : 0);
    }
}

Test(profiles, nothing_turns_an_actor_that_is_dodging) {
    open_walker("assist: {turnRate: 3 deg/frame}", 90);
    tap(DODGE);
    tap(LOCK);
    run(18);
    assert_equal(degrees(actor_of(ME)->facing), 0);
    run(1);
    assert_equal(degrees(actor_of(ME)->facing), 3);
}

Test(profiles, a_posed_actor_is_never_turned) {
    range_open("{}");
    duel(BEHIND);
    tap(LOCK);
    run(30);
    assert_near(actor_of(ME)->facing, V(1, 0, 0), 0);
}

Test(profiles, an_attack_faces_a_hard_lock_within_the_yaw_limit) {
    for (int foe_deg = -60; foe_deg <= 20; foe_deg += 80) {
        open_walker("assist: {turnRate: 0 deg/s, attackYaw: 30}", foe_deg);
        tap(LOCK | ATTACK);
        assert_equal(degrees(shot(0).velocity), foe_deg < 0 ? -30 : 20);
    }
}

Test(profiles, a_soft_lock_biases_an_attack_gently) {
    for (int foe_deg = 8; foe_deg <= 30; foe_deg += 22) {
        open_walker("soft: always", foe_deg);
        attempt(ME, 0);
        assert_equal(degrees(shot(0).velocity), foe_deg == 8 ? 4 : 6);
        assert_equal(degrees(actor_of(ME)->facing), 0);
    }
}

Test(profiles, new_tuning_applies_to_a_lock_that_is_held) {
    range_open("{}");
    duel(AHEAD);
    tap(LOCK);
    cr_assert(retune("targeting: {default: {range: {max: 10}}}", NULL));
    run(1);
    assert_lock(0, 2, OUT_OF_RANGE);
}

Test(profiles, tuning_that_a_match_cannot_take_is_named_and_changes_nothing) {
    const char *cases[][2] = {{"tickRate: 30", "tickRate"},
                              {"match: {mode: duel}", "match.mode"},
                              {"match: {teams: [a, b]}", "match.teams"},
                              {"targeting: {extra: {}}", "profiles"},
                              {"rules: {maxRewind: 2 s}", "rules.maxRewind"}};
    range_open("targeting: {default: {range: {max: 77}}}");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lockon_error error;
        cr_assert_not(retune(cases[i][0], &error));
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
        cr_assert_eq(world_settings(range_world)->profiles[0].range_max_m, 77);
    }
}
