// Snapshots and events: deltas, loss, the MTU and what goes first.
#include "fixture.h"

TestSuite(delivery, .fini = fixture_close);

// Slow missiles that can be fired every tick, from any of the players.
#define SWARM FLOOR "weapons: {hornet: {cooldown: 0 s, speed: 8, damage: 0.01, lifetime: 2 s}}\n"

static void wander(rig *r, uint32_t from) {
    for (client *c = r->clients + from; c < r->clients + r->client_count; c++) {
        vec3 velocity = vec3_scale(vec3_horizontal(rng_direction(&r->random)), 9);
        client_set(c, (set_command){SET_VELOCITY, .velocity = velocity});
        c->input.aim = rng_direction(&r->random);
    }
}

Test(delivery, deltas_are_far_smaller_than_the_full_records_that_a_minimal_client_gets) {
    rig *r = fixture_open(FLOOR);
    for (int i = 0; i < 8; i++) rig_join(r, RED, at(3.0f * (float)i, 0));
    rig_run(r, 1);
    wander(r, 0);
    r->clients[1].minimal = true;
    rig_run(r, 10);
    cr_assert_lt(3 * r->clients[0].snapshot_bytes, r->clients[1].snapshot_bytes);
    for (int i = 0; i < 2; i++) cr_assert_eq(client_count_rows(&r->clients[i], TABLE_ACTORS), 8);
}

Test(delivery, what_is_at_rest_goes_unsaid_and_is_never_forgotten) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0)), *statue = rig_join(r, RED, at(0, 9));
    rig_run(r, 5);
    c->loss = 0.2f;
    int records = 0;
    for (int i = 0; i < 600; i++, rig_run(r, 1)) {
        lockon_tick tick;
        cr_assert(client_row(c, statue, &tick));
        records += tick == world_next_tick(r->world) - 1;
    }
    cr_assert_lt(records, 60);
}

Test(delivery, a_lower_snapshot_rate_loses_no_event_of_the_ticks_between) {
    rig *r = fixture_open(FLOOR "network: {snapshotRate: 20}");
    client *c = rig_join(r, RED, at(0, 0));
    rig_run(r, 3);
    for (int i = 0; i < 30; i++) tap(c, LOCKON_BUTTON_LOCK, 2);
    rig_run(r, 3);
    cr_assert_eq(c->received[MESSAGE_SNAPSHOT], 22);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_LOCK_FAILED), 30);
}

Test(delivery, a_clean_link_gets_each_event_once_however_long_its_round_trip) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0));
    c->lag_ticks = 9;
    rig_run(r, 400);
    uint64_t resent = r->hub.counters.events_resent;
    for (int i = 0; i < 30; i++) tap(c, LOCKON_BUTTON_LOCK, 2);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_LOCK_FAILED), 30);
    cr_assert_eq(r->hub.counters.events_resent, resent);
}

Test(delivery, every_change_of_switch_seq_arrives_once_and_in_order_at_30_percent_loss) {
    for (int minimal = 0; minimal < 2; minimal++) {
        rig *r = fixture_open(FLOOR);
        client *c = rig_join(r, RED, at(0, 0));
        rig_join(r, BLUE, at(15, 0));
        c->loss = 0.3f;
        c->lag_ticks = 9;
        c->minimal = minimal;
        for (int i = 0; i < 200; i++) tap(c, i % 2 ? LOCKON_BUTTON_UNLOCK : LOCKON_BUTTON_LOCK, 3);
        rig_run(r, 30);
        uint32_t seq = 0;
        for (const lockon_event *e = c->events; e < c->events + c->event_count; e++) {
            if (e->type != LOCKON_EVENT_LOCK || e->player_id != c->player_id) continue;
            cr_assert_leq(e->lock.switch_seq - seq, 1);
            seq = e->lock.switch_seq;
        }
        cr_assert(seq >= 100 && seq == client_actor(c)->lock.switch_seq, "%u", seq);
        cr_assert_gt(r->hub.counters.events_resent, 0);
    }
}

Test(delivery, a_client_that_stops_reading_is_dropped_at_the_byte_cap_and_nobody_else_notices) {
    rig *r = fixture_open(FLOOR "network: {eventBacklogBytes: 4096}");
    client *deaf = rig_join(r, RED, at(0, 0)), *other = rig_join(r, RED, at(0, 5));
    deaf->deaf = true;
    uint32_t ticks = 0;
    for (; ticks < 2000 && !session_is_closed(deaf->session); ticks++)
        tap(deaf, LOCKON_BUTTON_LOCK, 1);
    cr_assert(told(deaf, MESSAGE_GOODBYE) == CLOSE_BACKLOG && ticks > 500);
    rig_run(r, 1);
    cr_assert_eq(other->received[MESSAGE_SNAPSHOT], ticks + 1);
}

Test(delivery, acknowledging_what_was_never_sent_is_counted_and_changes_nothing) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0));
    rig_run(r, 5);
    const acknowledgement lies[] = {{c->header.tick + 1, 1, 0}, {5, 1, 0}, {0, 0, 1000}};
    for (int i = 0; i < 3; i++) client_send_inputs(c, &(input_message){.ack = lies[i]});
    cr_assert_eq(dropped(r, DROP_BAD_ACK), 3);
    tap(c, LOCKON_BUTTON_LOCK, 2);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_LOCK_FAILED), 1);
}

