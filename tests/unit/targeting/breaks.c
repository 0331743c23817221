#include "probe.h"

TestSuite(breaks, .fini = range_close);

static void open_locked(const char *yaml) {
    range_open("%s", yaml);
    duel(AHEAD);
    tap(LOCK);
    assert_lock(FOE, 1, NONE);
}

// Brings about one reason on a hard lock, in the next tick.
static void cause(lockon_break_reason reason) {
    switch (reason) {
    case LOCKON_BREAK_OWNER_DIED: set_health(ME, 0); break;
    case LOCKON_BREAK_TARGET_LEFT: leave(FOE); break;
    case LOCKON_BREAK_TARGET_DIED: set_health(FOE, 0); break;
    case LOCKON_BREAK_TARGET_CLOAKED: set_flags(FOE, LOCKON_FLAG_PHASED); break;
    case LOCKON_BREAK_RULES_CHANGED: change(FOE, SET_TEAM, .team = RED); break;
    case LOCKON_BREAK_CANCELLED: press(ME, UNLOCK); break;
    case LOCKON_BREAK_DODGED: press(ME, DODGE); break;
    case LOCKON_BREAK_OUT_OF_RANGE: place(FOE, V(90, 0, 45)); break;
    case LOCKON_BREAK_OUT_OF_CONE: set_aim(ME, V(-1, 0, 0)); break;
    case LOCKON_BREAK_OCCLUDED: place(FOE, BEHIND); break;
    case LOCKON_BREAK_SMOKE: place(FOE, V(8, 0, 4)); break;
    default: hold(ME, LOCKON_BUTTON_FREE_AIM);
    }
}

Test(breaks, of_several_reasons_the_first_in_the_table_wins) {
    const lockon_break_reason table[] = {
        LOCKON_BREAK_OWNER_DIED,     LOCKON_BREAK_TARGET_LEFT,   LOCKON_BREAK_TARGET_DIED,
        LOCKON_BREAK_TARGET_CLOAKED, LOCKON_BREAK_RULES_CHANGED, LOCKON_BREAK_CANCELLED,
        LOCKON_BREAK_DODGED,         LOCKON_BREAK_OUT_OF_RANGE,  LOCKON_BREAK_OUT_OF_CONE,
        LOCKON_BREAK_OCCLUDED,       LOCKON_BREAK_SMOKE,         LOCKON_BREAK_FREE_AIM};
    const int count = sizeof table / sizeof *table;
    for (int first = 0; first < count; first++) {
        open_locked("map: {boxes: [{min: [9, -5, 2], max: [10, 5, 8]},"
                    "              {min: [5, -5, 2], max: [6, 5, 8], kind: smoke}]}\n"
                    "targeting: {default: {occlusionGrace: 0 s, holdCone: {horizontal: 120}}}");
        for (int i = count - 1; i >= first; i--) cause(table[i]);
        run(1);
        cr_assert(my_lock().target_id == 0 && my_lock().switch_seq == 2);
        cr_assert_str_eq(lockon_break_reason_name(my_lock().break_reason),
                         lockon_break_reason_name(table[first]));
    }
}

Test(breaks, a_held_lock_outlasts_the_filters_that_are_no_reason) {
    open_locked("targeting: {default: {range: {min: 10}, flyerRange: 5}}");
    set_flags(FOE, LOCKON_FLAG_INVULNERABLE | LOCKON_FLAG_FLYING);
    place(FOE, V(-6, 3, 0));
    cr_assert_eq(ticks_until_change(60), -1);
}

Test(breaks, a_target_that_respawns_at_once_has_still_died) {
    open_locked("match: {respawn: 0 s}");
    set_health(FOE, 0);
    run(1);
    cr_assert_neq(actor_of(FOE)->id, FOE);
    assert_lock(0, 2, TARGET_DIED);
}

Test(breaks, an_owner_that_respawns_at_once_ends_its_lock_and_counts_from_zero) {
    open_locked("match: {respawn: 0 s}");
    set_health(ME, 0);
    run(1);
    const lockon_event *ended = nth_event(LOCKON_EVENT_LOCK, 1);
    cr_assert(ended->actor_id == ME && ended->lock.break_reason == LOCKON_BREAK_OWNER_DIED);
    assert_lock(0, 0, NONE);
}

Test(breaks, a_cloak_also_stops_guidance) {
    open_locked("weapons: {seeker: {kind: projectile, damage: 10, speed: 20,"
                " guidance: {law: pursuit, turnRate: unlimited}}}");
    attempt(ME, 0);
    set_flags(FOE, LOCKON_FLAG_STEALTHED);
    place(FOE, BEHIND);
    run(5);
    assert_lock(0, 2, TARGET_CLOAKED);
    cr_assert_eq(shot(0).phase, LOCKON_FLIGHT_LOST);
    assert_near(shot(0).velocity, V(20, 0, 0), 1e-3);
}

Test(breaks, releasing_a_hold_cancels) {
    range_open("{}");
    duel(AHEAD);
    prefer(ME, .hold_to_lock = true);
    control(ME, .held = LOCK, .pressed = LOCK);
    run(30);
    assert_lock(FOE, 1, NONE);
    hold(ME, 0);
    run(1);
    assert_lock(0, 2, CANCELLED);
}

