// Faults of the network and of its ends.
#include <stdio.h>
#include <string.h>

#include "fixture.h"
#include "sim/world.h"

TestSuite(network, .fini = finish);

static uint64_t dropped(session_drop why) {
    return host_session_counters(net->host)->dropped[why];
}

static void fire_at_the_sky(netsim *n, player *p) {
    (void)n;
    lockon_input input = {.aim = {0, 1, 0}};
    const lockon_hud_slot *slot = lockon_client_hud_slot(p->client, 0);
    if (slot && slot->ready) input.pressed = LOCKON_BUTTON_ATTACK;
    lockon_client_set_input(p->client, &input, sizeof input);
}

#define FIREWORKS PLAIN "weapons: {hornet: {needsLock: never, cooldown: 100 ms, lifetime: 0.5 s}}\n"

Test(network, at_20_percent_loss_no_missile_outlives_its_end) {
    start(FIREWORKS);
    const faults lossy = {.round_trip_us = MS(100), .jitter_us = MS(20), .loss = 0.2f};
    for (int i = 0; i < 3; i++) enter(lossy, fire_at_the_sky);
    for (int volley = 0; volley < 20; volley++) {
        for (int i = 0; i < 3; i++) net->players[i].pilot = fire_at_the_sky;
        run(SECONDS(1));
        for (int i = 0; i < 3; i++) {
            cr_assert(lockon_client_projectile(net->players[i].client, 0));
            net->players[i].pilot = NULL;
        }
        while (world_projectile_count(host_world(net->host, 1)) > 0) run(MS(1));
        run(MS(300)); // well short of the 533 ms after which a client forgets by itself
        for (int i = 0; i < 3; i++)
            cr_assert_null(lockon_client_projectile(net->players[i].client, 0));
    }
}

Test(network, uneven_frames_miss_no_snapshot) {
    start(YARD);
    player *p = enter((faults){.sequenced = true}, pilot_wanderer);
    p->frame_us = MS(2);
    p->frame_spread_us = MS(120);
    run(SECONDS(30));
    const lockon_client_status *status = player_status(p);
    cr_assert_gt(status->snapshots_received, 29 * 60);
    cr_assert_eq(status->snapshots_received, status->snapshots_expected);
}

Test(network, a_client_that_stops_reading_is_dropped_at_the_byte_cap_and_nobody_else_notices) {
    start(FIREWORKS "network: {eventBacklogBytes: 4096}\n");
    player *other = enter(clean_link, fire_at_the_sky), *p = netsim_add(net, NULL);
    p->pilot = pilot_drummer;
    netsim_connect(net, p, &(client_plan){.options.timeout_ms = 60000});
    run(SECONDS(1));
    p->deaf = true;
    const uint64_t *dropped = &host_session_counters(net->host)->closed[CLOSE_BACKLOG];
    for (int i = 0; i < 55 && !*dropped; i++) run(SECONDS(1));
    cr_assert_eq(*dropped, 1);
    cr_assert_eq(player_status(other)->snapshots_received,
                 player_status(other)->snapshots_expected);
    cr_assert_eq(player_all_judged(other), player_judged(other, LOCKON_VERDICT_OK));

    p->deaf = false;
    run(MS(100));
    cr_assert_str_eq(player_status(p)->reason, "backlog");
}

Test(network, a_valid_ticket_replaces_its_lingering_session_at_once_and_keeps_the_actor) {
    start(YARD);
    player *p = enter(clean_link, NULL);
    lockon_id player_id = player_status(p)->player_id, actor_id = player_actor(p)->id;
    netsim_connect(net, p, NULL);
    run(MS(150));
    cr_assert_eq(player_status(p)->state, LOCKON_CLIENT_ACTIVE);
    cr_assert_eq(player_status(p)->player_id, player_id);
    cr_assert_eq(lockon_client_self(p->client)->id, actor_id);
    cr_assert_eq(host_session_counters(net->host)->closed[CLOSE_REPLACED], 1);
}

