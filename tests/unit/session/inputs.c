// The jitter buffer and the rewind window.
#include "fixture.h"

TestSuite(inputs, .fini = fixture_close);

// An input whose `look` is its number, so that a test can tell which one a tick ran.
static wire_input numbered(int64_t number, uint32_t pressed) {
    return (wire_input){{[INPUT_LOOK] = (int32_t)(number % 100),
                         [INPUT_HELD] = LOCKON_BUTTON_BLOCK,
                         [INPUT_PRESSED] = (int32_t)pressed},
                        {0}};
}

static void send_one(client *c, int64_t number, uint32_t pressed) {
    client_send_inputs(c, &(input_message){{0}, number, 1, {numbered(number, pressed)}});
}

static int run_one(client *c) {
    rig_run(c->rig, 1);
    return (int)(c->taken.input.input.look * 100 + 0.5f);
}

static uint32_t pressed(const client *c) {
    return c->taken.input.input.pressed;
}

static client *manual_client(void) {
    client *c = rig_join(fixture_open(FLOOR), RED, at(0, 0));
    c->silent = true;
    return c;
}

Test(inputs, a_burst_leaves_one_a_tick_in_order_whatever_order_it_came_in) {
    client *c = manual_client();
    const int arrivals[] = {1, 4, 2, 2, 3, 1};
    for (int i = 0; i < 6; i++) send_one(c, arrivals[i], 0);
    for (int number = 1; number <= 4; number++) {
        cr_assert_eq(run_one(c), number);
        cr_assert(c->header.input_applied == number && c->header.input_received == 4);
    }
}

Test(inputs, a_missing_input_repeats_what_is_held_and_presses_nothing) {
    client *c = manual_client();
    send_one(c, 1, LOCKON_BUTTON_JUMP);
    run_one(c);
    cr_assert_eq(pressed(c), LOCKON_BUTTON_JUMP);
    cr_assert_eq(run_one(c), 1);
    cr_assert(pressed(c) == 0 && c->taken.input.input.held == LOCKON_BUTTON_BLOCK);
    cr_assert(c->header.input_slack == -1 && c->header.input_applied == 1);
}

Test(inputs, a_late_press_applies_once_and_not_after_the_rewind_window) {
    for (int late_by = 3; late_by <= 40; late_by += 37) {
        client *c = manual_client();
        for (int number = 1; number <= 2 + late_by; number++) {
            if (number != 2) send_one(c, number, 0);
            run_one(c);
        }
        int count = 0;
        for (int copy = 0; copy < 3; copy++) {
            send_one(c, 2, LOCKON_BUTTON_DODGE);
            run_one(c);
            count += pressed(c) == LOCKON_BUTTON_DODGE;
        }
        cr_assert_eq(count, late_by == 3);
        cr_assert_eq(dropped(c->rig, DROP_EXPIRED_PRESS), late_by != 3);
    }
}

Test(inputs, a_backlog_is_skipped_and_each_of_its_taps_gets_a_tick_of_its_own) {
    client *c = manual_client();
    for (int number = 1; number <= 20; number++)
        send_one(c, number, number % 5 == 0 ? LOCKON_BUTTON_JUMP : 0);
    cr_assert_eq(run_one(c), 19);
    int count = 0;
    for (int i = 0; i < 10; i++, run_one(c)) count += pressed(c) != 0;
    cr_assert_eq(count, 4);
    cr_assert_eq(dropped(c->rig, DROP_SKIPPED_INPUT), 18);
}

Test(inputs, depth_that_a_second_has_not_needed_is_taken_back) {
    client *c = manual_client();
    int64_t number = 0;
    while (number < 5) send_one(c, ++number, 0);
    for (int i = 0; i < 130; i++) {
        send_one(c, ++number, 0);
        run_one(c);
    }
    cr_assert_eq(number - c->header.input_applied, 1);
}

Test(inputs, no_tap_is_lost_or_doubled_under_loss_jitter_and_duplication) {
    enum { TICKS = 3000, JITTER = 5 };
    client *c = manual_client();
    rng random = {5};
    static uint32_t taps[TICKS + 1];
    static int arrival[TICKS + 1][2];
    int sent = 0, applied = 0;
    for (int now = 1; now <= TICKS; now++) {
        taps[now] = now > 20 && now < TICKS - 40 && rng_below(&random, 4) == 0;
        sent += (int)taps[now];
        for (int copy = 0; copy < 2; copy++)
            if (rng_unit(&random) < (copy ? 0.1f : 0.8f))
                arrival[now][copy] = now + (int)rng_below(&random, JITTER);
        for (int n = now; n > now - JITTER && n >= MAX_MESSAGE_INPUTS; n--) {
            input_message m = {.newest = n, .count = MAX_MESSAGE_INPUTS};
            for (int age = 0; age < MAX_MESSAGE_INPUTS; age++)
                m.inputs[m.count - 1 - age] = numbered(n - age, taps[n - age] * LOCKON_BUTTON_JUMP);
            for (int copy = 0; copy < 2; copy++)
                if (arrival[n][copy] == now) client_send_inputs(c, &m);
        }
        run_one(c);
        applied += pressed(c) != 0;
    }
    cr_assert(sent > 500 && applied == sent, "%d of %d", applied, sent);
}

