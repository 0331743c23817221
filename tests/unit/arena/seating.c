// Who gets which seat, and for how long.
#include <string.h>

#include "rig.h"

TestSuite(seating, .fini = rig_stop);

static uint32_t arena_of(const lockon_client *c) {
    return lockon_client_get_status(c)->arena;
}

Test(seating, arenas_fill_in_turn_and_a_full_server_names_its_limit) {
    rig_start((rig_plan){.arenas = 2, .size = 2});
    const uint32_t expected[] = {1, 1, 2, 2};
    for (size_t i = 0; i < 4; i++) cr_assert_eq(arena_of(join("")), expected[i]);
    lockon_client *late = join("late");
    cr_assert_str_eq(fate(late), "full");
    cr_assert(strstr(lockon_client_get_status(late)->cause, "all 4 seats"));
    cr_assert_eq(host_take_census(rig.host).players, 4);
}

Test(seating, an_arena_is_joined_by_number_or_by_name) {
    rig_start((rig_plan){.arenas = 3});
    cr_assert_eq(arena_of(join_as((ticket_claims){.arena = 2})), 2);
    cr_assert_eq(arena_of(join_as((ticket_claims){.arena_name = "gamma"})), 3);
    cr_assert_str_eq(fate(join_as((ticket_claims){.arena = 4})), "noArena");
    cr_assert_str_eq(fate(join_as((ticket_claims){.arena_name = "delta"})), "noArena");
}

Test(seating, teams_are_balanced_unless_a_ticket_chooses) {
    rig_start((rig_plan){.tickets = true});
    cr_assert_eq(actor_of(join_as((ticket_claims){.player = "a", .team = "blue"}))->team, 2);
    cr_assert_eq(actor_of(join_as((ticket_claims){.player = "b", .team = "blue"}))->team, 2);
    cr_assert_eq(actor_of(join("c"))->team, 1);
    cr_assert_eq(actor_of(join("d"))->team, 1);
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "e", .team = "green"})), "badTicket");
}

Test(seating, a_duel_seats_two) {
    rig_start((rig_plan){.yaml = "match: {mode: duel}"});
    join("a");
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_WAITING);
    join("b");
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
    cr_assert_str_eq(fate(join("c")), "full");
}

Test(seating, an_empty_arena_has_no_world) {
    rig_start((rig_plan){0});
    run(3);
    cr_assert_null(host_world(rig.host, 1));
    lockon_client *ana = join("ana");
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
    leave(ana);
    cr_assert_null(host_world(rig.host, 1));
    cr_assert_eq(host_take_census(rig.host).used_seats, 0);
}

Test(seating, an_abandoned_match_has_a_result_only_if_somebody_fought) {
    rig_start((rig_plan){.yaml = RANGE});
    leave(join("ana"));
    cr_assert_eq(rig.result_count, 0);
    lockon_client *ana = join("ana"), *bo = join("bo");
    shoot_down(ana, bo);
    leave(ana);
    leave(bo);
    cr_assert_eq(rig.result_count, 1);
    cr_assert_eq(rig.result.ending, LOCKON_ENDED_ABANDONED);
}

Test(seating, a_dropped_player_gets_its_seat_and_score_back) {
    rig_start((rig_plan){.yaml = RANGE, .size = 2, .tickets = true});
    lockon_client *ana = join("ana"), *bo = join("bo");
    shoot_down(ana, bo);
    lockon_id id = id_of(ana);
    drop(ana);
    run(10 * RATE);
    cr_assert_str_eq(fate(join("cy")), "full");
    cr_assert_eq(id_of(join("ana")), id);
    cr_assert_eq(stats_of("ana").player.score, 1);
    cr_assert_eq(stats_of("ana").player.kills, 1);
    cr_assert_eq(stats_of("ana").disconnects, 1);
}

Test(seating, a_held_seat_is_freed_in_time) {
    rig_start((rig_plan){.yaml = "match: {holdSeat: 1 s}", .size = 2, .tickets = true});
    join("bo");
    drop(join("ana"));
    run(RATE - 5);
    cr_assert_eq(host_take_census(rig.host).used_seats, 2);
    run(10);
    cr_assert_str_eq(fate(join("cy")), "");
}

Test(seating, the_seat_of_one_who_left_on_purpose_yields_to_a_newcomer) {
    rig_start((rig_plan){.size = 2, .tickets = true});
    join("bo");
    lockon_client *ana = join("ana");
    leave(ana);
    lockon_client *cy = join("cy");
    cr_assert_str_eq(fate(cy), "");
    cr_assert_neq(id_of(cy), id_of(ana));
}

