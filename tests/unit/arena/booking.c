// Matches that a matchmaker books.
#include "base/text.h"
#include "rig.h"

TestSuite(booking, .fini = rig_stop);

static booking pair = {.match_id = "m1",
                       .roster_count = 2,
                       .roster = {{"ana", "blue"}, {"bo", "red"}},
                       .no_show_timeout_s = 2};

static admin_fault book(void) {
    return host_book(rig.host, &pair, NULL, NULL);
}

static lockon_client *arrive(const char *player) {
    ticket_claims claims = {.match = "m1"};
    text_copy(claims.player, sizeof claims.player, player);
    return join_as(claims);
}

static void start_booked(rig_plan plan) {
    plan.tickets = true;
    rig_start(plan);
    cr_assert_eq(book(), ADMIN_OK);
}

Test(booking, play_waits_for_the_whole_roster_and_keeps_its_teams) {
    start_booked((rig_plan){0});
    lockon_client *ana = arrive("ana");
    run(RATE);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_WAITING);
    lockon_client *bo = arrive("bo");
    run(2);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
    cr_assert_eq(actor_of(ana)->team, 2);
    cr_assert_eq(actor_of(bo)->team, 1);
}

Test(booking, only_the_rosters_tickets_for_this_match_get_in) {
    start_booked((rig_plan){0});
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "ana", .match = "m2"})), "noArena");
    cr_assert_str_eq(fate(join("ana")), "forbidden");
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "ana", .arena = 1})), "forbidden");
    cr_assert_str_eq(fate(arrive("cy")), "forbidden");
    cr_assert_null(host_world(rig.host, 1));
}

Test(booking, a_ready_check_waits_for_everyone) {
    start_booked((rig_plan){.yaml = "match: {readyCheck: true}"});
    lockon_client *ana = arrive("ana"), *bo = arrive("bo");
    press_at(ana, bo, LOCKON_BUTTON_READY);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_WAITING);
    press_at(bo, ana, LOCKON_BUTTON_READY);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
}

Test(booking, a_no_show_cancels_with_a_result_and_frees_the_arena) {
    start_booked((rig_plan){0});
    lockon_client *ana = arrive("ana");
    run(2 * RATE + 2);
    cr_assert_str_eq(fate(ana), "matchOver");
    cr_assert_eq(rig.result_count, 1);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_NO_SHOW);
    cr_assert(rig.result.players[0].played && !rig.result.players[1].played);
    cr_assert_eq(book(), ADMIN_OK);
}

Test(booking, a_booking_may_start_short_instead) {
    pair.start_short = true;
    pair.roster[pair.roster_count++] = (roster_entry){"cy", "red"};
    start_booked((rig_plan){0});
    arrive("ana");
    arrive("bo");
    run(2 * RATE + 2);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
    cr_assert_str_eq(fate(arrive("cy")), "");
}

Test(booking, a_short_start_with_nobody_is_a_no_show) {
    pair.start_short = true;
    start_booked((rig_plan){0});
    run(2 * RATE + 2);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_NO_SHOW);
}

Test(booking, a_pause_stops_the_no_show_clock) {
    start_booked((rig_plan){0});
    arrive("ana");
    steer(MATCH_PAUSE);
    run(4 * RATE);
    steer(MATCH_RESUME);
    run(RATE);
    cr_assert_eq(rig.result_count, 0);
    run(RATE + 2);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_NO_SHOW);
}

Test(booking, without_a_roster_any_ticket_for_the_match_plays) {
    pair.roster_count = 0;
    start_booked((rig_plan){.yaml = "match: {minPlayers: 2, warmup: 3 s}"});
    arrive("x");
    arrive("y");
    RUN_UNTIL(match_now()->phase == LOCKON_MATCH_PLAYING);
    cr_assert_eq(rig.result_count, 0);
}