#define CLUBS \
    "weapons: {light: {kind: hitscan, damage: 1, hitstun: 19 frames}," \
    "          heavy: {kind: hitscan, damage: 1, hitstun: 20 frames}}\n"

Test(breaks, only_heavy_hitstun_ends_a_hard_lock) {
    open_locked(CLUBS);
    fire(FOE, 0);
    cr_assert_eq(ticks_until_change(30), -1);
    attempt(FOE, 1);
    place(FOE, V(90, 0, 0));
    tap(LOCK);
    assert_lock(0, 2, HITSTUN);
    assert_measured(LOCKON_EVENT_LOCK, MEASURE_HITSTUN, 1 / 3.0, 1 / 3.0);
}

Test(breaks, a_soft_lock_survives_a_dodge_and_a_stun) {
    range_open(CLUBS "targeting: {default: {soft: always}}");
    duel(AHEAD);
    tap(DODGE);
    run(30);
    attempt(FOE, 1);
    run(30);
    cr_assert_eq(count_hits(ME, LOCKON_VERDICT_OK), 1);
    assert_lock(FOE, 1, NONE);
}

Test(breaks, the_break_range_is_a_quarter_past_the_range) {
    open_locked("targeting: {default: {range: {max: 24}}}");
    place(FOE, V(0, 30, 0));
    cr_assert_eq(ticks_until_change(5), -1);
    place(FOE, V(0, 30.1f, 0));
    run(1);
    assert_lock(0, 2, OUT_OF_RANGE);
    assert_measured(LOCKON_EVENT_LOCK, MEASURE_DISTANCE, 30.1, 30);
}

Test(breaks, a_hard_lock_answers_to_the_hold_cone_and_not_the_cone) {
    open_locked("targeting: {default: {holdCone: {horizontal: 200, vertical: 100}}}");
    place(FOE, polar(10, -99, 49));
    cr_assert_eq(ticks_until_change(5), -1);
    place(FOE, polar(10, 0, -54));
    run(1);
    assert_lock(0, 2, OUT_OF_CONE);
    assert_measured(LOCKON_EVENT_LOCK, MEASURE_VERTICAL_ANGLE, 54 - 2.866, 50); // to its edge
}

Test(breaks, a_lock_survives_its_grace_behind_a_wall_again_and_again_at_any_tick_rate) {
    for (int rate = 20; rate <= 120; rate += 25) {
        range_open(SCREEN("wall") "tickRate: %d", rate);
        duel(AHEAD);
        tap(LOCK);
        const int32_t grace_ticks = rate * 3 / 5;
        place(FOE, BEHIND);
        cr_assert_eq(ticks_until_change(grace_ticks), -1);
        place(FOE, AHEAD);
        run(1);
        place(FOE, BEHIND);
        cr_assert_eq(ticks_until_change(rate), grace_ticks);
        assert_lock(0, 2, OCCLUDED);
        assert_measured(LOCKON_EVENT_LOCK, MEASURE_HIDDEN_FOR, 0.6 + 1.0 / rate, 0.6);
    }
}

Test(breaks, each_surface_has_its_own_grace) {
    const struct {
        const char *yaml;
        int32_t ticks;
        lockon_break_reason reason;
    } cases[] = {
        {SCREEN("cover"), 36, LOCKON_BREAK_OCCLUDED},
        {SCREEN("cover") "targeting: {default: {sight: soft}}", -1, LOCKON_BREAK_NONE},
        {SCREEN("smoke"), 0, LOCKON_BREAK_SMOKE},
        {SCREEN("smoke") "targeting: {default: {smokeGrace: 1 s}}", 60, LOCKON_BREAK_SMOKE},
        {SCREEN("wall") "targeting: {default: {occlusionGrace: unlimited}}", -1, LOCKON_BREAK_NONE},
        {SCREEN("hazard"), -1, LOCKON_BREAK_NONE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        open_locked(cases[i].yaml);
        place(FOE, BEHIND);
        cr_assert_eq(ticks_until_change(120), cases[i].ticks, "case %zu", i);
        cr_assert_eq(my_lock().break_reason, cases[i].reason);
    }
}

Test(breaks, a_switch_starts_the_grace_again) {
    open_locked(SCREEN("wall"));
    lockon_id other = ball(BLUE, AHEAD);
    place(FOE, BEHIND);
    run(30);
    tap(LEFT);
    place(other, BEHIND);
    cr_assert_eq(ticks_until_change(60), 36);
}

Test(breaks, a_strong_look_ends_a_soft_lock_only_and_free_aim_either) {
    range_open("targeting: {default: {soft: always}}");
    duel(AHEAD);
    control(ME, .look = 0.8f);
    run(5);
    assert_lock(FOE, 1, NONE);
    control(ME, .look = 0.9f, .held = LOCKON_BUTTON_FREE_AIM);
    run(5);
    assert_lock(0, 2, AIM_OVERRIDE);
    control(ME, .look = 1, .pressed = LOCK);
    run(5);
    assert_lock(FOE, 3, NONE);
    control(ME, .held = LOCKON_BUTTON_FREE_AIM);
    run(5);
    assert_lock(0, 4, FREE_AIM);
}
