// What happens to a match while it runs: orders, reloads, rotation, drains and clocks.
#include <string.h>

#include "rig.h"

TestSuite(running, .fini = rig_stop);

static bool reload(const char *yaml, lockon_error *deferred) {
    rotation next = {{setup_of(yaml, "first")}, 1};
    bool whole = host_set_rotation(rig.host, 1, &next, NULL, deferred);
    rotation_clear(&next);
    return whole;
}

Test(running, lock_progress_and_every_timer_stand_still_in_a_pause) {
    rig_start((rig_plan){.yaml = RANGE "targeting: {default: {lockTime: 1 s}}\n"
                                       "match: {timeLimit: 60 s, holdSeat: 1 s}"});
    lockon_client *ana = join("ana"), *bo = join("bo");
    drop(join("cy"));
    press_at(ana, bo, LOCKON_BUTTON_LOCK);
    steer(MATCH_PAUSE);
    lockon_lock before = actor_of(ana)->lock;
    lockon_tick left = match_now()->ticks_left;
    cr_assert(before.phase == LOCKON_PHASE_ACQUIRING && before.progress > 0);
    run(3 * RATE);
    cr_assert_eq(actor_of(ana)->lock.progress, before.progress);
    cr_assert_eq(match_now()->ticks_left, left);
    cr_assert_str_eq(stats_of("cy").identity, "cy");
    steer(MATCH_RESUME);
    run(RATE);
    cr_assert_eq(actor_of(ana)->lock.phase, LOCKON_PHASE_LOCKED);
    cr_assert_eq(actor_of(ana)->lock.switch_seq, before.switch_seq);
    cr_assert_str_eq(stats_of("cy").identity, "");
    steer(MATCH_END);
    cr_assert_lt(rig.result.played_ticks, 3 * RATE);
}

Test(running, an_order_that_does_not_fit_is_refused) {
    rig_start((rig_plan){0});
    cr_assert_eq(host_steer_match(rig.host, 1, MATCH_PAUSE, NULL), ADMIN_UNKNOWN_MATCH);
    join("ana");
    cr_assert_eq(host_steer_match(rig.host, 1, MATCH_RESUME, NULL), ADMIN_WRONG_PHASE);
    cr_assert_eq(host_steer_match(rig.host, 1, MATCH_START, NULL), ADMIN_WRONG_PHASE);
    cr_assert_eq(host_steer_match(rig.host, 1, MATCH_PAUSE, NULL), ADMIN_OK);
    cr_assert_eq(host_steer_match(rig.host, 1, MATCH_END, NULL), ADMIN_BUSY);
}

Test(running, restarting_the_round_takes_its_kills_back) {
    rig_start((rig_plan){.yaml = RANGE});
    lockon_client *ana = join("ana");
    shoot_down(ana, join("bo"));
    steer(MATCH_RESTART_ROUND);
    cr_assert_eq(stats_of("ana").player.kills + stats_of("ana").player.score, 0);
}

Test(running, locks_attacks_and_hits_are_counted) {
    rig_start((rig_plan){.yaml = RANGE});
    lockon_client *ana = join("ana");
    shoot_down(ana, join("bo"));
    run(2);
    const play_counters *counted = host_play_counters(rig.host);
    cr_assert_eq(counted->locks[LOCKON_MODE_HARD], 1);
    cr_assert_eq(counted->breaks[LOCKON_BREAK_TARGET_DIED], 1);
    cr_assert_eq(counted->attacks[LOCKON_VERDICT_OK], 1);
    cr_assert_eq(counted->damage[LOCKON_VERDICT_OK], 1);
    cr_assert_eq(stats_of("ana").attacks, 1);
}

Test(running, the_rotation_carries_players_to_the_next_map_with_clean_records) {
    rig_start((rig_plan){.yaml = RANGE "match: {scoreLimit: 1, results: 0.5 s}",
                         .second_yaml = "match: {mode: freeForAll}"});
    lockon_client *ana = join("ana");
    uint64_t first_map = map_hash(client_map(ana));
    shoot_down(ana, join("bo"));
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_SCORE_LIMIT);
    run(RATE);
    cr_assert_str_eq(host_arena_status(rig.host, 1).setup->map_name, "second");
    cr_assert_str_neq(match_now()->id, rig.result.match_id);
    cr_assert_str_eq(lockon_client_match(ana)->id, match_now()->id);
    cr_assert_neq(map_hash(client_map(ana)), first_map);
    cr_assert_eq(stats_of("ana").player.kills + stats_of("ana").attacks, 0);
    cr_assert_eq(rig.result_count, 1);
}