Test(inputs, ten_times_the_rate_moves_and_fires_no_faster) {
    rig *r = fixture_open(FLOOR "network: {messagesPerSecond: 1000}");
    client *both[2];
    for (int i = 0; i < 2; i++) {
        client *c = both[i] = rig_connect(r, MAX_SNAPSHOT_BYTES);
        client_greet(c, NULL, 0);
        client_sit(c, r->client_count);
        client_spawn(c, RED, at(0, 10.0f * (float)i), false);
        c->silent = true;
    }
    rig_run(r, 1);
    lockon_input input = {.move.x = 1, .aim.x = 1, .pressed = LOCKON_BUTTON_ATTACK, .weapon = 1};
    for (int tick = 0; tick < 120; tick++) {
        lockon_claim claim = {.lock_tick = both[0]->header.tick, .view_tick = both[0]->header.tick};
        for (int i = 0; i < 11; i++) {
            client *c = both[i > 0];
            client_send_inputs(c, &(input_message){snapshot_acknowledgement(c->decoder),
                                                   ++c->input_number,
                                                   1,
                                                   {input_quantise(&input, &claim)}});
        }
        rig_run(r, 1);
    }
    own_state honest, hasty;
    cr_assert(snapshot_own(both[0]->decoder, &honest) && snapshot_own(both[1]->decoder, &hasty));
    cr_assert(honest.movement.position.x > 5 && honest.combat.slots[1].magazine < 10);
    cr_assert_leq(hasty.movement.position.x, honest.movement.position.x);
    cr_assert_geq(hasty.combat.slots[1].magazine, honest.combat.slots[1].magazine);
}

Test(inputs, a_leap_in_the_numbers_costs_nothing_and_play_goes_on) {
    client *c = manual_client();
    send_one(c, 1, 0);
    send_one(c, PACK_MAX_INTEGER, LOCKON_BUTTON_JUMP);
    run_one(c);
    cr_assert_eq(run_one(c), PACK_MAX_INTEGER % 100);
    cr_assert_eq(pressed(c), LOCKON_BUTTON_JUMP);
}

static lockon_verdict attack_as_of(client *c, int age_ticks) {
    lockon_tick tick = world_next_tick(c->rig->world) - age_ticks;
    c->claim = (lockon_claim){.lock_tick = tick, .view_tick = tick};
    c->input.weapon = 1;
    c->event_count = 0;
    tap(c, LOCKON_BUTTON_ATTACK, 1);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_ATTACK), 1);
    return c->events[0].verdict;
}

static client *client_with_lag(int32_t lag_ticks) {
    client *c = rig_join(fixture_open(FLOOR "rules: {maxRewind: 400 ms}"), RED, at(0, 0));
    c->lag_ticks = lag_ticks;
    rig_run(c->rig, 100);
    return c;
}

static int32_t granted_ticks(client *c) {
    cr_assert_eq(attack_as_of(c, 1), LOCKON_VERDICT_OK);
    return c->taken.input.window_ticks;
}

Test(inputs, the_rewind_window_follows_the_measured_round_trip_up_to_the_rules_limit) {
    // The round trip, a snapshot, a tick and 100 ms of interpolation.
    const int lags[] = {0, 8, 50}, windows[] = {9, 17, 24};
    for (int i = 0; i < 3; i++) {
        client *c = client_with_lag(lags[i]);
        cr_assert_eq(room_read_link(&c->member).round_trip_us / 16666, lags[i] + 1);
        cr_assert_eq(granted_ticks(c), windows[i]);
    }
}

Test(inputs, holding_acknowledgements_back_for_a_moment_buys_at_most_100_ms) {
    client *c = client_with_lag(0);
    for (int i = 0; i < 60; i++, rig_run(c->rig, 1)) c->lag_ticks = i / 2;
    // That is also how a queue fills, so the verdict may wait for a later snapshot.
    lockon_tick tick = world_next_tick(c->rig->world) - 1;
    c->claim = (lockon_claim){.lock_tick = tick, .view_tick = tick};
    c->input.weapon = 1;
    tap(c, LOCKON_BUTTON_ATTACK, 1);
    cr_assert(c->taken.input.window_ticks > 0 && c->taken.input.window_ticks <= 16);
}

Test(inputs, a_claim_on_the_future_does_not_block_the_honest_ones_after_it) {
    client *c = client_with_lag(0);
    cr_assert_eq(attack_as_of(c, -1000), LOCKON_VERDICT_FUTURE_TICK);
    cr_assert_eq(attack_as_of(c, 1), LOCKON_VERDICT_OK);
}
