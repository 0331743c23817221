// Clients whose address changes, and those who would have the server think so.
#include "arena/admin.h"
#include "fixture.h"

TestSuite(roaming, .fini = finish);

static const route elsewhere = {.ip = 0xc0000201, .port = 9};
static const faults far_link = {.round_trip_us = MS(150), .sequenced = true};

static uint64_t moves(move_result result) {
    return host_session_counters(net->host)->moves[result];
}

static player *settled_player(faults f) {
    start(PLAIN);
    player *p = enter(f, pilot_wanderer);
    run(SECONDS(1));
    return p;
}

// How long it takes, from now, to hear anything of the server.
static int64_t time_to_resume(player *p) {
    int64_t began_us = net->now_us;
    uint64_t before = player_status(p)->snapshots_received;
    while (player_status(p)->snapshots_received == before && net->now_us - began_us < SECONDS(5))
        run(MS(1));
    return net->now_us - began_us;
}

static uint32_t listed_ip(void) {
    seat_status seat;
    cr_assert(host_seat_status(net->host, 1, 0, &seat));
    return seat.ip;
}

Test(roaming, play_resumes_in_two_round_trips_with_the_same_actor) {
    player *p = settled_player(far_link);
    lockon_id actor_id = player_actor(p)->id;
    for (uint64_t count = 1; count <= 4; count++) {
        player_move(p, count % 2);
        cr_assert_leq(time_to_resume(p), 2 * MS(150) + MS(60));
        run(SECONDS(1));
        cr_assert_eq(moves(MOVE_FOLLOWED), count);
        cr_assert_eq(listed_ip(), p->address.ip);
    }
    cr_assert_eq(player_actor(p)->id, actor_id);
    netsim_heal(net);
    run(0);
}

Test(roaming, it_resumes_within_two_seconds_at_20_percent_loss) {
    player *p = settled_player(
        (faults){.round_trip_us = MS(150), .jitter_us = MS(30), .loss = 0.2f, .sequenced = true});
    for (int i = 0; i < 20; i++, run(SECONDS(2))) {
        player_move(p, false);
        cr_assert_leq(time_to_resume(p), SECONDS(2), "move %d", i);
    }
    cr_assert_eq(moves(MOVE_FOLLOWED), 20);
}

Test(roaming, a_spectator_with_a_ticket_is_followed) {
    settled_player(clean_link);
    ticket_claims claims = netsim_claims(net);
    claims.spectator = claims.live = true;
    player *p = netsim_add(net, &claims);
    p->faults = far_link;
    netsim_connect(net, p, NULL);
    run(SECONDS(2));
    player_move(p, false);
    cr_assert_leq(time_to_resume(p), MS(1200));
    cr_assert_eq(moves(MOVE_FOLLOWED), 1);
}

Test(roaming, a_session_without_a_ticket_is_never_moved) {
    start_with((netsim_plan){.seed = 1, .settings = PLAIN, .open = true});
    player *p = enter(clean_link, NULL);
    p->copier = (copier){elsewhere, 0, .answers = true};
    player_move(p, true);
    run(SECONDS(11));
    cr_assert_eq(moves(MOVE_FOLLOWED) + p->connection->where.probes_elsewhere, 0);
    cr_assert_eq(host_session_counters(net->host)->closed[CLOSE_TIMED_OUT], 1);
}

Test(roaming, replays_move_nothing_and_draw_nothing_even_once_the_client_is_silent) {
    player *p = settled_player(far_link);
    p->copier = (copier){elsewhere, MS(500), .answers = true};
    run(SECONDS(2));
    p->next_frame_us = net->now_us + SECONDS(2);
    run(SECONDS(3));
    const whereabouts *where = &p->connection->where;
    cr_assert_eq(where->probes_elsewhere + where->bytes_elsewhere + moves(MOVE_FOLLOWED), 0);
}

Test(roaming, copies_that_outrun_their_originals_divert_nothing) {
    player *p = settled_player(far_link);
    p->copier = (copier){elsewhere, MS(1), .answers = true};
    uint64_t missing = host_session_counters(net->host)->inputs_missing;
    run(SECONDS(5));
    cr_assert_gt(p->connection->where.probes_elsewhere, 0);
    cr_assert_eq(p->connection->where.bytes_elsewhere + moves(MOVE_FOLLOWED), 0);
    cr_assert_eq(host_session_counters(net->host)->inputs_missing, missing);
}

Test(roaming, a_copier_does_not_get_the_session_while_the_originals_are_lost) {
    player *p = settled_player(far_link);
    p->copier = (copier){elsewhere, MS(1), .answers = true};
    p->faults.dark_until_us = net->now_us + SECONDS(3);
    run(SECONDS(3));
    cr_assert_gt(p->connection->where.bytes_elsewhere, 0, "it never came to a trial");
    cr_assert_leq(time_to_resume(p), MS(200));
    cr_assert_eq(moves(MOVE_FOLLOWED), 0);
}

Test(roaming, a_copier_that_wins_the_race_of_a_real_move_only_delays_it) {
    player *p = settled_player(far_link);
    p->copier = (copier){elsewhere, MS(1), .answers = true};
    player_move(p, false);
    cr_assert_leq(time_to_resume(p), SECONDS(2));
    run(SECONDS(1));
    cr_assert_gt(p->connection->where.bytes_elsewhere, 0, "it did not win");
    cr_assert(moves(MOVE_FOLLOWED) == 1 && listed_ip() == p->address.ip);
}

Test(roaming, the_holder_of_a_key_cannot_aim_its_snapshots_at_a_victim) {
    player *p = settled_player(clean_link);
    p->spoofed = elsewhere;
    run(SECONDS(5));
    cr_assert_eq(p->connection->where.bytes_elsewhere, 0);
    cr_assert_leq(p->connection->where.probes_elsewhere, 101);
}

Test(roaming, a_banned_address_is_not_followed_and_the_player_may_come_back) {
    player *p = settled_player(clean_link);
    route first = p->address;
    player_move(p, false);
    ban_list bans = {.items = &(ban){.ip = p->address.ip, .mask = UINT32_MAX}, .count = 1};
    host_set_policy(net->host, &(host_policy){&net->network, &net->secrets, .bans = &bans});
    uint64_t before = player_status(p)->snapshots_received;
    run(SECONDS(2));
    cr_assert(moves(MOVE_BANNED) > 0 && moves(MOVE_FOLLOWED) == 0);
    cr_assert_eq(player_status(p)->snapshots_received, before);
    p->address = first;
    cr_assert_leq(time_to_resume(p), MS(50));
}

Test(roaming, a_client_that_flaps_is_followed_once_a_second) {
    player *p = settled_player(clean_link);
    for (int i = 0; i < 50; i++, run(MS(200))) player_move(p, true);
    cr_assert(moves(MOVE_TOO_OFTEN) > 0 && moves(MOVE_FOLLOWED) <= 8 + 10);
    player_move(p, true);
    cr_assert_leq(time_to_resume(p), SECONDS(2));
}
