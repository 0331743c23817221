// A fair game on a poor link: what is honest counts, what is forged does not, and speed buys
// nothing.
#include "fixture.h"
#include "math/vec3.h"

TestSuite(claims, .fini = finish);

static uint32_t foreseeable(const player *p) {
    return player_all_judged(p) - player_judged(p, LOCKON_VERDICT_BUSY) -
           player_judged(p, LOCKON_VERDICT_TARGET_GONE);
}

Test(claims, a_poor_link_loses_no_tap_and_under_one_honest_claim_in_a_hundred) {
    start(YARD "match: {respawn: 0.5 s}\n");
    for (int i = 0; i < 8; i++) {
        player *p = enter(poor_link, pilot_fighter);
        p->frame_us = i % 4 == 0 ? MS(33) : i % 4 == 1 ? MS(7) : p->frame_us;
    }
    run(SECONDS(150));
    netsim_heal(net);
    run(0);

    uint32_t sent = 0, accepted = 0, lock_changes = 0;
    for (const player *p = net->players; p < net->players + net->player_count; p++) {
        cr_assert_eq(player_all_judged(p), p->tally.taps, "%u taps made %u attacks", p->tally.taps,
                     player_all_judged(p));
        sent += foreseeable(p);
        accepted += player_judged(p, LOCKON_VERDICT_OK);
        lock_changes += p->tally.lock_changes;
    }
    cr_log_info("%u of %u honest claims were accepted", accepted, sent);
    cr_assert_geq(sent, 1000);
    cr_assert_geq(lock_changes, 500);
    cr_assert_geq(accepted, 0.99 * sent, "%u of %u", accepted, sent);
}

Test(claims, each_of_a_drum_roll_of_taps_is_judged_once_though_packets_double_and_overtake) {
    start(YARD);
    faults link = poor_link;
    link.duplication = 0.2f;
    link.sequenced = false;
    player *p = enter(link, pilot_drummer);
    run(SECONDS(120));
    p->pilot = NULL;
    run(SECONDS(1));
    cr_assert_gt(p->tally.taps, 1000);
    cr_assert_eq(player_all_judged(p), p->tally.taps, "%u taps made %u attacks", p->tally.taps,
                 player_all_judged(p));
}

Test(claims, two_taps_within_one_tick_are_two_attacks) {
    start(YARD);
    player *p = enter(clean_link, NULL);
    tap(p, LOCKON_BUTTON_ATTACK);
    tap(p, LOCKON_BUTTON_ATTACK);
    run(MS(200));
    cr_assert_eq(player_all_judged(p), 2);
}

static lockon_claim forge(player *p) {
    lockon_claim claim = client_claim(p->client);
    switch (p->tally.taps % 6) {
    case 0: claim.lock_target_id = lockon_client_self(p->client)->id; break;
    case 1: claim.lock_target_id += 1; break;
    case 2: claim.switch_seq += 1; break;
    case 3: claim.switch_seq -= 1; break;
    case 4: claim.lock_tick = claim.view_tick = claim.lock_tick + 120; break;
    default: // being late excuses nothing
        claim.lock_tick = claim.view_tick = claim.lock_tick - 60;
        claim.switch_seq += 100;
    }
    if (claim.view_tick == claim.lock_tick) claim.view_fraction = 0;
    return claim;
}

static void forger(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    const lockon_actor *self = lockon_client_self(p->client);
    lockon_claim claim = {0};
    if (self && self->lock.target_id && self->lock.switch_seq && n->now_us >= p->tap_due_us) {
        input.pressed |= LOCKON_BUTTON_ATTACK;
        claim = forge(p);
        p->tap_due_us = n->now_us + MS(100);
        p->tally.taps++;
    }
    client_send_input(p->client, &input, &claim);
}

static player *enter_on_own_clock(faults f, pilot flown_by, int64_t frame_us) {
    player *p = netsim_add(net, NULL);
    p->faults = f;
    p->pilot = flown_by;
    p->frame_us = frame_us;
    netsim_connect(net, p, &(client_plan){.own_input_clock = true});
    return p;
}

static const faults far_link = {
    .round_trip_us = MS(420), .jitter_us = MS(20), .loss = 0.02f, .sequenced = true};

Test(claims, at_420_ms_most_honest_claims_are_accepted_and_no_forged_one) {
    start(YARD "match: {mode: freeForAll, respawn: 0.5 s}\n");
    for (int i = 0; i < 6; i++) enter(far_link, pilot_fighter);
    player *cheat = enter_on_own_clock(far_link, forger, 1000000 / 60);
    run(SECONDS(120));
    uint32_t sent = 0, accepted = 0;
    for (const player *p = net->players; p < cheat; p++) {
        sent += foreseeable(p);
        accepted += player_judged(p, LOCKON_VERDICT_OK);
        cr_assert_eq(player_judged(p, LOCKON_VERDICT_FUTURE_TICK) +
                         player_judged(p, LOCKON_VERDICT_WRONG_TARGET) +
                         player_judged(p, LOCKON_VERDICT_WRONG_SEQ),
                     0);
    }
    cr_log_info("%u of %u honest claims were accepted", accepted, sent);
    cr_assert(sent >= 400 && accepted >= 0.85 * sent, "%u of %u", accepted, sent);
    cr_assert_gt(player_all_judged(cheat), 300);
    cr_assert_eq(player_judged(cheat, LOCKON_VERDICT_OK), 0);
}