Test(booking, a_side_that_stays_away_forfeits_and_is_listed_as_gone) {
    start_booked((rig_plan){.yaml = "match: {holdSeat: 1 s, results: 1 s}"});
    lockon_client *ana = arrive("ana"), *bo = arrive("bo");
    run(2);
    drop(bo);
    RUN_UNTIL(rig.result_count > 0);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_FORFEIT);
    cr_assert_str_eq(rig.result.players[1].identity, "bo");
    cr_assert(!rig.result.players[1].present);
    cr_assert_eq(rig.result.players[1].departure, CLOSE_TIMED_OUT);
    cr_assert_str_eq(fate(arrive("bo")), "matchOver");
    run(RATE + 2);
    cr_assert_str_eq(fate(ana), "matchOver");
    cr_assert_eq(rig.result_count, 1);
}

Test(booking, a_refused_booking_changes_nothing) {
    rig_start((rig_plan){.tickets = true, .size = 2});
    pair.roster[1] = (roster_entry){"bo", "green"};
    cr_assert_eq(book(), ADMIN_INVALID);
    pair.roster[1] = (roster_entry){"ana", "red"};
    cr_assert_eq(book(), ADMIN_INVALID);
    pair.roster_count = 3;
    cr_assert_eq(book(), ADMIN_FULL);
    host_census census = host_take_census(rig.host);
    cr_assert_eq(census.used_seats + census.matches, 0);
}

Test(booking, an_arena_kept_for_bookings_is_used_first_and_takes_no_walk_in) {
    rig_start((rig_plan){.tickets = true, .arenas = 2, .last_is_booked_only = true});
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "cy", .arena = 2})), "forbidden");
    cr_assert_eq(book(), ADMIN_OK);
    cr_assert_eq(host_find_match(rig.host, "m1"), 2);
    cr_assert_eq(book(), ADMIN_DUPLICATE_MATCH);
}

Test(booking, no_ticket_gives_a_class_that_was_withdrawn_from_the_map) {
    rig_start((rig_plan){.tickets = true});
    setup *cellar = setup_of(RANGE, "cellar");
    cellar->withdrawn_classes = 1u << settings_find_class(&cellar->settings, "mech");
    cr_assert_eq(host_book(rig.host, &pair, cellar, NULL), ADMIN_OK);
    lockon_client *ana =
        join_as((ticket_claims){.player = "ana", .match = "m1", .class_name = "mech"});
    cr_assert_eq(actor_of(ana)->class_index, settings_default_class(&cellar->settings));
    setup_release(cellar);
}

Test(booking, a_booked_setup_lasts_for_one_match) {
    rig_start((rig_plan){.tickets = true});
    setup *chosen = setup_of(RANGE, "range");
    cr_assert_eq(host_book(rig.host, &pair, chosen, NULL), ADMIN_OK);
    setup_release(chosen);
    cr_assert_str_eq(host_arena_status(rig.host, 1).setup->map_name, "range");
    steer(MATCH_END);
    cr_assert_str_eq(host_arena_status(rig.host, 1).setup->map_name, "first");
}

Test(booking, a_spectators_ticket_ends_with_its_match_as_the_delay_shows_it) {
    start_booked((rig_plan){.yaml = "match: {results: 0 s}", .delay_ticks = RATE});
    ticket_claims claims = {.player = "fan", .match = "m1", .spectator = true};
    lockon_client *delayed = join_as(claims);
    claims.live = true;
    lockon_client *live = join_as(claims);
    arrive("ana");
    steer(MATCH_END);
    run(RATE - 5);
    cr_assert_str_eq(fate(live), "matchOver");
    cr_assert_str_eq(fate(delayed), "");
    run(15);
    cr_assert_str_eq(fate(delayed), "matchOver");
}

enum { RED = 1, BLUE = 2 };

static void ban_player(const char *player) {
    static ban entry;
    text_copy(entry.player, sizeof entry.player, player);
    rig.bans = (ban_list){&entry, 1};
    host_expel(rig.host, &rig.bans);
    run(2);
}

static void assert_forfeit_before_play(void) {
    cr_assert_eq(rig.result_count, 1);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_FORFEIT);
    cr_assert_not(rig.result.started);
}

Test(booking, an_opponent_who_is_banned_in_the_warm_up_forfeits) {
    start_booked((rig_plan){.yaml = "match: {warmup: 30 s}"});
    arrive("ana");
    arrive("bo");
    run(2);
    ban_player("bo");
    assert_forfeit_before_play();
    cr_assert_eq(rig.result.winner_team, BLUE);
}

