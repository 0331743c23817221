// lockon/client.h, once the client is in the arena.
#include <string.h>

#include "fixture.h"
#include "math/vec3.h"
#include "sim/world.h"

TestSuite(playing, .fini = finish);

static void face_and_press(player *p, uint32_t buttons) {
    lockon_input input = {.aim = vec3_scale(vec3_horizontal(player_actor(p)->position), -1),
                          .pressed = buttons};
    lockon_client_set_input(p->client, &input, sizeof input);
    run(MS(300));
}

Test(playing, a_shot_is_told_in_order_and_the_hud_follows_it) {
    start(PLAIN);
    player *p = enter(clean_link, NULL), *victim = enter(clean_link, NULL);
    face_and_press(p, LOCKON_BUTTON_LOCK);
    lockon_id target = lockon_client_self(p->client)->lock.target_id;
    cr_assert_eq(target, player_actor(victim)->id);
    cr_assert_eq(lockon_client_self(victim->client)->locked_by, 1);
    cr_assert_eq(lockon_client_hud(p->client)->cone_horizontal_deg, 75);
    cr_assert(lockon_client_hud_slot(p->client, 0)->ready);

    p->keeps_events = true;
    tap(p, LOCKON_BUTTON_ATTACK);
    cr_assert_not(lockon_client_hud_slot(p->client, 0)->ready);
    run(MS(300));
    cr_assert_float_eq(lockon_client_hud_slot(p->client, 0)->cooldown_s, 0.3, 0.05);
    cr_assert_eq(lockon_client_projectile(victim->client, 0)->target_id, target);
    run(SECONDS(1));
    cr_assert(lockon_client_hud_slot(p->client, 0)->ready);
    cr_assert_eq(lockon_client_find_actor(p->client, target)->health, 100 - 16);

    const lockon_event_type life[] = {LOCKON_EVENT_ATTACK, LOCKON_EVENT_LAUNCHED,
                                      LOCKON_EVENT_PROJECTILE_ENDED, LOCKON_EVENT_DAMAGE};
    for (size_t i = 0; i < 4; i++) cr_assert_eq(lockon_client_next_event(p->client)->type, life[i]);
    cr_assert_null(lockon_client_next_event(p->client));
}

Test(playing, preferences_apply_at_once_and_a_class_at_the_next_life) {
    start(PLAIN "weapons: {hornet: {damage: 500}}\n");
    player *p = enter(clean_link, NULL), *enemy = enter(clean_link, NULL);
    lockon_preferences preferences = {.hard_lock_off = true};
    cr_assert_not(lockon_client_choose(p->client, NULL, 0, "wizard"));
    cr_assert(lockon_client_choose(p->client, &preferences, sizeof preferences, "mech"));
    run(MS(100));
    face_and_press(p, LOCKON_BUTTON_LOCK);
    cr_assert_neq(lockon_client_self(p->client)->lock.mode, LOCKON_MODE_HARD);
    cr_assert_eq(lockon_client_self(p->client)->full_health, 100);

    face_and_press(enemy, LOCKON_BUTTON_LOCK);
    face_and_press(enemy, LOCKON_BUTTON_ATTACK);
    run(SECONDS(5));
    cr_assert_eq(lockon_client_self(p->client)->full_health, 180);
    cr_assert_eq(lockon_client_find_player(p->client, player_status(enemy)->player_id)->kills, 1);
}

Test(playing, strafe_assist_bends_a_sidestep_only_under_a_hard_lock) {
    start(PLAIN);
    player *p = enter(clean_link, NULL);
    enter(clean_link, NULL);
    const vec3 forward = vec3_unit_or((vec3){-player_actor(p)->position.x, 0, 3}, (vec3){0});
    const vec3 sidestep = {-forward.z, 0, forward.x};
    cr_assert_eq(lockon_client_assist_move(p->client, sidestep, forward).x, sidestep.x);
    face_and_press(p, LOCKON_BUTTON_LOCK);
    vec3 bent = lockon_client_assist_move(p->client, sidestep, forward);
    cr_assert_lt(fabsf(bent.x), fabsf(sidestep.x), "the orbit runs along Z");
}

Test(playing, a_message_reaches_the_team_or_all_and_names_its_sender) {
    start(YARD);
    player *sender = enter(poor_link, NULL), *enemy = enter(poor_link, NULL);
    player *ally = enter(poor_link, NULL);
    static const char too_long[MAX_GAME_MESSAGE_BYTES + 1];
    cr_assert_not(lockon_client_send_message(sender->client, too_long, sizeof too_long, false));
    cr_assert(lockon_client_send_message(sender->client, "a\0b", 3, true));
    cr_assert(lockon_client_send_message(sender->client, NULL, 0, false));
    run(SECONDS(2));
    const lockon_message *m = lockon_client_next_message(ally->client);
    cr_assert(m->team_only && m->size == 3 && memcmp(m->bytes, "a\0b", 3) == 0);
    cr_assert_eq(m->player_id, player_status(sender)->player_id);
    m = lockon_client_next_message(enemy->client);
    cr_assert(!m->team_only && m->size == 0);
    cr_assert_null(lockon_client_next_message(enemy->client));
}