Test(running, a_reload_drops_nobody_and_lets_a_missile_finish_as_it_began) {
    rig_start((rig_plan){.yaml = RANGE});
    lockon_client *ana = join("ana"), *bo = join("bo");
    press_at(ana, bo, LOCKON_BUTTON_LOCK);
    run(RATE / 2);
    press_at(ana, bo, LOCKON_BUTTON_ATTACK);
    cr_assert_eq(host_take_census(rig.host).projectiles, 1);
    lockon_error deferred;
    cr_assert_not(reload("weapons: {hornet: {damage: 1}}", &deferred));
    cr_assert_str_eq(deferred.message, "the new map");
    run(RATE);
    cr_assert_eq(stats_of("bo").player.deaths, 1);
    RUN_UNTIL(actor_of(bo) && actor_of(bo)->health > 0);
    run(10);
    press_at(ana, bo, LOCKON_BUTTON_LOCK);
    run(RATE / 2);
    press_at(ana, bo, LOCKON_BUTTON_ATTACK);
    run(RATE);
    cr_assert_eq(actor_of(bo)->health, actor_of(bo)->full_health - 1);
}

Test(running, a_new_mode_waits_for_the_next_match) {
    rig_start((rig_plan){.yaml = "match: {results: 0 s}"});
    lockon_client *ana = join("ana");
    lockon_error deferred;
    cr_assert_not(reload("match: {mode: freeForAll}", &deferred));
    cr_assert(strstr(deferred.message, "match.mode"));
    cr_assert_neq(actor_of(ana)->team, LOCKON_NO_TEAM);
    steer(MATCH_END);
    run(10);
    cr_assert_eq(actor_of(ana)->team, LOCKON_NO_TEAM);
}

Test(running, a_drain_waits_for_the_match_and_then_for_the_delayed_feed) {
    rig_start((rig_plan){
        .yaml = "match: {timeLimit: 2 s, results: 0 s}", .tickets = true, .delay_ticks = RATE});
    lockon_client *ana = join("ana");
    drop(join("bo"));
    host_drain(rig.host);
    cr_assert_str_eq(fate(join("cy")), "draining");
    cr_assert_str_eq(fate(join("bo")), "");
    RUN_UNTIL(*fate(ana));
    cr_assert_str_eq(fate(ana), "matchOver");
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_TIME_LIMIT);
    cr_assert_eq(rig.result.played_ticks, 2 * RATE);
    run(RATE - 5);
    cr_assert_not(host_is_quiet(rig.host));
    run(10);
    cr_assert(host_is_quiet(rig.host));
}

Test(running, a_drain_does_not_wait_for_a_lobby) {
    rig_start((rig_plan){.yaml = "match: {minPlayers: 2}"});
    lockon_client *ana = join("ana");
    host_drain(rig.host);
    run(2);
    cr_assert_str_eq(fate(ana), "draining");
    cr_assert(host_is_quiet(rig.host));
    cr_assert_eq(rig.result_count, 0);
}

Test(running, a_hold_lets_open_matches_go_on_and_starts_no_other) {
    rig_start((rig_plan){.yaml = "match: {results: 0 s}", .arenas = 2, .tickets = true});
    lockon_client *ana = join_as((ticket_claims){.player = "ana", .arena = 2});
    host_hold_matches(rig.host, true);
    cr_assert_eq(host_book(rig.host, &(booking){.match_id = "m"}, NULL, NULL), ADMIN_SPOOL_FULL);
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "bo", .arena = 1})), "full");
    cr_assert_str_eq(fate(join("cy")), "");
    cr_assert_null(host_world(rig.host, 1));
    cr_assert_eq(host_steer_match(rig.host, 2, MATCH_END, NULL), ADMIN_OK);
    run(RATE);
    cr_assert_str_eq(fate(ana), "matchOver");
    cr_assert_eq(rig.result_count, 1);
    cr_assert_eq(host_take_census(rig.host).matches, 0);
    cr_assert_str_eq(fate(join("di")), "full");
    host_hold_matches(rig.host, false);
    cr_assert_str_eq(fate(join("ed")), "");
}

