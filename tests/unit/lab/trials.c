#include "fairness/trials.h"

#include "bench.h"
#include "fairness/series.h"

static trial_results try_all_routes(const duel *d, size_t threads, uint64_t seed) {
    trial_plan plan = {.trials = 70, .seed = seed, .person = human_reflexes, .threads = threads};
    const settings *s = &d->scenario->settings;
    for (route r = 0; r < ROUTE_COUNT; r++)
        if (routes_of_class(s, s->classes) >> r & 1) plan.routes[plan.route_count++] = r;
    trial_results results;
    lockon_error error;
    cr_assert(trials_run(d, &plan, &results, &error), "%s", error.message);
    return results;
}

#define SEEKER(rate) \
    PROJECTILE("speed: 20, lifetime: 2 s, guidance: {law: pursuit, turnRate: " rate "}")

Test(trials, a_seed_gives_the_same_result_at_any_thread_count) {
    duel *d = bench_for(SEEKER("1 deg/frame"), 12);
    trial_results alone = try_all_routes(d, 1, 7), together = try_all_routes(d, 7, 7);
    trial_results other = try_all_routes(d, 1, 8);
    cr_expect_arr_eq(&alone, &together, sizeof alone);
    cr_expect_arr_neq(&alone, &other, sizeof alone);
    duel_destroy(d);
}

Test(trials, the_hit_rate_rises_with_the_turn_cap) {
    static const char *const weapons[] = {SEEKER("0 deg/s"), SEEKER("1 deg/frame"),
                                          SEEKER("2.5 deg/frame"), SEEKER("unlimited")};
    double last = -1;
    for (size_t i = 0; i < sizeof weapons / sizeof *weapons; i++) {
        duel *d = bench_for(weapons[i], 15);
        trial_results results = try_all_routes(d, 1, 1);
        cr_expect_eq(results.by_route[ROUTE_STAND].rate, 1);
        cr_expect_gt(results.evading.rate, last);
        last = results.evading.rate;
        duel_destroy(d);
    }
    cr_expect_gt(last, 0.99);
}

Test(trials, every_route_but_standing_can_beat_a_straight_shot) {
    duel *d = bench_for(PROJECTILE("speed: 15"), 20);
    trial_results results = try_all_routes(d, 1, 1);
    for (route r = ROUTE_STRAFE; r <= ROUTE_SIDE_DASH; r++)
        cr_expect_lt(results.by_route[r].rate, 0.7, "%s", name_of(&route_names, r));
    duel_destroy(d);
}

Test(trials, nobody_evades_what_comes_before_a_reaction) {
    duel *d = bench_for(PROJECTILE("speed: 300"), 10);
    cr_expect_eq(try_all_routes(d, 1, 1).evading.rate, 1);
    duel_destroy(d);
}

Test(trials, the_interval_is_wilsons) {
    hit_rate half = hit_rate_of(50, 100), none = hit_rate_of(0, 10);
    cr_expect_float_eq(half.low, 0.40383, 1e-5);
    cr_expect_float_eq(half.high, 0.59617, 1e-5);
    cr_expect_eq(none.low, 0);
    cr_expect_float_eq(none.high, 0.27753, 1e-5);
}

static void expect_series(const char *text, const char *expected) {
    static series s;
    char joined[256] = "";
    cr_assert(series_parse("key", text, &s, NULL), "%s", text);
    for (size_t i = 0; i < s.count; i++) add_choice(joined, sizeof joined, s.values[i]);
    cr_expect_str_eq(joined, expected);
}

Test(series, lists_share_their_last_unit_and_ranges_include_both_ends) {
    expect_series("2, 6 deg/frame,unlimited", "2 deg/frame, 6 deg/frame, unlimited");
    expect_series("0.1..0.3:0.1 s", "0.1 s, 0.2 s, 0.3 s");
    expect_series("5..5", "5");
    expect_series("[0,1,0],[0,2,0]", "[0,1,0], [0,2,0]");
}
