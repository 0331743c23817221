// The prediction of attacks against a server that tells too little, or nonsense, and its validator.
#include <string.h>

#include "client.h"
#include "duel.h"
#include "sdk/validate.h"

TestSuite(own_distrust, .fini = finish);

// Gives the client the welcome of a server with these settings, through the wire's own reader.
static void welcome_again(const arena_summary *sent) {
    static uint8_t summary[MAX_WELCOME_BYTES], message[MAX_WELCOME_BYTES];
    client_session *s = &hero->client->session;
    pack_writer inner = pack_into(summary, sizeof summary), w = pack_into(message, sizeof message);
    arena_summary_write(&inner, sent);
    welcome_write(&w, &s->welcome, (byte_span){summary, inner.size});
    unpacker *u = unpacker_create();
    pack_reader r;
    bool new_map;
    cr_assert_eq(message_open(u, message, w.size, &r), MESSAGE_WELCOME);
    cr_assert(session_take_welcome(s, &r, &new_map));
    unpacker_destroy(u);
}

Test(own_distrust, a_server_that_describes_no_attacks_gets_none_predicted_and_each_is_still_cued) {
    static arena_summary older;
    duel_start(DUEL, far_link);
    older = *client_summary(hero->client);
    older.describes_attacks = false;
    welcome_again(&older);
    duel_press(hero, FAN, LOCKON_BUTTON_ATTACK);
    duel_frames(5);
    const lockon_hud_slot *fan = lockon_client_hud_slot(hero->client, FAN);
    cr_assert(fan->magazine == 1 && fan->reserve == 2 && !shown.listed && !hero->onlooker.begun);
    duel_frames(20);
    cr_assert(shown.listed == 5 && hero->onlooker.begun == 1);
    cr_assert(hero->onlooker.launches == 5 && hero->onlooker.renamed == 0);
}

static int32_t wild_count(rng *r) {
    static const int32_t counts[] = {-1, 0, 1, 2, 3, 300, 1 << 20, INT32_MAX};
    return counts[rng_below(r, sizeof counts / sizeof *counts)];
}

static float wild_amount(rng *r) {
    static const float amounts[] = {-3e38f, -1, 0, 1e-30f, 0.5f, 30, 1e9f, 3e38f};
    return amounts[rng_below(r, sizeof amounts / sizeof *amounts)];
}

static void garble_weapon(rng *r, weapon_summary *s, weapon_settings *w) {
    int32_t *counts[] = {&s->startup_ticks,
                         &s->recovery_ticks,
                         &s->lifetime_ticks,
                         &s->magazine,
                         &s->max_marks,
                         &s->snapshot_ticks,
                         &w->whiff_recovery_ticks,
                         &w->count,
                         &w->stagger_ticks,
                         &w->reserve,
                         &w->speed_up_ticks,
                         &w->guidance.straight_ticks};
    float *amounts[] = {&s->speed_m_s,
                        &s->radius_m,
                        &s->gravity_m_s2,
                        &w->muzzle_m.x,
                        &w->spread_deg,
                        &w->max_range_m,
                        &w->reach_m,
                        &w->speed_up_from_m_s,
                        &w->guidance.turn_rate_deg_s,
                        &w->guidance.gain,
                        &w->guidance.slowdown_by};
    *counts[rng_below(r, sizeof counts / sizeof *counts)] = wild_count(r);
    *amounts[rng_below(r, sizeof amounts / sizeof *amounts)] = wild_amount(r);
}

static void garble_own_attack(rng *r, own_state *own) {
    const uint32_t one_bits = 0x3f800000;
    own->attack = (attack_status){.phase = rng_below(r, 5),
                                  .age_ticks = wild_count(r),
                                  .weapon = rng_below(r, 30),
                                  .target_id = player_actor(foe)->id,
                                  .socket = rng_below(r, 300),
                                  .unlaunched = wild_count(r),
                                  .steered_ticks = wild_count(r),
                                  .heading_x = rng_below(r, 2) ? one_bits : (uint32_t)rng_next(r),
                                  .travelled_m = rng_below(r, 2) ? 0 : (uint32_t)rng_next(r)};
    own->anchor_id = own->attack.target_id;
    own->anchor_offset = (uint32_t)rng_next(r);
}

Test(own_distrust, wild_weapons_and_attack_states_leave_the_client_sound) {
    static arena_summary sound, wild;
    rng r = {1};
    duel_start(DUEL, far_link);
    duel_lock(RACK);
    sound = *client_summary(hero->client);
    lockon_client *c = hero->client;
    for (int round = 0; round < 300; round++) {
        wild = sound;
        for (uint32_t i = 0; i < wild.weapon_count; i++)
            garble_weapon(&r, &wild.weapons[i], &wild.attacks[i]);
        wild.profiles[0].assist = (assist_settings){wild_amount(&r), wild_amount(&r),
                                                    wild_amount(&r), wild_amount(&r), 0};
        if (round % 10 == 0) wild.weapon_count = 1 + rng_below(&r, wild.weapon_count);
        welcome_again(&wild);
        duel_press(hero, rng_below(&r, JAB), LOCKON_BUTTON_ATTACK | LOCKON_BUTTON_LOCK);
        netsim_run(net, MS(70)); // what holds only for an honest server may fail
        garble_own_attack(&r, &c->snapshot.own);
        prediction_reconcile(&c->prediction);
        shots_take_snapshot(&c->shots);
        view_outdate(&c->view);
        lockon_error error;
        cr_assert(client_validate(c, ANY_SERVER, &error), "round %d: %s", round, error.message);
    }
    cr_assert_gt(hero->onlooker.shot_count, 20);
}

Test(own_distrust, made_up_ids_keep_away_from_the_servers_all_round_the_circle) {
    aliases all = {0};
    for (uint64_t seen = 0; seen < UINT64_C(3) << 32; seen += 99999989) {
        all.last_seen = (lockon_id)seen;
        lockon_id id = aliases_make_id(&all), ahead = id - all.last_seen;
        cr_assert(id && ahead >= 1u << 30 && ahead <= 3u << 30);
    }
}
