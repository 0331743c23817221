// The own actor's predicted attacks: their phases, their cost, and those that move the body.
#include "client.h"
#include "duel.h"

TestSuite(own_attacks, .fini = finish);

static uint64_t corrections(void) {
    return player_status(hero)->corrections;
}

static const lockon_hud_slot *slot(uint32_t index) {
    return lockon_client_hud_slot(hero->client, index);
}

static int frames_in(lockon_action action) {
    int count = 0;
    for (; duel_self()->action == action && count < 600; count++) duel_frames(1);
    return count;
}

static void press_walking(uint32_t weapon, uint32_t buttons) {
    lockon_input input = {.move = {0, 0, 1}, .weapon = weapon, .pressed = buttons};
    lockon_client_set_input(hero->client, &input, sizeof input);
}

Test(own_attacks, a_swing_starts_at_the_press_and_keeps_its_phases_and_its_slow_walk) {
    duel_start(DUEL, far_link);
    press_walking(BLADE, 0);
    duel_frames(30);
    uint64_t before = corrections();
    press_walking(BLADE, LOCKON_BUTTON_ATTACK);
    duel_frames(1);
    cr_assert(duel_self()->action == LOCKON_ACTION_STARTUP && hero->onlooker.begun == 1);
    cr_assert_lt(lockon_client_action_time_s(hero->client, duel_self()), 0.02f);
    cr_assert_eq(frames_in(LOCKON_ACTION_STARTUP), 6);
    cr_assert_eq(frames_in(LOCKON_ACTION_RECOVERY), 12);
    cr_assert_eq(frames_in(LOCKON_ACTION_IDLE), 600);
    cr_assert(corrections() == before && hero->onlooker.begun == 1 && hero->onlooker.accepted == 1);
}

// Returns the frames until the body has left its place.
static int dash_with(uint32_t weapon) {
    vec3 from = duel_self()->position;
    duel_press(hero, weapon, LOCKON_BUTTON_ATTACK);
    int frames = 0;
    for (; vec3_distance(duel_self()->position, from) == 0 && frames < 60; frames++) duel_frames(1);
    return frames;
}

static float gap_m(void) {
    return vec3_distance(player_actor(hero)->position, player_actor(foe)->position);
}

static void expect_exact_dash(uint32_t weapon, int startup_frames) {
    uint64_t before = corrections();
    cr_assert_leq(dash_with(weapon), startup_frames + 2);
    for (int frame = 0; frame < 120; frame++) {
        duel_frames(1);
        cr_assert_eq(vec3_length(hero->client->prediction.error), 0, "weapon %u, frame %d", weapon,
                     frame);
    }
    cr_assert_eq(corrections(), before, "by %g m", player_status(hero)->correction_m);
    cr_assert(gap_m() < 3 && hero->tally.hits == 1, "%g m from the foe", gap_m());
    cr_assert_lt(shown.longest_step_m, 0.8f);
}

Test(own_attacks, a_dash_at_a_still_target_shows_at_once_and_needs_no_correction) {
    const struct {
        uint32_t weapon;
        int startup_frames;
    } dashes[] = {{LUNGE, 0}, {CHARGE, 4}, {BLINK, 0}};
    for (size_t i = 0; i < sizeof dashes / sizeof *dashes; i++) {
        duel_start(DUEL, far_link);
        duel_lock(dashes[i].weapon);
        uint32_t teleports = duel_self()->teleports;
        expect_exact_dash(dashes[i].weapon, dashes[i].startup_frames);
        cr_assert_eq(duel_self()->teleports, teleports + (dashes[i].weapon == BLINK));
    }
}

// The hero runs up, aims a little wide, and swaps to the weapon with the press.
Test(own_attacks, the_built_in_dashes_are_exact_at_any_rate_and_with_either_lock) {
#define BUILT_IN \
    DUEL_GROUND DUEL_RULES "classes: {fighter: {loadout: [sabre, pounce, cometRam, blinkStrike], " \
                           "meter: {start: 100}}}\n"
    const char *const arenas[] = {BUILT_IN, BUILT_IN "tickRate: 30\n",
                                  BUILT_IN "network: {snapshotRate: 20}\n"};
    for (uint32_t n = 0; n < 18; n++) {
        const uint32_t weapon = 1 + n % 3;
        const bool hard = n / 3 % 2 || weapon == 2;
        duel_start(arenas[n / 6], far_link);
        vec3 ahead = duel_self()->aim;
        lockon_input input = {.move = ahead,
                              .aim = vec3_add(ahead, (vec3){0, 0.05f, 0.1f}),
                              .held = LOCKON_BUTTON_ATTACK};
        for (int frame = 0; frame < 120; frame++) {
            input.pressed = hard && frame == 80 ? LOCKON_BUTTON_LOCK : 0;
            lockon_client_set_input(hero->client, &input, sizeof input);
            duel_frames(1);
        }
        uint64_t before = corrections();
        input = (lockon_input){.aim = input.aim,
                               .held = input.held,
                               .pressed = LOCKON_BUTTON_ATTACK,
                               .weapon = weapon};
        lockon_client_set_input(hero->client, &input, sizeof input);
        duel_frames(90);
        cr_assert(hero->tally.hits == 1 && gap_m() < 3, "case %u ended %g m away", n, gap_m());
        cr_assert_eq(corrections(), before, "case %u, by %g m", n,
                     player_status(hero)->correction_m);
    }
}

