#include "probe.h"

TestSuite(score, .fini = range_close);

#define RIFLE "weapons: {rifle: {kind: hitscan, damage: 40}}\n"

Test(score, is_the_sum_of_its_weighted_terms) {
    range_open(RIFLE "targeting: {default: {nearDistance: 2,"
                     " weights: {distance: 3, facing: 5, threat: 7, damage: 11}}}");
    duel(V(8, 0, 6));
    change(FOE, SET_THREAT | SET_AIM, .threat = 0.25f, .aim = V(-8, 0, -6));
    attempt(FOE, 0);
    run(179);
    candidate_report r = report_on(FOE);
    assert_equal(r.terms.distance, 3 * 0.2);
    assert_equal(r.terms.facing, 5 * 0.8);
    assert_equal(r.terms.threat, 7 * 0.25);
    assert_equal(r.terms.damage, 11 * 0.4 / 2);
    assert_equal(r.score, 0.6 + 4 + 1.75 + 2.2);
}

Test(score, each_term_stays_between_zero_and_one) {
    range_open("targeting: {default: {cone: {horizontal: 360}}}");
    duel(V(-0.5f, 0, 0));
    change(FOE, SET_THREAT, .threat = 9);
    run(1);
    score_terms terms = report_on(FOE).terms;
    cr_assert(terms.distance == 1 && terms.facing == 0 && terms.threat == 1);
}

Test(score, two_actors_at_one_point_stay_finite) {
    range_open(RIFLE);
    duel(V(0, 0, 0));
    cr_assert_eq(pick(), FOE);
    assert_equal(report_on(FOE).score, 2);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_OK);
    cr_assert(vec3_is_finite(actor_of(ME)->aim) && vec3_is_finite(actor_of(ME)->facing));
}

Test(score, recent_damage_adds_up_and_halves_at_any_tick_rate) {
    for (int rate = 20; rate <= 128; rate += 36) {
        range_open(RIFLE "tickRate: %d\ntargeting: {default: {damageHalfLife: 1 s}}", rate);
        duel(AHEAD);
        change(ME, SET_HEALTH | SET_FULL_HEALTH, .health = 200, .full_health = 200);
        for (int shots = 0; shots < 2; shots++) {
            attempt(FOE, 0);
            run(rate - 1);
        }
        assert_equal(report_on(FOE).terms.damage, 0.2 / 4 + 0.2 / 2);
    }
}

Test(score, the_aggro_table_adds_to_threat_for_damage_and_healing) {
    range_open("rules: {aggro: {players: true, perDamage: 0.5, perHealing: 2, halfLife: 3600 s}}\n"
               "weapons: {rifle: {kind: hitscan, damage: 40}, mend: {kind: hitscan, damage: -10}}");
    duel(AHEAD);
    lockon_id healer = ball(BLUE, V(25, 0, 0));
    set_aim(healer, V(-1, 0, 0));
    change(FOE, SET_THREAT | SET_HEALTH, .threat = 0.1f, .health = 50);
    attempt(FOE, 0);
    attempt(healer, 1);
    assert_equal(report_on(FOE).terms.threat, 0.1 + 0.5 * 0.4);
    assert_equal(report_on(healer).terms.threat, 2 * 0.1);
    assert_equal(report_on(healer).terms.damage, 0);
}

Test(score, an_add_is_capped_only_while_an_elite_is_a_candidate) {
    range_open(SCREEN("wall") "targeting: {default: {addCap: {factor: 0.3, exceptWithin: 2}}}");
    duel(AHEAD);
    change(FOE, SET_TIER, .tier = LOCKON_TIER_ELITE);
    lockon_id add = ball(BLUE, V(3, 0, 0));
    cr_assert_eq(pick(), FOE);
    cr_assert(report_on(add).capped);
    assert_equal(report_on(add).score, 0.3 * 1.05);
    place(add, V(2, 0, 0));
    cr_assert_eq(pick(), add);
    place(add, V(3, 0, 0));
    place(FOE, BEHIND);
    cr_assert_eq(pick(), add);
    cr_assert_not(report_on(add).capped);
}