Test(network, a_handshake_that_was_given_up_does_not_replace_the_one_after_it) {
    start(YARD);
    player *p = enter(clean_link, NULL);
    for (int given_up_ms = 100; given_up_ms <= 700; given_up_ms += 100) {
        p->faults = (faults){.round_trip_us = MS(600)};
        netsim_connect(net, p, NULL);
        run(MS(given_up_ms));
        p->faults = clean_link;
        netsim_connect(net, p, NULL);
        run(SECONDS(1));
        cr_assert_eq(player_status(p)->state, LOCKON_CLIENT_ACTIVE, "%d ms", given_up_ms);
    }
}

Test(network, an_overheard_ticket_without_its_key_replaces_nobody) {
    start(YARD);
    player *owner = enter(clean_link, NULL), *thief = netsim_add(net, NULL);
    char pass[TICKET_PASS_BYTES];
    int ticket_size = (int)strcspn(owner->pass, ":");
    snprintf(pass, sizeof pass, "%.*s%s", ticket_size, owner->pass, strchr(thief->pass, ':'));
    netsim_connect(net, thief, &(client_plan){.options.ticket = pass});
    run(SECONDS(1));
    cr_assert_str_eq(player_status(thief)->reason, "badProof");
    cr_assert_eq(player_status(owner)->state, LOCKON_CLIENT_ACTIVE);
}

Test(network, under_each_suite_every_altered_or_repeated_message_is_refused_and_counted) {
    start(YARD);
    const faults meddling = {.round_trip_us = MS(40), .duplication = 0.2f, .tampering = 0.2f};
    player *both[] = {enter(meddling, pilot_fighter), enter(meddling, pilot_fighter)};
    run(SECONDS(10));
    netsim_heal(net);
    run(0);
    uint64_t altered = 0, duplicated = 0;
    for (int i = 0; i < 2; i++) {
        const connection *c = both[i]->connection;
        cr_assert(c->up.altered > 50 && c->up.duplicated > 50);
        cr_assert_eq(client_ignored_messages(both[i]->client),
                     c->down.altered + c->down.duplicated);
        altered += c->up.altered;
        duplicated += c->up.duplicated;
    }
    cr_assert_eq(dropped(DROP_FORGED), altered);
    cr_assert_eq(dropped(DROP_REPLAYED), duplicated);
}

Test(network, play_goes_on_after_either_end_has_stalled_for_two_seconds) {
    start(YARD "weapons: {hornet: {damage: 1}}\n");
    player *p = enter(poor_link, pilot_fighter);
    enter(poor_link, pilot_fighter);
    for (int stall = 0; stall < 6; stall++) {
        if (stall % 2) netsim_stall_server(net, SECONDS(2));
        if (stall % 2 == 0) p->next_frame_us = net->now_us + SECONDS(2);
        run(MS(2600));
        uint32_t accepted = player_judged(p, LOCKON_VERDICT_OK);
        uint32_t late = player_judged(p, LOCKON_VERDICT_TOO_OLD);
        run(SECONDS(5));
        cr_assert_gt(player_judged(p, LOCKON_VERDICT_OK), accepted);
        cr_assert_eq(player_judged(p, LOCKON_VERDICT_TOO_OLD), late);
    }
}

Test(network, both_ends_give_up_on_a_dead_link_after_ten_seconds) {
    start(YARD);
    player *p = enter(clean_link, NULL);
    p->faults.dark_until_us = net->now_us + SECONDS(60);
    run(MS(9500));
    cr_assert_eq(player_status(p)->state, LOCKON_CLIENT_ACTIVE);
    cr_assert_eq(host_session_counters(net->host)->closed[CLOSE_TIMED_OUT], 0);
    run(SECONDS(1));
    cr_assert_str_eq(player_status(p)->reason, "timedOut");
    cr_assert_eq(host_session_counters(net->host)->closed[CLOSE_TIMED_OUT], 1);
}

static uint64_t digest_of(uint64_t seed) {
    start_with((netsim_plan){.seed = seed, .settings = YARD});
    for (int i = 0; i < 3; i++) enter(poor_link, pilot_fighter);
    run(SECONDS(5));
    return net->digest;
}

Test(network, a_seed_plays_the_same_match_again) {
    uint64_t first = digest_of(7);
    cr_assert_eq(digest_of(7), first);
    cr_assert_neq(digest_of(8), first);
}