Test(own_attacks, a_lunge_with_no_lock_stops_exactly_at_the_body_in_its_way) {
    duel_start(DUEL, far_link);
    duel_press(hero, LUNGE, 0);
    duel_frames(30);
    expect_exact_dash(LUNGE, 0);
}

Test(own_attacks, a_lunge_at_a_target_that_swerves_is_corrected_smoothly) {
    duel_start(DUEL, far_link);
    duel_lock(LUNGE);
    uint64_t before = corrections();
    lockon_input swerve = {.move = {-0.7f, 0, 0.7f}, .pressed = LOCKON_BUTTON_DODGE};
    dash_with(LUNGE);
    duel_frames(6);
    lockon_client_set_input(foe->client, &swerve, sizeof swerve);
    duel_frames(120);
    cr_assert_gt(corrections(), before);
    cr_assert_lt(shown.longest_step_m, 1.2f);
    cr_assert_lt(vec3_distance(duel_self()->position, player_actor(hero)->position), 0.01f);
}

// The foe's hit lands before the hero's press arrives, and is heard of after it.
static void stun_unseen(void) {
    duel_press(foe, JAB, LOCKON_BUTTON_ATTACK);
    duel_frames(2);
}

Test(own_attacks, a_refused_lunge_glides_back_and_the_game_is_told) {
    duel_start(DUEL, (faults){.round_trip_us = MS(300)});
    duel_press(hero, LUNGE, 0);
    duel_frames(30);
    vec3 home = duel_self()->position;
    stun_unseen();
    dash_with(LUNGE);
    duel_frames(6);
    cr_assert_gt(vec3_distance(duel_self()->position, home), 4);
    duel_frames(90);
    cr_assert(hero->onlooker.taken_back == 1 &&
              hero->onlooker.last_taken_back == LOCKON_VERDICT_BUSY);
    cr_assert_lt(vec3_distance(duel_self()->position, home), 0.01f);
    cr_assert_lt(shown.longest_step_m, 0.8f);
}

Test(own_attacks, a_refused_teleport_is_a_second_jump) {
    duel_start(DUEL, far_link);
    duel_lock(BLINK);
    lockon_actor before = *duel_self();
    stun_unseen();
    dash_with(BLINK);
    cr_assert_eq(duel_self()->teleports, before.teleports + 1);
    duel_frames(60);
    cr_assert(duel_self()->teleports == before.teleports + 2 && hero->onlooker.taken_back == 1);
    cr_assert(vec3_distance(duel_self()->position, before.position) < 0.01f &&
              shown.longest_step_m < 0.01f);
}

Test(own_attacks, what_would_be_refused_is_not_predicted) {
    duel_start(DUEL_WITH("speed: 30, meterCost: 1000"), far_link);
    const uint32_t lacking[] = {SLOW, BLINK, BOLT, RACK}; // a lock, meter, marks
    for (size_t i = 0; i < sizeof lacking / sizeof *lacking; i++) {
        duel_press(hero, lacking[i], LOCKON_BUTTON_ATTACK);
        duel_frames(2);
    }
    duel_press(hero, LOB, LOCKON_BUTTON_DODGE);
    duel_frames(2);
    duel_press(hero, LOB, LOCKON_BUTTON_ATTACK);
    duel_frames(60);
    cr_assert(player_all_judged(hero) == 5 && player_judged(hero, LOCKON_VERDICT_OK) == 0);
    cr_assert(hero->onlooker.begun == 0 && shown.id_count == 0);
}

Test(own_attacks, a_mashed_button_is_predicted_as_often_as_magazine_and_reserve_allow) {
    duel_start(DUEL, far_link);
    for (int taps = 0; taps < 100; taps++) {
        duel_press(hero, FAN, LOCKON_BUTTON_ATTACK);
        duel_frames(2);
        if (taps == 1)
            cr_assert(slot(FAN)->reload_s > 0.9f && slot(FAN)->reserve == 0 && !slot(FAN)->ready);
    }
    duel_frames(90);
    cr_assert(hero->onlooker.begun == 4 && hero->onlooker.accepted == 4 &&
              hero->onlooker.taken_back == 0);
    cr_assert(shown.id_count == 20 && hero->onlooker.renamed == 20);
}

Test(own_attacks, a_reload_that_is_pressed_holds_the_next_attack_back) {
    duel_start(DUEL, far_link);
    const uint32_t presses[] = {LOCKON_BUTTON_ATTACK, LOCKON_BUTTON_RELOAD, LOCKON_BUTTON_ATTACK};
    for (size_t i = 0; i < sizeof presses / sizeof *presses; i++) {
        duel_press(hero, FAN, presses[i]);
        duel_frames(2);
    }
    cr_assert(slot(FAN)->magazine == 2 && slot(FAN)->reserve == 1 && !slot(FAN)->ready);
    duel_frames(90);
    cr_assert(hero->onlooker.begun == 1 && player_judged(hero, LOCKON_VERDICT_NO_AMMO) == 1);
}