Test(claims, no_forged_claim_is_accepted_and_its_sender_hurts_nobody) {
    start(YARD "match: {mode: freeForAll}\n");
    for (int i = 0; i < 3; i++) enter(poor_link, pilot_fighter);
    player *p = enter_on_own_clock(poor_link, forger, 1000000 / 60);
    run(SECONDS(90));
    cr_assert_eq(player_judged(p, LOCKON_VERDICT_OK), 0);
    cr_assert_eq(p->tally.hits, 0);
    const lockon_verdict refusals[] = {LOCKON_VERDICT_WRONG_TARGET, LOCKON_VERDICT_WRONG_SEQ,
                                       LOCKON_VERDICT_FUTURE_TICK, LOCKON_VERDICT_TOO_OLD};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        cr_assert_geq(player_judged(p, refusals[i]), 20, "%s %d", lockon_verdict_name(refusals[i]),
                      player_judged(p, refusals[i]));
}

static void run_and_gun(netsim *n, player *p) {
    (void)n;
    lockon_input input = {.move = {0, 0, 1}, .aim = {0, 1, 0}, .pressed = LOCKON_BUTTON_ATTACK};
    client_send_input(p->client, &input, NULL);
}

typedef struct pace {
    float metres;
    uint32_t shots;
} pace;

static pace measure_pace(int inputs_per_s) {
    start(PLAIN "weapons: {hornet: {needsLock: never, cooldown: 100 ms}}\n"
                "network: {messagesPerSecond: 1000}\n");
    player *p = enter_on_own_clock(clean_link, run_and_gun, 1000000 / inputs_per_s);
    run(SECONDS(1));
    vec3 from = player_actor(p)->position;
    uint32_t shots = player_judged(p, LOCKON_VERDICT_OK);
    run(SECONDS(5));
    return (pace){vec3_distance(from, player_actor(p)->position),
                  player_judged(p, LOCKON_VERDICT_OK) - shots};
}

Test(claims, ten_times_the_inputs_move_and_fire_no_faster) {
    pace honest = measure_pace(60), hasty = measure_pace(600);
    cr_assert(honest.metres > 5 && honest.shots == 50, "%g m, %u", honest.metres, honest.shots);
    cr_assert_leq(hasty.metres, honest.metres + 0.01f);
    cr_assert_leq(hasty.shots, honest.shots);
}

static void zigzag(netsim *n, player *p) {
    lockon_input input = {.move = {0, 0, n->now_us / MS(900) % 2 ? 1 : -1}};
    lockon_client_set_input(p->client, &input, sizeof input);
}

// Aims at the middle of what it draws, with no lead.
static void marksman(netsim *n, player *p) {
    const lockon_actor *self = lockon_client_self(p->client);
    const lockon_actor *enemy = lockon_client_actor(p->client, 1);
    if (!self || !enemy) return;
    vec3 eye = vec3_add(self->position, (vec3){0, self->eye, 0});
    lockon_input input = {.aim = vec3_sub(enemy->position, eye), .weapon = 1};
    if (!self->lock.target_id) input.pressed = LOCKON_BUTTON_LOCK;
    if (self->lock.target_id && n->now_us >= p->tap_due_us) {
        input.pressed = LOCKON_BUTTON_ATTACK;
        p->tap_due_us = n->now_us + MS(400);
        p->tally.taps++;
    }
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(claims, at_150_ms_a_ray_at_what_the_screen_shows_hits_a_running_target) {
    start(PLAIN "weapons: {pulseRifle: {damage: 0.01, magazine: 1000}}\n");
    enter(clean_link, zigzag);
    player *p = enter(poor_link, marksman);
    run(SECONDS(60));
    p->pilot = NULL;
    run(SECONDS(1));
    cr_assert_gt(p->tally.taps, 100);
    cr_assert_geq(p->tally.hits, 0.99 * p->tally.taps, "%u of %u", p->tally.hits, p->tally.taps);
}

// As a game does it: what the player pressed while a frame was on screen is read before the next
// update. A rig's pilot runs just after the last one, which comes to the same.
static uint32_t count_too_old(faults link, int64_t frame_us, int64_t frame_spread_us) {
    start(PLAIN "weapons: {pulseRifle: {damage: 0.01, magazine: 1000}}\n");
    enter(clean_link, zigzag);
    player *p = enter(link, marksman);
    p->frame_us = frame_us;
    p->frame_spread_us = frame_spread_us;
    run(SECONDS(30));
    cr_assert_gt(player_all_judged(p), 40);
    cr_assert_eq(player_judged(p, LOCKON_VERDICT_OK) + player_judged(p, LOCKON_VERDICT_TOO_OLD),
                 foreseeable(p));
    return player_judged(p, LOCKON_VERDICT_TOO_OLD);
}

Test(claims, a_long_frame_does_not_cost_the_shot_that_was_pressed_in_it) {
    cr_expect_eq(count_too_old(clean_link, MS(16), MS(400)), 0);
    cr_expect_eq(count_too_old((faults){.round_trip_us = MS(150)}, MS(140), 0), 0);
}

Test(claims, a_link_that_leaves_no_rewind_for_the_view_delay_still_fires) {
    cr_expect_eq(count_too_old((faults){.round_trip_us = MS(300)}, MS(16), 0), 0);
    cr_expect_eq(count_too_old((faults){.round_trip_us = MS(700)}, MS(16), 0), 0);
}
