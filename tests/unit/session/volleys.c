// More events than many snapshots hold: who gets them, and what the server keeps meanwhile.
#include <stdio.h>
#include <string.h>

#include "fixture.h"

TestSuite(volleys, .fini = fixture_close);

// Red players, each of whose shells bursts at once on a crowd of blue ones with no connections.
static rig *open_crowd(int shells, int shooters, int crowd, const char *more) {
    char yaml[1024];
    snprintf(yaml, sizeof yaml,
             FLOOR "match: {balanceTeams: false}\n"
                   "classes: {gunner: {loadout: [mortar]}}\n"
                   "weapons: {mortar: {kind: projectile, speed: 1, lifetime: 1 frames, count: %d,\n"
                   "                   damage: 0.00001, splash: {radius: 90}}}\n%s",
             shells, more);
    rig *r = fixture_open(yaml);
    join_command join = {.name = "p", .team = RED, .posed = true};
    join.class_index = settings_find_class(&r->setup->settings, "gunner");
    for (int i = 0; i < shooters + crowd; i++) {
        lockon_id id = (lockon_id)i + 1;
        join.team = i < shooters ? RED : BLUE;
        rig_command(r, (command){COMMAND_JOIN, id, .join = join});
        rig_command(r, (command){COMMAND_SET, id,
                                 .set = {SET_POSITION, .position = at(0, 0.9f * (float)i)}});
        if (i >= shooters) continue;
        client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
        client_greet(c, NULL, 0);
        client_sit(c, id);
    }
    rig_run(r, 30);
    return r;
}

// Gives the player with this id a connection.
static client *connect_as(rig *r, lockon_id player_id) {
    client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
    client_greet(c, NULL, 0);
    client_sit(c, player_id);
    return c;
}

static size_t count_hits_by(const world *w, const client *c) {
    size_t count, hits = 0;
    const lockon_event *events = world_events(w, &count);
    for (size_t i = 0; i < count; i++)
        hits += events[i].type == LOCKON_EVENT_DAMAGE && events[i].player_id == c->player_id;
    return hits;
}

// Returns how many ticks it took.
static int wait_for_hits(client *c, size_t hits) {
    int ticks = 0;
    for (; c->hits_dealt < hits && ticks < 6000; ticks++) rig_run(c->rig, 1);
    cr_assert_not(session_is_closed(c->session));
    cr_assert_eq(c->hits_dealt, hits);
    return ticks;
}

Test(volleys, the_shooter_and_its_victims_get_every_hit_whatever_their_own_limit) {
    const char *limits[] = {"", "network: {eventBacklogBytes: 4096}"};
    for (int i = 0; i < 2; i++) {
        rig *r = open_crowd(80, 1, 90, limits[i]);
        client *victim = connect_as(r, 2);
        tap(r->clients, LOCKON_BUTTON_ATTACK, 1);
        wait_for_hits(r->clients, 80 * 90);
        cr_assert_eq(victim->hits_taken, 80);
        cr_assert_eq(r->hub.counters.events_resent, 0);
    }
}

Test(volleys, a_lossy_link_takes_far_more_than_one_snapshot_of_them_in_a_round_trip) {
    rig *r = open_crowd(80, 1, 90, "");
    r->clients->lag_ticks = 9;
    r->clients->loss = 0.05f;
    rig_run(r, 400);
    tap(r->clients, LOCKON_BUTTON_ATTACK, 1);
    enum { SNAPSHOTS = 80 * 90 / 55 }; // that they fill
    cr_assert_lt(wait_for_hits(r->clients, 80 * 90), 3 * SNAPSHOTS);
}

Test(volleys, a_shooter_that_hears_nothing_for_three_seconds_still_gets_them_all) {
    rig *r = open_crowd(80, 1, 90, "");
    r->clients->deaf = true;
    tap(r->clients, LOCKON_BUTTON_ATTACK, 180);
    r->clients->deaf = false;
    wait_for_hits(r->clients, 80 * 90);
}

Test(volleys, one_that_stops_acknowledging_in_the_middle_is_dropped) {
    rig *r = open_crowd(80, 1, 90, "");
    tap(r->clients, LOCKON_BUTTON_ATTACK, 10);
    r->clients->deaf = true;
    rig_run(r, 310);
    cr_assert_eq(told(r->clients, MESSAGE_GOODBYE), CLOSE_BACKLOG);
}

Test(volleys, one_that_outshoots_its_link_is_held_back_and_loses_no_hit) {
    rig *r = open_crowd(64, 1, 20, "");
    size_t hits = 0;
    for (int tick = 0; tick < 120; tick++) {
        tap(r->clients, LOCKON_BUTTON_ATTACK, 1);
        hits += count_hits_by(r->world, r->clients);
    }
    cr_assert(hits > 25000 && dropped(r, DROP_HELD_ATTACK) > 60, "%zu", hits);
    wait_for_hits(r->clients, hits);
    tap(r->clients, LOCKON_BUTTON_ATTACK, 1);
    wait_for_hits(r->clients, hits + 64 * 20);
}

Test(volleys, a_victim_of_more_hits_than_its_link_carries_stays_and_can_still_attack) {
    rig *r = open_crowd(256, 3, 1, "");
    client *victim = connect_as(r, 4);
    for (int i = 0; i < 3; i++) session_close(r->clients[i].session, CLOSE_LEFT, "");
    input_command fire = {.input.pressed = LOCKON_BUTTON_ATTACK, .claim_current = true};
    for (int tick = 0; tick < 150; tick++) {
        for (lockon_id id = 1; id <= 3; id++)
            rig_command(r, (command){COMMAND_INPUT, id, .input = fire});
        rig_run(r, 1);
    }
    cr_assert_gt(dropped(r, DROP_SHED_EVENT), 30000);
    tap(victim, LOCKON_BUTTON_ATTACK, 1);
    cr_assert_eq(count_hits_by(r->world, victim), 3 * 256);
    wait_for_hits(victim, 3 * 256);
}

Test(volleys, those_that_dawdle_on_purpose_are_dropped_before_the_room_holds_too_much) {
    enum { DAWDLERS = 16, VISITS = 5, VISIT_BYTES = 2 * LOCKON_NAME_BYTES };
    rig *r = open_crowd(80, 1 + DAWDLERS, 70, "");
    client *honest = r->clients;
    for (int i = 1; i <= DAWDLERS; i++) r->clients[i].ack_period = 30;
    command join = {COMMAND_JOIN, 999, .join.team = BLUE};
    memset(join.join.name, 'x', LOCKON_NAME_BYTES - 1);
    size_t owed_bytes = 0; // to each
    while (r->hub.counters.closed[CLOSE_BACKLOG] < DAWDLERS / 2) {
        for (int i = 0; i < VISITS; i++, owed_bytes += VISIT_BYTES) {
            rig_command(r, join);
            rig_command(r, (command){.type = COMMAND_LEAVE, .player_id = 999});
        }
        rig_run(r, 1);
        size_t connected = DAWDLERS - r->hub.counters.closed[CLOSE_BACKLOG];
        cr_assert_leq(connected * owed_bytes, (size_t)(RIG_PLAYERS + DAWDLERS) << 16);
    }
    tap(honest, LOCKON_BUTTON_ATTACK, 1);
    wait_for_hits(honest, 80 * 70);
}
