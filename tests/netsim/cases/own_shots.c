// The own projectiles, from the press to their ends. At every frame the rig's onlooker checks for
// jumps, twins, ghosts and doubled cues too.
#include "client.h"
#include "duel.h"

TestSuite(own_shots, .fini = finish);

static const onlooker *watch(void) {
    return &hero->onlooker;
}

static void fire(uint32_t slot) {
    duel_press(hero, slot, LOCKON_BUTTON_ATTACK);
    duel_frames(2);
}

// Each was predicted, and listed without a gap under one id until its end.
static void expect_shots(uint32_t count) {
    duel_frames(240);
    cr_assert(watch()->launches == count && watch()->renamed == count, "%u launched, %u predicted",
              watch()->launches, watch()->renamed);
    cr_assert(shown.id_count == count && shown.listed == 0 && watch()->returns == 0,
              "%u ids, %u returns", shown.id_count, watch()->returns);
    cr_assert_eq(watch()->taken_back, 0);
}

Test(own_shots, a_shot_shows_at_once_and_arrives_as_its_events_say_under_one_id) {
    duel_start(DUEL, far_link);
    hero->keeps_events = true;
    fire(BOLT);
    cr_assert_eq(shown.listed, 1);
    lockon_projectile last = *lockon_client_projectile(hero->client, 0);
    cr_assert_lt(vec3_distance(last.position, duel_self()->position), 2);
    for (; shown.listed; duel_frames(1)) {
        const lockon_projectile *now = lockon_client_projectile(hero->client, 0);
        cr_assert_leq(vec3_distance(now->position, last.position), 0.52f);
        cr_assert_geq(vec3_dot(vec3_sub(now->position, last.position), last.velocity), 0);
        last = *now;
    }
    lockon_tick view_tick = client_claim(hero->client).view_tick;
    uint32_t types = 0;
    for (const lockon_event *e; (e = lockon_client_next_event(hero->client));) {
        if (!e->projectile_id) continue;
        cr_assert_eq(e->projectile_id, last.id);
        types |= 1u << e->type;
        if (e->type != LOCKON_EVENT_PROJECTILE_ENDED) continue;
        cr_assert(vec3_distance(e->position, last.position) < 0.6f &&
                  llabs(e->tick - view_tick) <= 1);
    }
    cr_assert_eq(types, 1u << LOCKON_EVENT_LAUNCHED | 1u << LOCKON_EVENT_PROJECTILE_ENDED |
                            1u << LOCKON_EVENT_DAMAGE);
    cr_assert_eq(shown.id_count, 1);
}

// The farthest that any shot is drawn from its course, over that many frames.
static float worst_error_m(int frames) {
    float worst_m = 0;
    for (const shots *all = &hero->client->shots; frames > 0; frames--) {
        duel_frames(1);
        for (size_t i = 0; i < all->count; i++)
            worst_m = float_max(worst_m, vec3_length(all->items[i].error));
    }
    return worst_m;
}

Test(own_shots, spreads_salvos_grenades_and_missiles_fly_as_the_server_flies_them) {
    const struct {
        uint32_t slot, count;
        int startup_frames;
    } volleys[] = {{FAN, 5, 0}, {RACK, 4, 0}, {LOB, 1, 0}, {SLOW, 1, 30}};
    for (size_t i = 0; i < sizeof volleys / sizeof *volleys; i++) {
        duel_start(DUEL, far_link);
        duel_lock(volleys[i].slot);
        lockon_input wide = {
            .aim = {1, 0.3f, 0.4f}, .weapon = volleys[i].slot, .pressed = LOCKON_BUTTON_ATTACK};
        wide.aim.x *= duel_self()->aim.x;
        lockon_client_set_input(hero->client, &wide, sizeof wide);
        duel_frames(volleys[i].startup_frames + 2);
        cr_assert_gt(shown.listed, 0, "slot %u", volleys[i].slot);
        float error_m = worst_error_m(60);
        cr_assert_lt(error_m, 0.1f, "slot %u was %g m off", volleys[i].slot, error_m);
        expect_shots(volleys[i].count);
    }
}