Test(seating, leaving_and_coming_back_wipes_no_death_from_the_result) {
    rig_start((rig_plan){.yaml = RANGE});
    lockon_client *ana = join("ana"), *bo = join("bo");
    shoot_down(ana, bo);
    leave(bo);
    cr_assert_eq(id_of(join("bo")), id_of(bo));
    steer(MATCH_END);
    cr_assert_eq(rig.result.player_count, 2);
    cr_assert_eq(rig.result.players[1].player.deaths, 1);
}

Test(seating, a_ticket_replaces_its_lingering_session_and_keeps_the_actor) {
    rig_start((rig_plan){.size = 1, .tickets = true});
    lockon_client *old = join("ana");
    lockon_id actor = actor_of(old)->id;
    cr_assert_eq(actor_of(join("ana"))->id, actor);
    cr_assert_str_eq(fate(old), "replaced");
}

Test(seating, a_name_alone_replaces_nobody) {
    rig_start((rig_plan){0});
    lockon_client *first = join("ana"), *second = join("ana");
    cr_assert_str_eq(fate(first), "");
    cr_assert_neq(id_of(first), id_of(second));
}

Test(seating, an_idler_is_removed_but_not_for_the_time_of_a_pause) {
    rig_start((rig_plan){.idle_timeout_s = 1});
    lockon_client *ana = join("ana");
    steer(MATCH_PAUSE);
    run(3 * RATE);
    steer(MATCH_RESUME);
    run(RATE / 2);
    cr_assert_str_eq(fate(ana), "");
    run(RATE);
    cr_assert_str_eq(fate(ana), "idle");
}

Test(seating, strangers_cannot_keep_a_ticketed_spectator_out) {
    rig_start((rig_plan){.tickets = true, .spectator_capacity = 1});
    lockon_client *stranger = watch_without_ticket();
    cr_assert_str_eq(fate(stranger), "");
    cr_assert_str_eq(fate(watch_without_ticket()), "full");
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "caster", .spectator = true})), "");
    cr_assert_str_eq(fate(stranger), "full");
    cr_assert_str_eq(fate(join_as((ticket_claims){.player = "other", .spectator = true})), "full");
}

Test(seating, an_audiences_tickets_cannot_keep_a_live_one_out) {
    rig_start((rig_plan){.tickets = true, .spectator_capacity = 1});
    lockon_client *fan = join_as((ticket_claims){.player = "fan", .spectator = true});
    ticket_claims crew = {.player = "caster", .spectator = true, .live = true};
    cr_assert_str_eq(fate(join_as(crew)), "");
    cr_assert_str_eq(fate(fan), "full");
    cr_assert_str_eq(fate(join_as(crew)), "full");
}

Test(seating, a_kick_holds_no_seat_and_never_guesses_between_namesakes) {
    rig_start((rig_plan){.tickets = true});
    lockon_client *one = join_as((ticket_claims){.player = "u1", .name = "ana"});
    lockon_client *two = join_as((ticket_claims){.player = "u2", .name = "ana"});
    player_choice who;
    cr_assert_eq(host_find_player(rig.host, "ana", true, &who, NULL), ADMIN_AMBIGUOUS);
    cr_assert_eq(host_find_player(rig.host, "bo", true, &who, NULL), ADMIN_UNKNOWN_PLAYER);
    cr_assert_eq(host_find_player(rig.host, "u2", false, &who, NULL), ADMIN_OK);
    host_kick(rig.host, &who, "out");
    run(1);
    cr_assert_str_eq(fate(one), "");
    cr_assert_str_eq(fate(two), "kicked");
    cr_assert_eq(host_take_census(rig.host).used_seats, 1);
}

Test(seating, a_ban_expels_and_refuses_until_it_expires) {
    rig_start((rig_plan){.tickets = true});
    lockon_client *ana = join("ana"), *bo = join("bo");
    rig.bans = (ban_list){&(ban){.player = "ana", .expires_s = rig.wall_us / 1000000 + 3}, 1};
    host_expel(rig.host, &rig.bans);
    run(1);
    cr_assert_str_eq(fate(ana), "banned");
    cr_assert_str_eq(fate(bo), "");
    cr_assert_str_eq(fate(join("ana")), "banned");
    run(3 * RATE);
    cr_assert_str_eq(fate(join("ana")), "");
}

Test(seating, a_network_ban_stops_at_its_mask) {
    rig_start((rig_plan){0});
    rig.bans = (ban_list){&(ban){.ip = RIG_IP & ~3u, .mask = ~3u}, 1};
    for (int i = 1; i <= 3; i++) cr_assert_str_eq(fate(join("")), "banned");
    cr_assert_str_eq(fate(join("")), "");
}

Test(seating, a_ticket_may_give_a_class_that_players_cannot_choose) {
    rig_start(
        (rig_plan){.yaml = "classes: {boss: {playable: false, health: 2400}}", .tickets = true});
    lockon_client *ana = join_as((ticket_claims){.player = "ana", .class_name = "boss"});
    cr_assert_eq(actor_of(ana)->full_health, 2400);
}
