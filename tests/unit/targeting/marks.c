// Multi-lock, key by key.
#include <stdlib.h>

#include "probe.h"

TestSuite(marks, .fini = range_close);

enum { SECOND = 3, THIRD = 4 };

#define SALVO(keys) \
    "weapons:\n" \
    "  salvo: {kind: projectile, damage: 10, speed: 60, launch: target, " keys "}\n" \
    "  rifle: {kind: hitscan, damage: 1, hitstun: 1 frame}\n"

// FOE scores best and THIRD worst. They hold their rifles.
static void line_up(const char *yaml) {
    range_open("%s", yaml);
    duel(AHEAD);
    ball(BLUE, V(20, 0, -5));
    ball(BLUE, V(20, 0, -9));
    for (lockon_id who = FOE; who <= THIRD; who++) control(who, .weapon = 1);
}

// The targets of ME's marks, as the digits of a number.
static uint32_t marked(void) {
    lockon_mark marks[MAX_MARKS];
    uint32_t digits = 0;
    for (size_t i = 0, count = world_marks(range_world, actor_of(ME)->id, marks); i < count; i++)
        digits = 10 * digits + marks[i].target_id;
    return digits;
}

static const lockon_event *last_mark(void) {
    return nth_event(LOCKON_EVENT_MARK, count_events(LOCKON_EVENT_MARK) - 1);
}

static lockon_verdict claim(uint32_t mark_seq, int32_t age_ticks) {
    lockon_tick tick = world_next_tick(range_world) - age_ticks;
    order((command){COMMAND_INPUT, ME,
                    .input = {.input.pressed = ATTACK,
                              .claim = {.lock_tick = tick, .view_tick = tick, .mark_seq = mark_seq},
                              .window_ticks = INT32_MAX}});
    run(1);
    return nth_event(LOCKON_EVENT_ATTACK, count_events(LOCKON_EVENT_ATTACK) - 1)->verdict;
}

Test(marks, each_goes_on_the_best_of_those_with_fewest_and_warns_it) {
    line_up(SALVO("multiLock: {max: 5, perTarget: 2}"));
    run(1);
    cr_assert_eq(marked(), 2);
    cr_assert_eq(evidence_for(LOCKON_EVENT_MARK)->candidates[0].actor_id, FOE);
    run(9);
    cr_assert_eq(marked(), 23423);
    cr_assert(actor_of(FOE)->locked_by == 2 && actor_of(THIRD)->locked_by == 1);
    cr_assert_eq(actor_of(ME)->mark_seq, 5);
    assert_lock(0, 0, NONE);
}

Test(marks, only_those_that_were_complete_at_the_claimed_tick_are_fired) {
    line_up(SALVO(
        "multiLock: {max: 3, interval: 5 frames}") "targeting: {default: {lockTime: 10 frames}}");
    run(10);
    cr_assert_eq(last_mark()->lock.phase, LOCKON_PHASE_ACQUIRING);
    cr_assert_eq(claim(2, 1), LOCKON_VERDICT_STILL_ACQUIRING);
    assert_measured(LOCKON_EVENT_ATTACK, MEASURE_LOCK_PROGRESS, 0.9, 1);
    run(12);
    cr_assert_eq(claim(3, 8), LOCKON_VERDICT_OK);
    cr_assert_eq(count_events(LOCKON_EVENT_LAUNCHED), 2);
    cr_assert(marked() == 0 && actor_of(THIRD)->locked_by == 0);
}

