#include "probe.h"

TestSuite(claims, .fini = range_close);

enum { BEAM, RIFLE, PISTOL };

#define WEAPONS \
    "weapons:\n" \
    "  beam: {kind: hitscan, converge: true, reach: 30, damage: 10, needsLock: atLaunch}\n" \
    "  rifle: {kind: hitscan, damage: 10}\n" \
    "  pistol: {kind: hitscan, damage: 10, magazine: 1, cooldown: 1 s, reload: never}\n"

static void open_locked(const char *yaml) {
    range_open(WEAPONS "%s", yaml);
    duel(AHEAD);
    run(60);
    tap(LOCK);
    run(60);
}

static lockon_claim aged(lockon_id target_id, uint32_t switch_seq, int32_t age_ticks) {
    lockon_tick tick = world_next_tick(range_world) - age_ticks;
    return (lockon_claim){target_id, switch_seq, tick, .view_tick = tick};
}

static lockon_verdict submit_within(uint32_t weapon, lockon_claim claim, int32_t window_ticks) {
    size_t before = count_events(LOCKON_EVENT_ATTACK);
    order((command){COMMAND_INPUT, ME,
                    .input = {{.pressed = ATTACK, .weapon = weapon}, claim, false, window_ticks}});
    run(1);
    const lockon_event *e = nth_event(LOCKON_EVENT_ATTACK, before);
    bool without_lock = e->verdict == LOCKON_VERDICT_OK && weapon != BEAM && !e->lock.target_id;
    cr_assert(without_lock || (e->lock.target_id == claim.lock_target_id &&
                               e->lock.switch_seq == claim.switch_seq));
    return e->verdict;
}

static const char *submit(uint32_t weapon, lockon_claim claim) {
    return lockon_verdict_name(submit_within(weapon, claim, INT32_MAX));
}

static const char *last_hit(void) {
    size_t count = count_events(LOCKON_EVENT_DAMAGE);
    return lockon_verdict_name(nth_event(LOCKON_EVENT_DAMAGE, count - 1)->verdict);
}

Test(claims, busy_comes_before_no_ammo_and_both_before_the_claim) {
    open_locked("");
    cr_assert_str_eq(submit(PISTOL, aged(0, 0, 0)), "ok");
    cr_assert_str_eq(submit(PISTOL, aged(9, 9, -5)), "busy");
    run(60);
    cr_assert_str_eq(submit(PISTOL, aged(9, 9, -5)), "noAmmo");
    tap(DODGE);
    cr_assert_str_eq(submit(RIFLE, aged(0, 0, 0)), "busy");
    run(60);
    set_health(ME, 0);
    cr_assert_str_eq(submit(RIFLE, aged(0, 0, 0)), "busy");
}

Test(claims, the_ticks_must_be_in_order_even_with_no_target) {
    open_locked("");
    cr_assert_str_eq(submit(RIFLE, aged(0, 0, -1)), "futureTick");
    lockon_claim claim = aged(FOE, 1, 3);
    claim.view_fraction = 0.5f;
    cr_assert_str_eq(submit(BEAM, claim), "futureTick");
    claim.view_tick--;
    cr_assert_str_eq(submit(BEAM, claim), "ok");
    claim.view_tick = INT64_MIN;
    cr_assert_str_eq(submit(BEAM, claim), "ok");
    claim.lock_tick = INT64_MAX;
    cr_assert_str_eq(submit(BEAM, claim), "futureTick");
}

// The lock last stood that many ticks before the next.
static void open_unlocked(int32_t age_ticks) {
    open_locked("");
    tap(UNLOCK);
    run(age_ticks - 2);
}

Test(claims, the_window_is_the_sessions_and_at_most_max_rewind) {
    open_unlocked(6);
    cr_assert_eq(submit_within(BEAM, aged(FOE, 1, 9), 6), LOCKON_VERDICT_OK);
    cr_assert_eq(submit_within(BEAM, aged(FOE, 1, 7), 6), LOCKON_VERDICT_TOO_OLD);
    assert_measured(LOCKON_EVENT_ATTACK, MEASURE_CLAIM_AGE, 7 / 60.0, 0.1);
    open_unlocked(2);
    cr_assert_eq(submit_within(BEAM, aged(FOE, 1, 2), INT32_MIN), LOCKON_VERDICT_TOO_OLD);
    open_unlocked(21);
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 50)), "ok");
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 50)), "tooOld");
}

