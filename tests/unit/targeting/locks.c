#include "probe.h"

TestSuite(locks, .fini = range_close);

enum { RIVAL = 3 };

// Threat alone decides, and FOE has the lock.
static void open_contest(int tick_rate, const char *keys) {
    range_open("tickRate: %d\ntargeting: {default: {weights: {distance: 0, facing: 0}, %s}}",
               tick_rate, keys);
    duel(AHEAD);
    ball(BLUE, V(20, 0, 5));
    set_aim(FOE, V(1, 0, 0)); // away, so that every lock event is about ME
    change(FOE, SET_THREAT, .threat = 0.2f);
    run(1);
}

static void threaten(lockon_id who, float threat) {
    change(who, SET_THREAT, .threat = threat);
}

Test(locks, a_lock_completes_after_its_lock_time_at_any_tick_rate) {
    for (int rate = 20; rate <= 128; rate += 36) {
        range_open("tickRate: %d\ntargeting: {default: {lockTime: 0.5 s}}", rate);
        duel(AHEAD);
        tap(LOCK);
        run(rate / 4);
        cr_assert_eq(my_lock().phase, LOCKON_PHASE_ACQUIRING);
        assert_equal(my_lock().progress, 0.5);
        run(rate);
        const lockon_event *done = nth_event(LOCKON_EVENT_LOCK, 1);
        cr_assert(done->tick == rate / 2 && done->lock.phase == LOCKON_PHASE_LOCKED);
        cr_assert_eq(count_events(LOCKON_EVENT_LOCK), 2);
        assert_lock(FOE, 1, NONE);
    }
}

Test(locks, a_switch_halfway_starts_the_progress_again) {
    open_contest(60, "lockTime: 1 s");
    tap(LOCK);
    run(30);
    tap(RIGHT);
    cr_assert_eq(my_lock().progress, 0);
    run(59);
    cr_assert_eq(my_lock().phase, LOCKON_PHASE_ACQUIRING);
    run(1);
    cr_assert_eq(my_lock().phase, LOCKON_PHASE_LOCKED);
}

Test(locks, the_target_is_warned_from_the_first_tick_of_a_hard_lock_only) {
    open_contest(60, "soft: always, lockTime: 1 s");
    cr_assert_eq(actor_of(FOE)->locked_by, 0);
    tap(LOCK);
    cr_assert_eq(actor_of(FOE)->locked_by, 1);
    tap(RIGHT);
    cr_assert(actor_of(FOE)->locked_by == 0 && actor_of(RIVAL)->locked_by == 1);
}

Test(locks, a_rival_takes_a_soft_lock_after_the_dwell_at_any_tick_rate) {
    for (int rate = 20; rate <= 120; rate += 25) {
        open_contest(rate, "soft: always");
        threaten(RIVAL, 0.349f);
        cr_assert_eq(ticks_until_change(rate), -1);
        threaten(RIVAL, 0.35f);
        cr_assert_eq(ticks_until_change(rate), rate / 5);
        assert_lock(RIVAL, 2, SWITCHED);
        assert_measured(LOCKON_EVENT_LOCK, MEASURE_SCORE_LEAD, 0.15, 0.15);
    }
}

Test(locks, rivals_that_take_turns_to_lead_do_not_add_up) {
    open_contest(60, "soft: always");
    lockon_id other = ball(BLUE, V(20, 0, -5));
    for (int turn = 0; turn < 6; turn++) {
        threaten(turn % 2 ? RIVAL : other, 1);
        threaten(turn % 2 ? other : RIVAL, 0);
        cr_assert_eq(ticks_until_change(11), -1);
    }
}

Test(locks, a_better_newcomer_does_not_reset_a_rivals_dwell) {
    open_contest(60, "soft: always");
    lockon_id other = ball(BLUE, V(20, 0, -5));
    threaten(RIVAL, 0.5f);
    run(8);
    threaten(other, 0.55f);
    cr_assert_eq(ticks_until_change(60), 4);
    assert_lock(RIVAL, 2, SWITCHED);
}