Test(own_shots, a_second_salvo_on_the_same_marks_is_not_predicted) {
    duel_start(DUEL, far_link);
    duel_lock(RACK);
    fire(RACK);
    fire(RACK);
    expect_shots(4);
    cr_assert(watch()->begun == 1 && player_all_judged(hero) == 2);
}

Test(own_shots, one_that_ends_before_any_snapshot_has_it_leaves_no_ghost) {
    duel_start(DUEL "network: {snapshotRate: 20}\n", far_link);
    fire(CANNON);
    cr_assert_eq(shown.listed, 1);
    duel_frames(24);
    cr_assert_eq(shown.listed, 0);
    expect_shots(1);
}

Test(own_shots, a_row_that_comes_before_its_lost_event_makes_no_twin) {
    for (int lost_from_ms = 40; lost_from_ms < 200; lost_from_ms += 16) {
        duel_start(DUEL, far_link);
        duel_press(hero, FAN, LOCKON_BUTTON_ATTACK);
        run(MS(lost_from_ms));
        hero->faults.dark_until_us = net->now_us + MS(40);
        expect_shots(5);
    }
}

Test(own_shots, a_press_that_comes_late_or_is_skipped_to_keeps_its_shot) {
    for (int stalls_server = 0; stalls_server < 2; stalls_server++) {
        duel_start(DUEL, far_link);
        if (stalls_server)
            netsim_stall_server(net, MS(200));
        else
            hero->faults.dark_until_us = net->now_us + MS(100);
        fire(BOLT);
        cr_assert_eq(shown.listed, 1);
        expect_shots(1);
    }
}

Test(own_shots, a_press_that_never_arrives_is_taken_back) {
    duel_start(DUEL, far_link);
    hero->faults.dark_until_us = net->now_us + SECONDS(3);
    fire(BOLT);
    cr_assert_eq(shown.listed, 1);
    duel_frames(125);
    cr_assert_eq(shown.listed, 0);
    duel_frames(300);
    cr_assert(watch()->last_taken_back == LOCKON_VERDICT_TOO_OLD && player_all_judged(hero) == 0);
}

Test(own_shots, a_full_pool_takes_the_volley_back_with_its_verdict) {
    duel_start(DUEL "maxProjectiles: 7\n", far_link);
    fire(FAN);
    fire(FAN);
    cr_assert_eq(shown.listed, 10);
    for (int frame = 0; frame < 20 && !watch()->taken_back; frame++) duel_frames(1);
    cr_assert(watch()->last_taken_back == LOCKON_VERDICT_POOL_FULL && shown.listed == 5);
    cr_assert_eq(lockon_client_hud_slot(hero->client, FAN)->magazine, 1);
}

Test(own_shots, a_stun_or_a_death_in_the_startup_takes_the_shot_away) {
    const uint32_t answers[] = {JAB, CANNON};
    for (size_t i = 0; i < 2; i++) {
        for (int after_frames = 10; after_frames <= 30; after_frames += 20) {
            duel_start(DUEL, far_link);
            duel_lock(SLOW);
            duel_press(hero, SLOW, LOCKON_BUTTON_ATTACK);
            duel_frames(after_frames);
            duel_press(foe, answers[i], LOCKON_BUTTON_ATTACK);
            for (int frame = 0; frame < 20 && duel_self()->health == 500; frame++) duel_frames(1);
            cr_assert(shown.listed == 0 && shown.id_count == (after_frames == 30));
            cr_assert_eq(duel_self()->action,
                         answers[i] == JAB ? LOCKON_ACTION_STUNNED : LOCKON_ACTION_DEAD);
            duel_frames(60);
            cr_assert(watch()->launches == 0 && watch()->begun == 1 && watch()->taken_back == 0);
        }
    }
}