Test(claims, a_claim_that_goes_back_is_judged_where_the_one_before_it_was) {
    open_unlocked(10);
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 10)), "ok");
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 20)), "ok");
    cr_assert_str_eq(submit(RIFLE, aged(0, 0, 1)), "ok");
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 13)), "tooOld");
}

Test(claims, a_late_claim_leaves_a_weapon_that_needs_no_lock_to_fire_without) {
    open_unlocked(30);
    cr_assert_str_eq(submit(RIFLE, aged(FOE, 1, 30)), "ok");
    cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), 1);
    cr_assert_eq(nth_event(LOCKON_EVENT_DAMAGE, 0)->lock.target_id, 0);
}

Test(claims, an_old_view_does_not_excuse_a_false_lock) {
    open_locked("");
    lockon_claim claim = aged(FOE, 7, 1);
    claim.view_tick -= 100;
    cr_assert_str_eq(submit(RIFLE, claim), "wrongSeq");
}

Test(claims, a_far_player_hits_where_the_target_was_at_the_edge_of_the_window) {
    for (int32_t lead_ticks = 0; lead_ticks <= 9; lead_ticks += 9) {
        open_locked("");
        place(FOE, V(20, 0, -10));
        set_velocity(FOE, V(0, 0, 10));
        run(60 + 29 - lead_ticks);
        cr_assert_str_eq(submit(RIFLE, aged(FOE, 1, 30)), "ok");
        cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), lead_ticks > 0);
    }
}

Test(claims, the_history_is_exact_as_far_back_as_any_max_rewind) {
    for (int32_t rewind = 31; rewind <= 33; rewind++) {
        range_open(WEAPONS "rules: {maxRewind: %d frames}", rewind);
        duel(AHEAD);
        run(100);
        tap(LOCK);
        tap(UNLOCK);
        run(rewind - 2);
        cr_assert_str_eq(submit(BEAM, aged(FOE, 1, rewind)), "ok");
        cr_assert_str_eq(submit(BEAM, aged(FOE, 1, rewind)), "noLock");
    }
}

Test(claims, a_claim_that_differs_from_the_history_is_refused_with_what_the_server_had) {
    open_locked("");
    cr_assert_str_eq(submit(BEAM, aged(0, 0, 0)), "wrongTarget");
    cr_assert_str_eq(submit(RIFLE, aged(ME, 5, 0)), "wrongTarget");
    assert_measured(LOCKON_EVENT_ATTACK, MEASURE_CLAIMED_TARGET, ME, FOE);
    cr_assert_str_eq(submit(RIFLE, aged(FOE, 5, 0)), "wrongSeq");
    assert_measured(LOCKON_EVENT_ATTACK, MEASURE_CLAIMED_SEQ, 5, 1);
    tap(UNLOCK);
    cr_assert_str_eq(submit(BEAM, aged(0, 2, 0)), "noLock");
    cr_assert_str_eq(submit(RIFLE, aged(FOE, 1, 0)), "noLock");
    tap(LOCK);
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 0)), "wrongSeq");
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 9)), "tooOld");
    cr_assert_eq(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(claims, a_refused_attack_spends_nothing) {
    open_locked("");
    cr_assert_str_eq(submit(PISTOL, aged(FOE, 2, 0)), "wrongSeq");
    cr_assert_str_eq(submit(PISTOL, aged(FOE, 1, 0)), "ok");
    assert_equal(actor_of(FOE)->health, 90);
}

Test(claims, a_lock_must_have_been_complete_at_the_claimed_tick_if_the_weapon_needs_one) {
    open_locked("targeting: {default: {lockTime: 55 frames}}");
    cr_assert_str_eq(submit(RIFLE, aged(FOE, 1, 15)), "ok");
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 8)), "stillAcquiring");
    assert_measured(LOCKON_EVENT_ATTACK, MEASURE_LOCK_PROGRESS, 54 / 55.0, 1);
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 8)), "ok");
}