Test(score, strict_tiers_let_only_the_highest_visible_rank_compete) {
    range_open(SCREEN("wall") "targeting: {default: {tiers: strict}}");
    duel(V(3, 0, 0));
    lockon_id elite = ball(BLUE, V(6, 0, 0)), boss = ball(BLUE, V(9, 0, 0));
    lockon_id caster = ball(BLUE, V(39, 0, 0));
    change(elite, SET_TIER, .tier = LOCKON_TIER_ELITE);
    change(boss, SET_TIER, .tier = LOCKON_TIER_BOSS);
    set_flags(caster, LOCKON_FLAG_LETHAL_CAST);
    for (lockon_id expected = caster; expected > FOE; expected--) {
        cr_assert_eq(pick(), expected);
        cr_assert_eq(report_on(FOE).excluded, EXCLUDED_TIER);
        place(expected, BEHIND);
    }
    cr_assert_eq(pick(), FOE);
}

// Scores of 3, 1 and 0.9, from threat alone.
static void count_picks(const char *epsilon, int counts[5]) {
    range_open("targeting: {default: {tieEpsilon: %s,"
               " weights: {distance: 0, facing: 0, threat: 10}}}",
               epsilon);
    duel(AHEAD);
    change(FOE, SET_THREAT, .threat = 0.3f);
    lockon_id second = ball(BLUE, AHEAD), third = ball(BLUE, AHEAD);
    change(second, SET_THREAT, .threat = 0.1f);
    change(third, SET_THREAT, .threat = 0.09f);
    for (int i = 0; i < 1000; i++) counts[pick()]++;
}

Test(score, a_tie_is_drawn_between_the_top_two_by_weight) {
    int tied[5] = {0}, apart[5] = {0};
    count_picks("5", tied);
    cr_assert(tied[2] > 700 && tied[2] < 800 && tied[2] + tied[3] == 1000, "%d", tied[2]);
    assert_measured(LOCKON_EVENT_LOCK, MEASURE_TIE_GAP, 2, 5);
    count_picks("1.9", apart);
    cr_assert_eq(apart[FOE], 1000);
}

Test(score, a_choice_is_stored_with_the_best_candidates) {
    range_open(SCREEN("wall"));
    duel(V(30, 0, 0));
    lockon_id hidden = ball(BLUE, BEHIND), best = ball(BLUE, V(4, 0, 0));
    lockon_id second = ball(BLUE, V(8, 0, 0));
    ball(BLUE, V(39, 0, 0));
    change(hidden, SET_THREAT, .threat = 1);
    tap(LOCK);
    const evidence *why = evidence_for(LOCKON_EVENT_LOCK);
    const candidate_report *top = why->candidates;
    cr_assert_eq(why->candidate_count, 3);
    cr_assert(top[0].actor_id == best && top[1].actor_id == second && top[2].actor_id == FOE);
    cr_assert(!top[0].sight_untested && top[1].sight_untested);
    assert_equal(top[0].score, 1.25);
    assert_equal(top[1].terms.distance, 0.125);
}

Test(score, inspecting_changes_nothing) {
    range_open("{}");
    duel(AHEAD);
    ball(BLUE, AHEAD);
    run(1);
    uint64_t before = world_hash(range_world);
    assert_equal(report_on(FOE).score, 1.05);
    cr_assert_eq(world_hash(range_world), before);
}

Test(score, precision_narrows_the_cone_and_prefers_a_weak_point_until_it_breaks) {
    range_open("weapons: {beam: {kind: hitscan, converge: true, damage: 10}}\n"
               "classes: {default: {weakPoints:"
               " {head: {offset: [0, 0.4, 0], damageScale: 3, health: 50}}}}");
    duel(polar(10, 15, 0));
    control(ME, .held = LOCKON_BUTTON_PRECISION, .pressed = LOCK);
    run(1);
    cr_assert_eq(my_lock().target_id, 0);
    place(FOE, AHEAD);
    const float amounts[] = {30, 30, 10};
    for (size_t i = 0; i < 3; i++) {
        control(ME, .held = LOCKON_BUTTON_PRECISION, .pressed = LOCK | ATTACK);
        run(1);
        cr_assert_eq(my_lock().socket, i < 2);
        assert_equal(nth_event(LOCKON_EVENT_DAMAGE, i)->amount, amounts[i]);
    }
    cr_assert_eq(actor_of(FOE)->broken_weak_points, 1);
    assert_lock(FOE, 1, NONE);
}

Test(score, a_short_inspection_keeps_the_locked_target) {
    range_open(RIFLE);
    duel(V(30, 0, 10));
    cr_assert_eq(pick(), FOE);
    lockon_id nearest = ball(BLUE, V(5, 0, -1));
    ball(BLUE, V(9, 0, -3));
    run(1);
    candidate_report reports[2];
    cr_assert_eq(world_inspect(range_world, ME, reports, 2), 2);
    cr_assert(reports[0].actor_id == nearest && reports[1].actor_id == FOE);
}