Test(booking, so_does_one_without_a_roster) {
    pair.roster_count = 0;
    start_booked((rig_plan){.yaml = "match: {mode: duel, warmup: 30 s}"});
    lockon_client *ana = arrive("ana");
    arrive("bo");
    run(2);
    ban_player("bo");
    assert_forfeit_before_play();
    cr_assert_eq(rig.result.winner_player_id, id_of(ana));
}

Test(booking, so_does_one_who_is_banned_before_it_comes) {
    start_booked((rig_plan){0});
    arrive("ana");
    ban_player("bo");
    assert_forfeit_before_play();
}

Test(booking, and_one_who_was_banned_before_the_booking) {
    rig_start((rig_plan){.tickets = true});
    ban_player("bo");
    cr_assert_eq(host_book(rig.host, &pair, NULL, NULL), ADMIN_OK);
    arrive("ana");
    run(2);
    assert_forfeit_before_play();
}

Test(booking, a_ban_ends_the_hold_on_a_seat) {
    start_booked((rig_plan){.yaml = "match: {warmup: 30 s}"});
    arrive("ana");
    drop(arrive("bo"));
    run(RATE);
    cr_assert_eq(rig.result_count, 0);
    ban_player("bo");
    assert_forfeit_before_play();
}

Test(booking, a_warm_up_without_a_roster_goes_ahead_when_it_loses_one_of_three) {
    pair.roster_count = 0;
    start_booked((rig_plan){.yaml = "match: {mode: freeForAll, minPlayers: 3, warmup: 1 s}"});
    arrive("ana");
    arrive("bo");
    arrive("cy");
    run(2);
    ban_player("cy");
    RUN_UNTIL(match_now()->phase == LOCKON_MATCH_PLAYING);
}

Test(booking, a_side_that_never_comes_forfeits_a_short_start) {
    pair.start_short = true;
    start_booked((rig_plan){0});
    arrive("ana");
    run(2 * RATE + 2);
    assert_forfeit_before_play();
    cr_assert_eq(rig.result.winner_team, BLUE);
}

Test(booking, a_duel_without_a_roster_is_forfeited_when_its_warm_up_ends_short) {
    pair.start_short = true;
    pair.roster_count = 0;
    start_booked((rig_plan){.yaml = "match: {mode: duel, warmup: 1 s}"});
    arrive("ana");
    run(2 * RATE + 2);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_WARMUP);
    run(RATE + 2);
    assert_forfeit_before_play();
}

Test(booking, a_latecomer_to_a_short_start_has_until_the_warm_up_is_over) {
    pair.start_short = true;
    start_booked((rig_plan){.yaml = "match: {warmup: 1 s}"});
    arrive("ana");
    run(2 * RATE + 2);
    arrive("bo");
    run(2 * RATE);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
}

Test(booking, a_missing_ally_forfeits_nothing) {
    pair.start_short = true;
    pair.roster[1] = (roster_entry){"bo", "blue"};
    start_booked((rig_plan){0});
    arrive("ana");
    run(4 * RATE);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
}

Test(booking, a_kick_ends_the_hold_on_a_rostered_seat_and_then_has_nobody_to_kick) {
    start_booked((rig_plan){0});
    arrive("ana");
    player_choice bo = {.identity = "bo"};
    cr_assert_not(host_kick(rig.host, &bo, ""));
    drop(arrive("bo"));
    cr_assert(host_kick(rig.host, &bo, ""));
    run(2);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_FORFEIT);
    cr_assert_not(host_kick(rig.host, &bo, ""));
}

Test(booking, seats_that_were_left_on_purpose_yield_but_a_dropped_players_does_not) {
    rig_start((rig_plan){.tickets = true, .arenas = 3});
    drop(join_as((ticket_claims){.player = "di", .arena = 1}));
    leave(join_as((ticket_claims){.player = "cy", .arena = 2}));
    const uint32_t expected[] = {3, 2};
    for (size_t i = 0; i < 2; i++) {
        cr_assert_eq(book(), ADMIN_OK);
        cr_assert_eq(host_find_match(rig.host, pair.match_id), expected[i]);
        pair.match_id[1]++;
    }
    cr_assert_eq(book(), ADMIN_FULL);
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "ana", .match = "m2"})), "");
}