Test(claims, a_target_that_has_since_died_left_or_cloaked_is_gone_even_if_it_is_back) {
    for (int way = 0; way < 4; way++) {
        open_locked("match: {respawn: 0 s}");
        if (way == 0) set_health(FOE, 0);
        if (way == 1) leave(FOE);
        if (way >= 2) set_flags(FOE, LOCKON_FLAG_STEALTHED);
        run(1);
        if (way == 3) set_flags(FOE, 0);
        run(1);
        cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 3)), "targetGone", "way %d", way);
    }
    tap(LOCK);
    cr_assert_str_eq(submit(BEAM, aged(FOE, 3, 1)), "ok");
}

Test(claims, a_new_life_cannot_claim_the_lock_of_the_last) {
    open_locked("match: {respawn: 0 s}");
    set_health(ME, 0);
    cr_assert_str_eq(submit(BEAM, aged(FOE, 1, 5)), "noLock");
}

Test(claims, at_150_ms_a_player_hits_what_the_screen_showed) {
    open_locked("");
    place(FOE, V(20, 0, -10));
    set_velocity(FOE, V(0, 0, 10));
    run(60 + 8);
    cr_assert_str_eq(submit(RIFLE, aged(FOE, 1, 9)), "ok");
    cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), 1);
    cr_assert_str_eq(submit(RIFLE, aged(FOE, 1, 0)), "ok");
    cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), 1, "it is 1.7 m on by now");
}

Test(claims, geometry_is_judged_between_ticks) {
    open_locked("");
    place(FOE, V(20, 0, -3));
    set_velocity(FOE, V(0, 0, 120)); // at -1 after this tick, and at 1 after the next
    run(5);
    lockon_claim claim = aged(0, 0, 5);
    claim.lock_tick++;
    submit(RIFLE, claim);
    cr_assert_eq(count_events(LOCKON_EVENT_DAMAGE), 0);
    claim.view_fraction = 0.5f;
    submit(RIFLE, claim);
    cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(claims, nothing_rewinds_across_a_teleport) {
    open_locked(SCREEN("wall"));
    place(FOE, BEHIND);
    run(3);
    submit(RIFLE, aged(FOE, 1, 9));
    cr_assert_eq(count_events(LOCKON_EVENT_DAMAGE), 0);
    submit(BEAM, aged(FOE, 1, 9));
    cr_assert_str_eq(last_hit(), "occluded");
}

Test(claims, one_who_ran_behind_a_wall_is_hit_where_it_was_seen) {
    open_locked(SCREEN("wall"));
    set_velocity(FOE, V(0, 0, 30));
    run(15);
    submit(BEAM, aged(FOE, 1, 12));
    cr_assert_str_eq(last_hit(), "ok");
    submit(BEAM, aged(FOE, 1, 0));
    cr_assert_str_eq(last_hit(), "occluded");
}

Test(claims, the_damage_is_checked_again_and_a_dodge_or_parry_counts_as_it_stands_now) {
    open_locked("");
    press(FOE, DODGE);
    submit(BEAM, aged(FOE, 1, 9));
    cr_assert_str_eq(last_hit(), "invulnerable");
    run(60);
    press(FOE, LOCKON_BUTTON_PARRY);
    submit(BEAM, aged(FOE, 1, 9));
    cr_assert_str_eq(last_hit(), "parried");
    place(FOE, V(31, 0, 0));
    run(60);
    submit(BEAM, aged(FOE, 1, 9));
    cr_assert_str_eq(last_hit(), "outOfReach");
    assert_equal(actor_of(FOE)->health, 100);
}

Test(claims, a_second_input_in_the_tick_keeps_the_attack_and_its_claim) {
    open_locked("");
    order((command){COMMAND_INPUT, ME, .input = {{.pressed = ATTACK}, .claim = aged(FOE, 7, 0)}});
    control(ME, .weapon = RIFLE);
    run(1);
    const lockon_event *e = nth_event(LOCKON_EVENT_ATTACK, 0);
    cr_assert(e->weapon == BEAM && e->verdict == LOCKON_VERDICT_WRONG_SEQ);
}