Test(delivery, no_missile_outlives_its_end_by_more_than_a_few_snapshots_at_20_percent_loss) {
    rig *r = fixture_open(SWARM);
    client *shooter = rig_join(r, RED, at(0, 0)), *target = rig_join(r, BLUE, at(30, 0));
    tap(shooter, LOCKON_BUTTON_LOCK, 40);
    shooter->loss = target->loss = 0.2f;
    for (int i = 0; i < 40; i++) tap(shooter, LOCKON_BUTTON_ATTACK, 2);
    cr_assert_geq(client_count_rows(target, TABLE_PROJECTILES), 35);
    while (world_projectile_count(r->world)) rig_run(r, 1);
    rig_run(r, 6);
    cr_assert_eq(client_count_rows(shooter, TABLE_PROJECTILES), 0);
    cr_assert_eq(client_count_rows(target, TABLE_PROJECTILES), 0);
}

Test(delivery, a_client_that_missed_every_snapshot_for_seconds_recovers_with_the_first) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0)), *leaver = rig_join(r, RED, at(0, 5));
    rig_run(r, 10);
    c->deaf = true;
    rig_command(r, (command){COMMAND_LEAVE, leaver->player_id, .leave = {false}});
    rig_run(r, 100);
    client *newcomer = rig_join(r, RED, at(0, 9));
    rig_run(r, 20);
    c->deaf = false;
    rig_run(r, 1);
    cr_assert(client_row(c, newcomer, NULL) && !client_row(c, leaver, NULL));
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_LEFT), 1);
}

Test(delivery, a_new_match_whose_ids_start_again_leaves_nothing_of_the_old) {
    rig *r = fixture_open(FLOOR);
    client *a = rig_join(r, RED, at(0, 0)), *b = rig_join(r, RED, at(0, 5));
    rig_run(r, 10);
    rig_restart_world(r, "second");
    client_spawn(b, RED, at(7, 7), true);
    rig_run(r, 1);
    cr_assert(client_count_rows(b, TABLE_ACTORS) == 1 && !client_row(b, a, NULL));
    cr_assert_eq(client_row(b, b, NULL)[ACTOR_POSITION_X], 7 * 128);
}

static bool is_fresh(const client *c, const client *of) {
    lockon_tick tick;
    return client_row(c, of, &tick) && tick == c->header.tick;
}

static size_t count_fresh_incoming(const client *c) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < snapshot_slot_count(c->decoder, TABLE_PROJECTILES); slot++) {
        lockon_tick tick;
        const int32_t *row = snapshot_row(c->decoder, TABLE_PROJECTILES, slot, &tick);
        count += row && tick == c->header.tick &&
                 (lockon_id)row[PROJECTILE_TARGET_ID] == client_actor(c)->id;
    }
    return count;
}

Test(delivery, in_a_crowd_the_least_mtu_holds_and_self_target_and_incoming_missiles_always_go) {
    rig *r = fixture_open(SWARM "match: {balanceTeams: false}");
    client *c = rig_connect(r, 548);
    client_greet(c, NULL, 0);
    client_sit(c, 1);
    client_spawn(c, RED, at(0, 0), true);
    client *enemy = rig_join(r, BLUE, at(30, 0));
    enemy->input.aim.x = -1;
    for (int i = 0; i < 90; i++) rig_join(r, RED, at(-60 - (float)i, 0));
    enemy->input.pressed = LOCKON_BUTTON_LOCK;
    tap(c, LOCKON_BUTTON_LOCK, 40);
    for (int i = 0; i < 70; i++) {
        wander(r, 2);
        tap(enemy, i < 8 ? LOCKON_BUTTON_ATTACK : 0, 1);
        cr_assert(is_fresh(c, c) && is_fresh(c, enemy));
        cr_assert_eq(count_fresh_incoming(c), world_projectile_count(r->world));
        cr_assert_eq(client_count_rows(c, TABLE_ACTORS), 92); // the rest take turns
    }
    cr_assert(world_projectile_count(r->world) == 8 && dropped(r, DROP_NO_SPACE) > 0);
    cr_assert_gt(c->snapshot_bytes, 500);
}

Test(delivery, in_a_crowd_that_is_all_near_nobody_waits_for_ever) {
    rig *r = fixture_open(FLOOR "network: {snapshotBytes: 548}\nmatch: {balanceTeams: false}");
    for (int i = 0; i < RIG_PLAYERS; i++) rig_join(r, RED, at(0.1f * (float)i, 0));
    r->clients[0].minimal = true;
    rig_run(r, 40);
    for (int i = 0; i < 20; i++, rig_run(r, 1))
        cr_assert_eq(client_count_rows(&r->clients[0], TABLE_ACTORS), RIG_PLAYERS);
}

Test(delivery, when_incoming_missiles_do_not_all_fit_the_soonest_go) {
    rig *r = fixture_open(FLOOR "network: {snapshotBytes: 548}\n"
                                "weapons: {hornet: {cooldown: 0 s, speed: 8, lifetime: 4 s}}\n");
    client *c = rig_join(r, BLUE, at(30, 0)), *enemy = rig_join(r, RED, at(0, 0));
    c->minimal = true;
    tap(enemy, LOCKON_BUTTON_LOCK, 40);
    for (int i = 0; i < 60; i++) tap(enemy, LOCKON_BUTTON_ATTACK, 3);
    size_t fresh = count_fresh_incoming(c);
    cr_assert(fresh > 5 && fresh < world_projectile_count(r->world), "%zu", fresh);
    for (uint32_t slot = 0; slot < fresh; slot++) { // slots are in the order of launch
        lockon_tick tick;
        cr_assert(snapshot_row(c->decoder, TABLE_PROJECTILES, slot, &tick));
        cr_assert_eq(tick, c->header.tick);
    }
}