Test(running, a_stop_tells_everyone_why_and_gives_the_result) {
    rig_start((rig_plan){0});
    lockon_client *ana = join("ana"), *fan = watch_without_ticket();
    host_stop(rig.host, CLOSE_SHUTDOWN, "good night");
    run(1);
    cr_assert_str_eq(lockon_client_get_status(ana)->cause, "good night");
    cr_assert_str_eq(fate(fan), "shutdown");
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_SHUTDOWN);
    cr_assert(rig.result.players[0].present, "a stop makes nobody a leaver");
}

// A lock is taken before the moment, and its missile is fired and lands after.
static void fight_across(int64_t moment_us, lockon_tick moment_tick) {
    rig_start((rig_plan){.yaml = RANGE "match: {timeLimit: 3 s}",
                         .tickets = true,
                         .first_us = moment_us - 300000,
                         .first_tick = moment_tick - 18});
    lockon_client *ana = join("ana"), *bo = join("bo");
    rig.wall_us += INT64_C(86400) * 1000000;
    shoot_down(ana, bo);
    rig.wall_us -= INT64_C(2 * 86400) * 1000000;
    RUN_UNTIL(rig.result_count > 0);
    cr_assert_eq(rig.result.played_ticks, 3 * RATE);
    cr_assert(!*fate(ana) && !*fate(bo));
}

Test(running, nothing_changes_at_2_to_the_31_or_when_the_wall_clock_jumps) {
    fight_across((INT64_C(1) << 31) * 1000, INT64_C(1) << 31);
}

Test(running, nothing_changes_at_2_to_the_32_or_when_the_wall_clock_jumps) {
    fight_across((INT64_C(1) << 32) * 1000, INT64_C(1) << 32);
}

Test(running, a_restart_is_refused_in_a_paused_warm_up) {
    rig_start((rig_plan){.yaml = "match: {warmup: 30 s}"});
    join("ana");
    steer(MATCH_PAUSE);
    lockon_error error;
    cr_assert_eq(host_steer_match(rig.host, 1, MATCH_RESTART_ROUND, &error), ADMIN_WRONG_PHASE);
    cr_assert(strstr(error.message, "paused in the phase \"warmup\""), "%s", error.message);
    steer(MATCH_RESUME);
    steer(MATCH_START);
    steer(MATCH_PAUSE);
    steer(MATCH_RESTART_ROUND);
}

// The second actor and the first missile are two past `last_id`.
static void fight_with_ids_after(lockon_id last_id) {
    rig_start((rig_plan){.yaml = RANGE, .last_ids = {last_id, last_id + 1}});
    lockon_client *ana = join("ana"), *bo = join("bo");
    cr_assert_eq(actor_of(ana)->id, last_id + 1);
    shoot_down(ana, bo);
    cr_assert_eq(stats_of("ana").refused_claims, 0);
    cr_assert(!*fate(ana) && !*fate(bo));
    RUN_UNTIL(actor_of(bo)->health > 0);
    run(10);
    shoot_down(bo, ana);
}

Test(running, ids_cross_2_to_the_31) {
    fight_with_ids_after(INT32_MAX - 1);
}

Test(running, ids_cross_2_to_the_32) {
    fight_with_ids_after(UINT32_MAX - 1);
}

static void claim_marks(lockon_client *c, uint32_t mark_seq) {
    lockon_claim claim = client_claim(c);
    claim.mark_seq = mark_seq;
    client_send_input(c, &(lockon_input){.pressed = LOCKON_BUTTON_ATTACK}, &claim);
    run(20);
}

Test(running, a_salvo_with_no_mark_seq_is_refused_but_only_a_false_one_suggests_cheating) {
    rig_start((rig_plan){.yaml = RANGE "extends: countermeasures\n"
                                       "classes: {ranger: {loadout: [salvoRack]}}"});
    lockon_client *ana = join("ana");
    join("bo");
    RUN_UNTIL(actor_of(ana)->mark_seq == 3);
    run(RATE);
    claim_marks(ana, 0);
    cr_assert(stats_of("ana").attacks == 1 && stats_of("ana").refused_claims == 0);
    claim_marks(ana, 2);
    cr_assert(stats_of("ana").attacks == 2 && stats_of("ana").refused_claims == 1);
    cr_assert_eq(actor_of(ana)->mark_seq, 3, "neither was fired");
    claim_marks(ana, 3);
    cr_assert(actor_of(ana)->mark_seq == 6 && stats_of("ana").refused_claims == 1);
}