Test(marks, one_ends_with_a_locks_reasons_and_graces) {
    static const struct {
        const char *yaml;
        vec3 moved_to;
        int32_t grace_ticks;
        lockon_break_reason reason;
    } cases[] = {
        {"", {51, 0, 0}, 0, LOCKON_BREAK_OUT_OF_RANGE},
        {"", {45, 0, 0}, -1, LOCKON_BREAK_NONE},
        {"", {5, 0, 20}, 0, LOCKON_BREAK_OUT_OF_CONE},
        {"targeting: {default: {holdCone: {horizontal: 180}}}", {5, 0, 20}, -1, LOCKON_BREAK_NONE},
        {"targeting: {default: {holdCone: {horizontal: 180}}}",
         {-9, 0, 9},
         0,
         LOCKON_BREAK_OUT_OF_CONE},
        {SCREEN("wall"), {20, 0, 10}, 36, LOCKON_BREAK_OCCLUDED},
        {SCREEN("smoke"), {20, 0, 10}, 0, LOCKON_BREAK_SMOKE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        range_open(SALVO("multiLock: {max: 1}") "%s", cases[i].yaml);
        duel(AHEAD);
        control(FOE, .weapon = 1);
        run(1);
        place(FOE, cases[i].moved_to);
        int32_t held_ticks = 0;
        for (run(1); marked() && held_ticks < 99; run(1)) held_ticks++;
        cr_assert_eq(held_ticks, cases[i].grace_ticks < 0 ? 99 : cases[i].grace_ticks, "%zu", i);
        cr_assert_eq(last_mark()->lock.break_reason, cases[i].reason, "%zu", i);
    }
}

Test(marks, they_end_with_either_party_and_a_new_life_counts_from_0) {
    line_up(SALVO("multiLock: {max: 3}") "match: {respawn: 5 frames}");
    run(3);
    leave(SECOND);
    run(1);
    cr_assert(marked() == 24 && last_mark()->lock.break_reason == LOCKON_BREAK_TARGET_LEFT);
    set_health(THIRD, 0);
    run(1);
    cr_assert(marked() == 2 && last_mark()->lock.break_reason == LOCKON_BREAK_TARGET_DIED);
    set_health(ME, 0);
    run(1);
    cr_assert(marked() == 0 && last_mark()->lock.break_reason == LOCKON_BREAK_OWNER_DIED);
    while (actor_of(ME)->id == ME) run(1);
    cr_assert_eq(actor_of(ME)->mark_seq, 1);
}

Test(marks, a_dodge_ends_none_and_a_cooldown_gathers_none) {
    line_up(SALVO("multiLock: {max: 3}, cooldown: 1 s"));
    run(3);
    tap(DODGE);
    cr_assert_eq(marked(), 234);
    run(40);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_OK);
    run(59);
    cr_assert_eq(marked(), 0);
    run(1);
    cr_assert_eq(marked(), 2);
}

Test(marks, none_that_was_put_away_can_be_claimed) {
    line_up(SALVO("multiLock: {max: 3}"));
    run(5);
    control(ME, .weapon = 1);
    run(1);
    cr_assert(marked() == 0 && last_mark()->lock.break_reason == LOCKON_BREAK_CANCELLED);
    cr_assert_eq(claim(3, 2), LOCKON_VERDICT_NO_LOCK);
}

Test(marks, a_late_claim_is_judged_at_the_edge_of_the_window) {
    line_up(SALVO("multiLock: {max: 3}"));
    run(60);
    cr_assert_eq(claim(1, 60), LOCKON_VERDICT_TOO_OLD);
    cr_assert_eq(claim(3, 55), LOCKON_VERDICT_OK);
}

Test(marks, a_salvo_with_no_room_or_no_target_spends_nothing) {
    range_open_with_pool(1, SALVO("multiLock: {max: 2, perTarget: 2}"));
    duel(AHEAD);
    run(2);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_POOL_FULL);
    cr_assert_eq(marked(), 22);
    set_flags(FOE, LOCKON_FLAG_STEALTHED);
    cr_assert_eq(claim(2, 1), LOCKON_VERDICT_TARGET_GONE);
}

