// Booked matches in which `match.fill` makes up the numbers.
#include "base/text.h"
#include "rig.h"

TestSuite(filled, .fini = rig_stop);

#define FILLED(keys) RANGE "match: {fill: 4, holdSeat: 1 s, " keys "}"

static booking pair = {.match_id = "m1",
                       .roster_count = 2,
                       .roster = {{"ana", "blue"}, {"bo", "red"}},
                       .no_show_timeout_s = 2};

static void book(const char *yaml) {
    rig_start((rig_plan){.yaml = yaml, .tickets = true});
    cr_assert_eq(host_book(rig.host, &pair, NULL, NULL), ADMIN_OK);
}

static lockon_client *arrive(const char *player) {
    ticket_claims claims = {.match = "m1"};
    text_copy(claims.player, sizeof claims.player, player);
    return join_as(claims);
}

static size_t fillers(void) {
    size_t count, found = 0;
    for (const lockon_player *p = world_players(host_world(rig.host, 1), &count); count; count--)
        found += p++->filler;
    return found;
}

static void assert_result(lockon_match_end ending, uint32_t winner_team) {
    RUN_UNTIL(rig.result_count > 0);
    cr_assert_eq(rig.result.ending, ending);
    cr_assert_eq(rig.result.winner_team, winner_team);
    cr_assert_eq(rig.result.player_count, 2);
}

Test(filled, fillers_do_not_stand_for_a_no_show) {
    book(FILLED(""));
    arrive("ana");
    run(RATE);
    cr_assert(fillers() == 3 && match_now()->phase == LOCKON_MATCH_WAITING);
    assert_result(LOCKON_ENDED_NO_SHOW, 0);
}

Test(filled, a_side_that_never_came_forfeits_a_short_start) {
    pair.start_short = true;
    book(FILLED(""));
    arrive("ana");
    assert_result(LOCKON_ENDED_FORFEIT, 2);
}

Test(filled, a_filler_stands_in_until_the_hold_runs_out_and_the_side_forfeits) {
    book(FILLED(""));
    arrive("ana");
    lockon_client *bo = arrive("bo");
    run(2);
    cr_assert(fillers() == 2 && match_now()->phase == LOCKON_MATCH_PLAYING);
    leave(bo);
    RUN_UNTIL(fillers() == 3);
    assert_result(LOCKON_ENDED_FORFEIT, 2);
}

Test(filled, a_banned_side_forfeits) {
    book(FILLED(""));
    arrive("ana");
    arrive("bo");
    run(2);
    static ban entry = {.player = "ana"};
    rig.bans = (ban_list){&entry, 1};
    host_expel(rig.host, &rig.bans);
    assert_result(LOCKON_ENDED_FORFEIT, 1);
}

Test(filled, a_roster_on_one_team_plays_its_rounds_against_fillers) {
    pair.roster[1] = (roster_entry){"bo", "blue"};
    book(FILLED("elimination: true, rounds: 3, betweenRounds: 1 s"));
    arrive("ana");
    arrive("bo");
    assert_result(LOCKON_ENDED_ELIMINATION, 1);
    cr_assert_eq(rig.result.players[0].player.deaths, 2);
}

Test(filled, fillers_keep_no_match_open_that_all_have_left) {
    book(FILLED(""));
    lockon_client *ana = arrive("ana"), *bo = arrive("bo");
    run(2);
    leave(ana);
    leave(bo);
    assert_result(LOCKON_ENDED_ABANDONED, 0);
}