Test(own_attacks, a_dodge_or_another_weapon_does_not_cut_an_attack_short) {
    duel_start(DUEL, far_link);
    duel_lock(SLOW);
    uint64_t before = corrections();
    duel_press(hero, SLOW, LOCKON_BUTTON_ATTACK);
    duel_frames(3);
    duel_press(hero, BOLT, LOCKON_BUTTON_DODGE | LOCKON_BUTTON_ATTACK);
    cr_assert_eq(frames_in(LOCKON_ACTION_STARTUP), 28);
    cr_assert_eq(shown.listed, 1);
    cr_assert_str_eq(
        lockon_client_weapon_name(hero->client, lockon_client_projectile(hero->client, 0)->weapon),
        "slow");
    duel_frames(90);
    cr_assert(corrections() == before && hero->onlooker.begun == 1 && shown.id_count == 1);
}

Test(own_attacks, a_press_that_falls_into_a_pause_is_taken_back) {
    duel_start(DUEL, far_link);
    duel_pause(true);
    duel_press(hero, BOLT, LOCKON_BUTTON_ATTACK);
    duel_frames(2);
    cr_assert_eq(shown.listed, 1);
    duel_frames(10);
    cr_assert_eq(shown.listed, 0);
    duel_press(hero, BOLT, LOCKON_BUTTON_ATTACK);
    duel_frames(150);
    cr_assert(hero->onlooker.begun == 1 &&
              hero->onlooker.last_taken_back == LOCKON_VERDICT_TOO_OLD);
}

Test(own_attacks, a_pause_holds_a_startup_and_a_shot_in_flight) {
    duel_start(DUEL, far_link);
    duel_lock(SLOW);
    duel_press(hero, LOB, LOCKON_BUTTON_ATTACK);
    duel_frames(2);
    duel_press(hero, SLOW, LOCKON_BUTTON_ATTACK);
    duel_frames(10);
    duel_pause(true);
    duel_frames(40 * 60);
    cr_assert(shown.listed == 1 && duel_self()->action == LOCKON_ACTION_STARTUP);
    duel_pause(false);
    duel_frames(200);
    cr_assert(shown.id_count == 2 && hero->onlooker.renamed == 2 && hero->onlooker.returns == 0);
    cr_assert(hero->onlooker.begun == 2 && hero->onlooker.taken_back == 0);
}

Test(own_attacks, the_anchor_is_only_a_target_at_rest) {
    duel_start(DUEL, clean_link);
    cr_assert_eq(client_own_state(hero->client)->anchor_id, 0);
    duel_lock(BOLT);
    cr_assert_eq(client_own_state(hero->client)->anchor_id, player_actor(foe)->id);
    lockon_client_set_input(foe->client, &(lockon_input){.move = {0, 0, 1}}, sizeof(lockon_input));
    duel_frames(10);
    cr_assert_eq(client_own_state(hero->client)->anchor_id, 0);
}

Test(own_attacks, nothing_in_the_own_table_tells_of_a_hidden_foe) {
    duel_start(
        "map:\n"
        "  boxes: [{min: [-99, -1, -99], max: [99, 0, 99]}, {min: [5, 0, -60], max: [6, 30, 60]}]\n"
        "  spawns: [{position: [-9, 0, 0]}, {position: [12, 0, 0]}]\n" DUEL_RULES DUEL_WEAPONS(
            "speed: 30"),
        clean_link);
    duel_press(hero, CHARGE, LOCKON_BUTTON_ATTACK);
    for (int frame = 0; frame < 60; frame++) {
        duel_frames(1);
        const own_state *own = client_own_state(hero->client);
        cr_assert(!lockon_client_actor(hero->client, 1) && !own->anchor_id &&
                  !own->attack.target_id);
    }
    cr_assert_eq(hero->onlooker.accepted, 1);
}

Test(own_attacks, a_target_that_cloaks_leaves_the_own_table_with_its_row) {
    duel_start(DUEL_WITH("speed: 30, onUse: {effect: unseen}") "effects: {unseen: {duration: 5 s, "
                                                               "flags: [stealthed]}}\n",
               clean_link);
    duel_lock(SLOW);
    duel_press(hero, SLOW, LOCKON_BUTTON_ATTACK);
    duel_frames(8);
    const own_state *own = client_own_state(hero->client);
    cr_assert(own->attack.target_id == player_actor(foe)->id &&
              own->anchor_id == own->attack.target_id);
    duel_press(foe, BOLT, LOCKON_BUTTON_ATTACK);
    duel_frames(8);
    cr_assert(own->attack.phase == ATTACK_STARTUP && !own->attack.target_id && !own->anchor_id);
}
