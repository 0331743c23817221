// No way of leaving a match sheds a death, and no loss of all its players decides it.
#include "rig.h"

TestSuite(leaving, .fini = rig_stop);

static const lockon_player *player_of(const lockon_client *c) {
    return world_find_player(host_world(rig.host, 1), id_of(c));
}

static void launch_at(lockon_client *c, const lockon_client *other) {
    press_at(c, other, LOCKON_BUTTON_LOCK);
    RUN_UNTIL(actor_of(c)->lock.phase == LOCKON_PHASE_LOCKED);
    run(8);
    press_at(c, other, LOCKON_BUTTON_ATTACK);
    cr_assert_eq(host_take_census(rig.host).projectiles, 1);
}

static void kick(lockon_client *c) {
    cr_assert(host_kick(rig.host, &(player_choice){.player_id = id_of(c)}, ""));
    run(1);
}

static void visit_elsewhere(lockon_client *c) {
    join_as((ticket_claims){.player = "bo", .arena = 2});
    cr_assert_str_eq(fate(c), "replaced");
}

static void escape_by(void (*way)(lockon_client *), rig_plan plan) {
    rig_start(plan);
    lockon_client *ana = join("ana"), *bo = join("bo");
    launch_at(ana, bo);
    way(bo);
    bo = join_as((ticket_claims){.player = "bo", .arena = 1});
    run(2 * RATE);
    cr_assert_null(actor_of(bo));
    RUN_UNTIL(actor_of(bo));
    steer(MATCH_END);
    cr_assert_eq(rig.result.player_count, 2);
    cr_assert_eq(rig.result.players[0].player.kills, 1);
    cr_assert_eq(rig.result.players[1].player.deaths, 1);
}

Test(leaving, a_goodbye_before_the_hit_gives_the_kill_and_the_wait) {
    escape_by(leave, (rig_plan){.yaml = RANGE, .tickets = true});
}

Test(leaving, so_it_does_without_tickets) {
    escape_by(leave, (rig_plan){.yaml = RANGE});
}

Test(leaving, so_it_does_where_no_seat_is_held) {
    escape_by(drop, (rig_plan){.yaml = RANGE "match: {holdSeat: 0 s}", .tickets = true});
}

Test(leaving, so_does_a_kick) {
    escape_by(kick, (rig_plan){.yaml = RANGE, .tickets = true});
}

Test(leaving, so_does_a_second_connection_to_another_arena) {
    escape_by(visit_elsewhere, (rig_plan){.yaml = RANGE, .arenas = 2, .tickets = true});
}

Test(leaving, with_no_respawn_a_name_comes_back_without_a_life) {
    rig_start((rig_plan){.yaml = "match: {respawn: never}"});
    join("ana");
    leave(join("bo"));
    lockon_client *bo = join("bo");
    run(10 * RATE);
    cr_assert(player_of(bo)->present && !actor_of(bo));
}

typedef struct rivals {
    lockon_client *ana, *bo;
} rivals;

static rivals begin_duel(const char *yaml) {
    rig_start((rig_plan){.yaml = yaml, .tickets = true});
    booking duel = {.match_id = "m",
                    .roster_count = 2,
                    .roster = {{"ana", "red"}, {"bo", "blue"}},
                    .no_show_timeout_s = 60};
    cr_assert_eq(host_book(rig.host, &duel, NULL, NULL), ADMIN_OK);
    rivals r = {.ana = join_as((ticket_claims){.player = "ana", .match = "m"})};
    r.bo = join_as((ticket_claims){.player = "bo", .match = "m"});
    run(2);
    return r;
}

static void assert_abandoned(void) {
    RUN_UNTIL(rig.result_count > 0);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_ABANDONED);
    cr_assert_eq(rig.result.winner_team, 0);
}

Test(leaving, a_match_whose_held_seats_run_out_in_turn_is_abandoned) {
    rivals r = begin_duel("match: {holdSeat: 1 s}");
    drop(r.ana);
    run(10);
    drop(r.bo);
    assert_abandoned();
}

static lockon_client *ana_returns(void) {
    return join_as((ticket_claims){.player = "ana", .match = "m"});
}

Test(leaving, a_leader_cannot_sit_out_the_clock) {
    rivals r = begin_duel(RANGE "match: {timeLimit: 6 s, holdSeat: 10 s}");
    shoot_down(r.ana, r.bo);
    lockon_tick left = match_now()->ticks_left;
    leave(r.ana);
    run(8 * RATE);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
    ana_returns();
    cr_assert_gt(match_now()->ticks_left, left - RATE / 2);
}

Test(leaving, brief_returns_do_not_renew_a_hold) {
    rivals r = begin_duel("match: {holdSeat: 4 s}");
    leave(r.ana);
    run(3 * RATE);
    leave(ana_returns());
    run(2 * RATE);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_FORFEIT);
    cr_assert_eq(rig.result.winner_team, 2);
}

Test(leaving, but_playing_on_does) {
    rivals r = begin_duel("match: {holdSeat: 1 s}");
    for (int i = 0; i < 3; i++) {
        drop(r.ana);
        run(RATE * 3 / 4);
        r.ana = ana_returns();
        run(10 * RATE);
    }
    cr_assert_eq(rig.result_count, 0);
}

Test(leaving, one_ticket_holds_no_seat_against_a_booking_once_it_plays_elsewhere) {
    rig_start((rig_plan){.arenas = 2, .tickets = true});
    drop(join_as((ticket_claims){.player = "ana", .arena = 1}));
    run(2);
    booking duel = {.match_id = "m", .arena = 1, .no_show_timeout_s = 60};
    cr_assert_eq(host_book(rig.host, &duel, NULL, NULL), ADMIN_FULL);
    join_as((ticket_claims){.player = "ana", .arena = 2});
    cr_assert_eq(host_book(rig.host, &duel, NULL, NULL), ADMIN_OK);
}

Test(leaving, after_a_stall_the_last_to_be_noticed_gone_wins_nothing) {
    rivals r = begin_duel("match: {elimination: true, holdSeat: 1 s}");
    stall(3 * RATE);
    silence(r.bo);
    drop(r.ana);
    run(10);
    drop(r.bo);
    assert_abandoned();
}

Test(leaving, nor_does_it_when_the_servers_network_fails) {
    rivals r = begin_duel("match: {holdSeat: 0 s}");
    silence(r.ana);
    silence(r.bo);
    run(3 * RATE);
    drop(r.ana);
    run(10);
    drop(r.bo);
    assert_abandoned();
}

Test(leaving, but_one_who_is_still_there_after_a_stall_wins) {
    rivals r = begin_duel("match: {holdSeat: 0 s}");
    stall(3 * RATE);
    drop(r.ana);
    run(RATE);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_FORFEIT);
    cr_assert_eq(rig.result.winner_team, 2);
}

Test(leaving, a_second_match_on_one_connection_reuses_no_id) {
    rig_start((rig_plan){.yaml = RANGE "match: {results: 0 s}"});
    lockon_client *ana = join("ana"), *bo = join("bo");
    launch_at(ana, bo);
    lockon_id actor_id = actor_of(bo)->id;
    lockon_id projectile_id = world_projectile(host_world(rig.host, 1), 0).id;
    steer(MATCH_END);
    run(10);
    launch_at(ana, bo);
    cr_assert(actor_of(ana)->id > actor_id && actor_of(bo)->id > actor_id);
    cr_assert_gt(world_projectile(host_world(rig.host, 1), 0).id, projectile_id);
}
