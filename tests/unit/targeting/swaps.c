// A weapon answers to its own profile, whichever weapon began the lock.
#include "probe.h"

TestSuite(swaps, .fini = range_close);

enum { PISTOL, ROCKET, DART };

static void open_locked(const char *own, const char *pistols, vec3 foe_position) {
    range_open("targeting: {default: {%s}, own: {%s}, steady: {lockTime: 0 s}}\n"
               "weapons:\n"
               "  pistol: {kind: hitscan, damage: 1}\n"
               "  rocket: {kind: hitscan, converge: true, needsLock: atLaunch, targeting: own}\n"
               "  dart: {kind: projectile, speed: 9, targeting: own,\n"
               "         guidance: {law: pursuit, turnRate: 90 deg/s}}\n",
               pistols, own);
    duel(foe_position);
    run(1);
}

static void take_in_hand(uint32_t weapon, uint32_t pressed) {
    control(ME, .weapon = weapon, .pressed = pressed);
    run(1);
}

// Swaps and fires in one tick, on the lock of the tick before.
static const lockon_event *swap_and_fire(uint32_t weapon) {
    size_t before = count_events(LOCKON_EVENT_ATTACK);
    fire_late(ME, weapon, 1);
    run(1);
    return nth_event(LOCKON_EVENT_ATTACK, before);
}

static int32_t ticks_until_locked(void) {
    int32_t ticks = 0;
    for (; ticks < 600 && my_lock().phase != LOCKON_PHASE_LOCKED; ticks++) run(1);
    return ticks;
}

Test(swaps, a_lock_that_suits_the_new_profile_is_not_interrupted) {
    open_locked("lockTime: 10 frames", "", AHEAD);
    tap(LOCK);
    run(10);
    cr_assert_eq(swap_and_fire(ROCKET)->verdict, LOCKON_VERDICT_OK);
    cr_assert_eq(count_events(LOCKON_EVENT_LOCK), 1);
}

Test(swaps, a_target_between_range_and_break_range_is_held_but_not_locked) {
    open_locked("range: {max: 18}", "", AHEAD);
    tap(LOCK);
    cr_assert_eq(swap_and_fire(ROCKET)->verdict, LOCKON_VERDICT_STILL_ACQUIRING);
    run(100);
    cr_assert(my_lock().target_id == FOE && my_lock().phase == LOCKON_PHASE_ACQUIRING);
    place(FOE, V(18, 0, 0));
    cr_assert_eq(ticks_until_locked(), 1);
    assert_lock(FOE, 1, NONE);
}

Test(swaps, a_wide_cone_does_not_lend_its_lock_to_a_narrow_one) {
    open_locked("cone: {horizontal: 10}", "", polar(20, 30, 0));
    tap(LOCK);
    cr_assert_eq(swap_and_fire(ROCKET)->verdict, LOCKON_VERDICT_STILL_ACQUIRING);
    take_in_hand(PISTOL, 0);
    cr_assert_eq(my_lock().phase, LOCKON_PHASE_LOCKED);
}

Test(swaps, soft_time_counts_only_for_a_profile_with_soft_locks) {
    const char *const owns[] = {"lockTime: 40 frames", "lockTime: 40 frames, soft: always"};
    for (int soft = 0; soft < 2; soft++) {
        open_locked(owns[soft], "soft: always", AHEAD);
        run(19);
        tap(LOCK);
        run(9);
        take_in_hand(ROCKET, 0);
        cr_assert_eq(ticks_until_locked(), soft ? 10 : 30);
    }
}

Test(swaps, a_state_neither_unlocks_nor_changes_the_lock_time) {
    open_locked("lockTime: 30 frames, byState: {precision: steady}", "", AHEAD);
    control(ME, .weapon = ROCKET, .pressed = LOCK, .held = LOCKON_BUTTON_PRECISION);
    run(1);
    cr_assert_eq(ticks_until_locked(), 30);
    take_in_hand(ROCKET, 0);
    cr_assert_eq(count_events(LOCKON_EVENT_LOCK), 2);
}

Test(swaps, a_weapon_that_needs_no_lock_fires_without_one_that_has_ended) {
    open_locked("range: {max: 5}", "", AHEAD);
    tap(LOCK);
    const lockon_event *attack = swap_and_fire(DART);
    cr_assert(attack->verdict == LOCKON_VERDICT_OK && attack->lock.target_id == 0);
    cr_assert_eq(shot(0).target_id, 0);
}

Test(swaps, another_device_is_another_profile) {
    range_open("rules: {deviceProfilesInPvp: true}\n"
               "targeting: {default: {byDevice: {mouse: slow}}, slow: {lockTime: 20 frames}}");
    duel(AHEAD);
    tap(LOCK);
    prefer(ME, .device = LOCKON_DEVICE_MOUSE);
    run(1);
    cr_assert_eq(ticks_until_locked(), 19);
}

Test(swaps, so_it_does_when_the_target_has_gone_meanwhile) {
    open_locked("range: {max: 30}", "", AHEAD);
    tap(LOCK);
    leave(FOE);
    const lockon_event *attack = swap_and_fire(DART);
    cr_assert(attack->verdict == LOCKON_VERDICT_OK && attack->lock.target_id == 0);
}

Test(swaps, a_missile_that_needs_its_lock_throughout_borrows_no_other_weapons) {
    const vec3 places[] = {V(21, 0, 0), V(40, 0, 0), BEHIND};
    for (size_t i = 0; i < 3; i++) {
        range_open(SCREEN("wall") "targeting: {default: {sight: none}, own: {range: {max: 25}, "
                                  "sight: hard}}\n"
                                  "weapons:\n"
                                  "  pistol: {kind: hitscan, damage: 1}\n"
                                  "  rocket: {kind: projectile, speed: 1, targeting: own, "
                                  "needsLock: throughout,\n"
                                  "           guidance: {law: pursuit, turnRate: 90 deg/s}}\n");
        duel(AHEAD);
        take_in_hand(ROCKET, LOCK);
        cr_assert_eq(attempt(ME, ROCKET), LOCKON_VERDICT_OK);
        take_in_hand(PISTOL, 0);
        place(FOE, places[i]);
        run(2);
        assert_lock(FOE, 1, NONE);
        cr_assert_eq(shot(0).target_id, i == 0 ? FOE : 0);
    }
}

Test(swaps, a_claim_on_the_present_is_a_floor_for_the_next) {
    open_locked("", "", AHEAD);
    take_in_hand(ROCKET, LOCK);
    take_in_hand(ROCKET, UNLOCK);
    take_in_hand(ROCKET, ATTACK);
    fire_late(ME, ROCKET, 3);
    run(1);
    cr_assert_eq(nth_event(LOCKON_EVENT_ATTACK, 1)->verdict, LOCKON_VERDICT_TOO_OLD);
}