Test(marks, shots_leave_in_order_and_stagger_apart_whatever_count_select_and_needs_lock_say) {
    line_up(SALVO(
        "multiLock: {max: 3}, stagger: 4 frames, startup: 2 frames, recovery: 3 frames, count: 9, "
        "select: nearest, needsLock: throughout, guidance: {law: pursuit, turnRate: 9 deg/frame}"));
    run(3);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_OK);
    cr_assert_eq(status_of(ME).busy_ticks, 12);
    tap(LOCK);
    run(40);
    cr_assert_eq(count_events(LOCKON_EVENT_LAUNCHED), 3);
    for (uint32_t i = 0; i < 3; i++) {
        const lockon_event *launch = nth_event(LOCKON_EVENT_LAUNCHED, i);
        const lockon_event *hit = nth_event(LOCKON_EVENT_DAMAGE, i);
        cr_assert(launch->other_id == FOE + i && launch->tick == 5 + 4 * i);
        cr_assert(hit->other_id == FOE + i && hit->lock.target_id == FOE + i && hit->mark_seq == 3);
    }
}

Test(marks, a_target_that_goes_before_its_shot_gets_none) {
    line_up(SALVO("multiLock: {max: 3}, stagger: 4 frames"));
    run(3);
    attempt(ME, 0);
    leave(SECOND);
    run(20);
    cr_assert_eq(count_events(LOCKON_EVENT_LAUNCHED), 2);
    cr_assert_eq(nth_event(LOCKON_EVENT_LAUNCHED, 1)->tick, 11);
}

Test(marks, hitstun_in_the_startup_cancels_the_whole_salvo) {
    line_up(SALVO("multiLock: {max: 3}, startup: 10 frames"));
    run(3);
    attempt(ME, 0);
    attempt(FOE, 1);
    run(20);
    cr_assert_eq(count_events(LOCKON_EVENT_LAUNCHED), 0);
}

Test(marks, each_shot_freezes_its_own_target) {
    line_up(SALVO("multiLock: {max: 3}, startup: 5 frames, "
                  "guidance: {law: pursuit, turnRate: 9 deg/frame, tracking: snapshot}"));
    run(3);
    attempt(ME, 0);
    place(THIRD, V(20, 0, 9));
    run(5);
    vec3 point;
    cr_assert(world_projectile_frozen_point(range_world, 0, &point));
    assert_near(point, AHEAD, 0);
    cr_assert(world_projectile_frozen_point(range_world, 2, &point));
    assert_near(point, V(20, 0, -9), 0);
}

Test(marks, a_reload_can_bring_multi_lock_lower_it_and_take_it_away) {
    line_up(SALVO("count: 1"));
    run(3);
    cr_assert(retune(SALVO("multiLock: {max: 6, perTarget: 2}"), NULL));
    run(6);
    cr_assert_eq(marked(), 234234);
    cr_assert(retune(SALVO("multiLock: {max: 2}"), NULL));
    run(1);
    cr_assert(marked() == 23 && last_mark()->lock.break_reason == LOCKON_BREAK_RULES_CHANGED);
    cr_assert(retune(SALVO("count: 1"), NULL));
    run(1);
    cr_assert_eq(marked(), 0);
}

Test(marks, a_copy_has_their_history_and_the_hash_covers_it) {
    const char *yaml = SALVO("multiLock: {max: 3}");
    line_up(yaml);
    run(3);
    set_aim(ME, V(-1, 0, 0));
    run(1);
    settings *s = range_settings(yaml);
    world_plan plan = {s, range_map(), .player_capacity = RANGE_SEATS, .projectile_capacity = 1024};
    world *saved = world_create(&plan, NULL);
    world_copy(saved, range_world);
    for (int round = 0; round < 2; round++) {
        cr_assert_eq(world_hash(saved), world_hash(range_world));
        cr_assert_eq(claim(3, 2), LOCKON_VERDICT_OK);
        cr_assert_eq(world_projectile_count(range_world), 3);
        set_aim(ME, V(1, 0, 0));
        run(5);
        world_copy(range_world, saved);
    }
    world_destroy(saved);
    free(s);
}