Test(playing, structs_from_an_older_or_a_newer_header_are_read_by_their_size) {
    start(PLAIN);
    player *p = enter(clean_link, NULL);
    struct {
        lockon_input known;
        float later[4];
    } input = {{.move = {0, 0, 1}, .pressed = LOCKON_BUTTON_ATTACK}, {1, 2, 3, 4}};
    lockon_client_set_input(p->client, &input.known, offsetof(lockon_input, pressed));
    run(MS(500));
    cr_assert(player_actor(p)->velocity.z > 1 && player_all_judged(p) == 0);
    lockon_client_set_input(p->client, &input.known, sizeof input);
    run(MS(500));
    cr_assert_eq(player_all_judged(p), 1);
}

Test(playing, numbers_that_are_wild_or_not_finite_cost_no_input) {
    start(PLAIN);
    player *p = enter(clean_link, NULL);
    const float wild[] = {NAN, INFINITY, -1e30f, 1e-40f};
    for (uint32_t i = 0; i < 4; i++) {
        vec3 v = {wild[i], wild[i], wild[i]};
        lockon_input input = {v, v, v, wild[i], ~0u << 15, ~0u << 15 | LOCKON_BUTTON_ATTACK, 999};
        lockon_preferences preferences = {.device = 99, .assist_reduction = wild[i]};
        lockon_client_choose(p->client, &preferences, sizeof preferences, NULL);
        lockon_client_set_input(p->client, &input, sizeof input);
        run(MS(200));
        const lockon_actor *self = lockon_client_self(p->client);
        cr_assert(vec3_is_finite(self->position));
        cr_assert_float_eq(vec3_length(self->aim), 1, 0.01);
        cr_assert_eq(player_all_judged(p), i + 1);
    }
    cr_assert_eq(host_session_counters(net->host)->dropped[DROP_MALFORMED], 0);
}

Test(playing, events_that_nobody_reads_are_bounded_and_the_newest_stay) {
    start(PLAIN);
    player *p = enter(clean_link, pilot_drummer);
    p->keeps_events = true;
    run(SECONDS(400));
    cr_assert_gt(p->tally.taps, 4096);
    size_t count = 0;
    lockon_tick last = 0;
    for (const lockon_event *e; (e = lockon_client_next_event(p->client)); count++) last = e->tick;
    cr_assert_eq(count, 4096);
    cr_assert_geq(player_status(p)->events_dropped, player_all_judged(p) - 4096 - 1);
    cr_assert_gt(last, player_status(p)->tick - 20);
}

Test(playing, the_match_clock_runs_between_messages) {
    start(PLAIN "match: {timeLimit: 60 s}\n");
    player *p = enter(clean_link, NULL);
    run(SECONDS(10));
    const lockon_match *real = world_match(host_world(net->host, 1));
    cr_assert_str_eq(lockon_client_match(p->client)->id, real->id);
    cr_assert_leq(llabs(lockon_client_match(p->client)->ticks_left - real->ticks_left), 2);
}

Test(playing, a_spectator_is_shown_everyone_and_every_event) {
    start(YARD "weapons: {hornet: {damage: 1}}\n");
    ticket_claims claims = netsim_claims(net);
    claims.spectator = true;
    player *spectator = netsim_add(net, &claims);
    netsim_connect(net, spectator, &(client_plan){.options.spectator = true});
    player *a = enter(clean_link, pilot_fighter), *b = enter(clean_link, pilot_fighter);
    run(SECONDS(12));
    a->pilot = b->pilot = pilot_at_rest;
    run(SECONDS(4));

    lockon_client *c = spectator->client;
    cr_assert_eq(player_status(spectator)->state, LOCKON_CLIENT_ACTIVE);
    cr_assert(!lockon_client_self(c) && lockon_client_player(c, 1));
    cr_assert_not(lockon_client_send_message(c, "gg", 2, false), "the server would drop it");
    for (const player *p = a; p <= b; p++) {
        const lockon_actor *shown = lockon_client_find_actor(c, player_actor(p)->id);
        cr_assert_lt(vec3_distance(shown->position, player_actor(p)->position), 0.03f);
    }
    uint32_t attacks = 0;
    for (const lockon_event *e; (e = lockon_client_next_event(c));)
        attacks += e->type == LOCKON_EVENT_ATTACK;
    cr_assert(attacks > 5 && attacks == player_all_judged(a) + player_all_judged(b));
}