Test(locks, ending_and_finding_another_in_one_tick_is_one_change) {
    open_contest(60, "soft: always");
    place(FOE, V(0, 0, 20));
    run(1);
    assert_lock(RIVAL, 2, OUT_OF_CONE);
    cr_assert_eq(count_events(LOCKON_EVENT_LOCK), 2);
}

Test(locks, soft_while_attacking_lasts_while_the_button_or_the_attack_does) {
    range_open("targeting: {default: {soft: whileAttacking}}\n"
               "weapons: {sword: {kind: melee, damage: 1, startup: 10 frames}}");
    duel(AHEAD);
    run(5);
    assert_lock(0, 0, NONE);
    hold(ME, ATTACK);
    run(30);
    cr_assert_eq(my_lock().mode, LOCKON_MODE_SOFT);
    fire(ME, 0);
    cr_assert_eq(ticks_until_change(60), 11);
    assert_lock(0, 2, CANCELLED);
}

Test(locks, a_hard_lock_keeps_the_soft_target_and_its_progress) {
    open_contest(60, "soft: always, lockTime: 10 frames");
    threaten(RIVAL, 1);
    run(4);
    tap(LOCK);
    assert_lock(FOE, 1, NONE);
    cr_assert_eq(nth_event(LOCKON_EVENT_LOCK, 1)->lock.mode, LOCKON_MODE_HARD);
    assert_equal(my_lock().progress, 0.5);
}

Test(locks, letting_go_of_a_hard_lock_falls_back_to_the_soft_one) {
    open_contest(60, "soft: always");
    tap(LOCK);
    tap(UNLOCK);
    assert_lock(FOE, 1, NONE);
    cr_assert_eq(my_lock().mode, LOCKON_MODE_SOFT);
    tap(LOCK);
    tap(RIGHT);
    tap(UNLOCK);
    assert_lock(FOE, 3, CANCELLED);
}

Test(locks, a_hard_lock_never_switches_by_itself_nor_on_another_press) {
    open_contest(60, "soft: always");
    tap(LOCK);
    threaten(RIVAL, 1);
    place(FOE, V(0, 0, 20));
    run(60);
    tap(LOCK);
    assert_lock(FOE, 1, NONE);
    cr_assert_eq(count_events(LOCKON_EVENT_LOCK) + count_events(LOCKON_EVENT_LOCK_FAILED), 2);
}

Test(locks, after_a_kill_the_next_target_is_taken_only_if_the_button_is_held) {
    for (uint32_t held = 0; held <= LOCK; held += LOCK) {
        open_contest(60, "soft: never");
        control(ME, .held = held, .pressed = LOCK);
        run(5);
        set_health(FOE, 0);
        run(5);
        assert_lock(held ? RIVAL : 0, 2, TARGET_DIED);
    }
}

Test(locks, cycling_goes_by_angle_skips_the_hidden_and_wraps_on_any_heading) {
    const float angles_deg[] = {10, -30, 30, -10, 20};
    const lockon_id rightwards[] = {2, 4, 3, 5, 2}; // 6, at 20 degrees, is cloaked
    for (int yaw = -180; yaw < 180; yaw += 90) {
        range_open("{}");
        ball(RED, V(0, 0, 0));
        set_aim(ME, vec3_from_angles(yaw, 0));
        for (int i = 0; i < 5; i++) ball(BLUE, polar(5 + 5 * i, yaw + angles_deg[i], 0));
        set_flags(6, LOCKON_FLAG_STEALTHED);
        tap(LOCK);
        for (uint32_t i = 1; i <= 8; i++) {
            tap(i <= 4 ? RIGHT : LEFT);
            assert_lock(rightwards[i <= 4 ? i : 8 - i], i + 1, SWITCHED);
        }
    }
}