Test(own_shots, one_that_is_parried_comes_back_under_its_id) {
    duel_start(DUEL_WITH("speed: 60"), far_link);
    duel_press(foe, BOLT, LOCKON_BUTTON_PARRY);
    fire(BOLT);
    const lockon_missile *incoming = NULL;
    for (int frame = 0; frame < 60 && !(incoming = lockon_client_missile(hero->client, 0)); frame++)
        duel_frames(1);
    cr_assert(incoming && incoming->projectile_id == shown.ids[0]);
    duel_frames(8);
    const lockon_projectile *back = lockon_client_projectile(hero->client, 0);
    cr_assert(back->id == shown.ids[0] && back->actor_id == player_actor(foe)->id);
    cr_assert_null(lockon_client_projectile(hero->client, 1));
    expect_shots(1);
}

Test(own_shots, one_that_clashes_ends_there) {
    duel_start(DUEL_WITH("speed: 30, clash: {priority: 1}"), far_link);
    duel_press(foe, BOLT, LOCKON_BUTTON_ATTACK);
    fire(BOLT);
    duel_frames(34);
    cr_assert_eq(shown.listed, 0);
    expect_shots(1);
    cr_assert_eq(hero->tally.hits, 0);
}

Test(own_shots, new_settings_on_the_way_only_bend_it) {
    duel_start(DUEL, far_link);
    netsim_reload(net, DUEL_WITH("speed: 15, muzzle: [0, 1, 0]"));
    fire(BOLT);
    cr_assert_float_eq(vec3_length(lockon_client_projectile(hero->client, 0)->velocity), 30, 0.1);
    duel_frames(20);
    cr_assert_float_eq(vec3_length(lockon_client_projectile(hero->client, 0)->velocity), 15, 0.1);
    expect_shots(1);
}

// Uses every weapon but the last, whether or not it is ready.
static void brawler(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    input.weapon = (uint32_t)((n->now_us / MS(600) + 3 * (p - n->players)) % CANNON);
    if (rng_below(&p->rng, 15) == 0) input.pressed |= LOCKON_BUTTON_ATTACK;
    if (rng_below(&p->rng, 300) == 0) input.pressed |= LOCKON_BUTTON_PARRY | LOCKON_BUTTON_RELOAD;
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(own_shots, seeded_brawls_show_no_twin_jump_or_ghost) {
    static const char *const arenas[] = {
        YARD DUEL_RULES DUEL_WEAPONS("speed: 40, clash: {priority: 1}"),
        YARD DUEL_RULES DUEL_WEAPONS("speed: 20, count: 3, stagger: 5 frames") "tickRate: 30\n",
        YARD DUEL_RULES DUEL_WEAPONS(
            "speed: 30") "network: {snapshotRate: 20}\nmaxProjectiles: 12\n",
    };
    uint32_t fired = 0, predicted = 0, taken_back = 0, returns = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        start_with((netsim_plan){.seed = seed, .settings = arenas[seed % 3]});
        for (int i = 0; i < 4; i++) {
            faults f = {MS(20 + 70 * i), MS(seed % 4 * 15), .loss = (float)(seed % 4) * 0.08f,
                        .sequenced = seed % 2};
            duel_enter(f)->pilot = brawler;
        }
        netsim_run(net, SECONDS(20));
        netsim_heal(net);
        cr_assert(!net->failure.message[0], "seed %d, %s", (int)seed, net->failure.message);
        for (const player *p = net->players; p < net->players + net->player_count; p++) {
            fired += p->onlooker.launches;
            predicted += p->onlooker.renamed;
            taken_back += p->onlooker.taken_back;
            returns += p->onlooker.returns;
        }
    }
    cr_log_info("%u of %u launches were predicted; %u attacks were taken back; %u returns",
                predicted, fired, taken_back, returns);
    cr_assert(fired > 1000 && predicted > 0.95 * fired && taken_back > 0, "%u of %u", predicted,
              fired);
}