Test(locks, cycling_gives_a_turn_to_each_of_those_in_line) {
    range_open(SCREEN("wall"));
    duel(V(5, 0, 0));
    lockon_id middle = ball(BLUE, V(10, 0, 0)), far = ball(BLUE, AHEAD);
    ball(BLUE, BEHIND);
    tap(LOCK);
    const lockon_id order_of_turns[] = {middle, far, FOE};
    for (size_t i = 0; i < 3; i++) {
        tap(RIGHT);
        cr_assert_eq(my_lock().target_id, order_of_turns[i]);
    }
}

Test(locks, cycling_needs_a_hard_lock_and_somewhere_to_go) {
    open_contest(60, "soft: always");
    tap(RIGHT);
    tap(LOCK);
    tap(LEFT | RIGHT);
    leave(RIVAL);
    tap(RIGHT);
    assert_lock(FOE, 1, NONE);
}

Test(locks, a_profile_can_ask_for_the_margin_when_cycling) {
    open_contest(60, "cycleNeedsMargin: true");
    tap(LOCK);
    tap(RIGHT);
    assert_lock(FOE, 1, NONE);
    threaten(RIVAL, 0.4f);
    tap(RIGHT);
    assert_lock(RIVAL, 2, SWITCHED);
}

Test(locks, super_armour_stops_both_kinds_of_switch_unless_the_profile_allows) {
    for (int i = 0; i < 4; i++) {
        bool hard = i & 1, allowed = i & 2;
        open_contest(60, allowed ? "soft: always, switchDuringSuperArmor: true" : "soft: always");
        if (hard) tap(LOCK);
        set_flags(FOE, LOCKON_FLAG_SUPER_ARMOR);
        threaten(RIVAL, 1);
        run(60);
        if (hard) tap(RIGHT);
        cr_assert_eq(my_lock().target_id, allowed ? RIVAL : FOE, "case %d", i);
    }
}

Test(locks, a_soft_lock_yields_to_a_higher_rank_whatever_the_scores) {
    open_contest(60, "soft: always, tiers: strict");
    set_flags(RIVAL, LOCKON_FLAG_LETHAL_CAST);
    cr_assert_eq(ticks_until_change(60), 12);
    assert_lock(RIVAL, 2, SWITCHED);
}

Test(locks, a_newcomer_in_a_leavers_seat_inherits_no_lock_and_no_missile) {
    range_open("weapons: {seeker: {kind: projectile, damage: 10, speed: 20, needsLock: atLaunch,"
               " guidance: {law: pursuit, turnRate: unlimited}}}");
    duel(AHEAD);
    press(FOE, LOCK);
    tap(LOCK | ATTACK);
    leave(FOE);
    lockon_id newcomer = ball(BLUE, V(20, 0, 5));
    run(120);
    assert_lock(0, 2, TARGET_LEFT);
    cr_assert(!actor_of(newcomer)->lock.switch_seq && !actor_of(newcomer)->locked_by);
    cr_assert_eq(count_events(LOCKON_EVENT_LAUNCHED), 1);
    cr_assert_eq(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(locks, an_input_that_is_not_finite_is_refused_whole) {
    range_open("{}");
    duel(AHEAD);
    const lockon_input bad[] = {
        {.aim.y = NAN}, {.move.x = INFINITY}, {.camera.z = NAN}, {.look = NAN}};
    for (size_t i = 0; i < 4; i++) {
        command c = {COMMAND_INPUT, ME, .input.input = bad[i]};
        c.input.input.pressed = LOCK;
        cr_assert(command_fault(&c));
        order(c);
        run(1);
    }
    assert_lock(0, 0, NONE);
    control(ME, .aim = V(3e38f, 0, 3e38f));
    run(1);
    assert_near(actor_of(ME)->aim, polar(1, 45, 0), 1e-6);
}
