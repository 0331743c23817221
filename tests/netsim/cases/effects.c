// Effects and objects, as a game reads them from its client.
#include "fixture.h"
#include "math/vec3.h"

TestSuite(effects, .fini = finish);

enum { SEEKER, DASH, STANCE, POP, DROP, SLOTS };

#define KIT \
    "effects:\n" \
    "  haste: {duration: 0.7 s, speedScale: 1.7, shield: 5}\n" \
    "  crouch: {duration: 1.3 s, speedScale: 0.3, flags: [stealthed], endsOn: [attack]}\n" \
    "  chill: {duration: 2 s, speedScale: 0.4, damage: {amount: 1, interval: 0.5 s}}\n" \
    "objects:\n" \
    "  cloud: {kind: smoke, radius: 3, lifetime: 1 s}\n" \
    "  flare: {kind: decoy, radius: 12, chance: 0.6, speed: 4, gravity: 3, lifetime: 2 s}\n" \
    "weapons:\n" \
    "  seeker: {kind: projectile, damage: 2, speed: 15, cooldown: 0.5 s, onHit: {effect: " \
    "chill},\n" \
    "           lifetime: 2 s, guidance: {law: pursuit, turnRate: 6 deg/frame}}\n" \
    "  dash: {kind: ability, cooldown: 0.5 s, onUse: {effect: haste}}\n" \
    "  stance: {kind: ability, startup: 0.3 s, recovery: 0.1 s, onUse: {effect: crouch}}\n" \
    "  pop: {kind: ability, cooldown: 3 s, onUse: {spawn: cloud}}\n" \
    "  drop: {kind: ability, cooldown: 1 s, onUse: {spawn: flare}}\n" \
    "classes: {ranger: {loadout: [seeker, dash, stance, pop, drop]}}\n" \
    "match: {spawnProtection: 0 s}\n"

// It keeps a weapon in hand until that is done.
static void use_everything(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    int64_t turn_us = n->now_us + MS(670) * (p - n->players);
    input.weapon = (uint32_t)(turn_us / MS(800) % SLOTS);
    if (turn_us % MS(800) < MS(400) && rng_below(&p->rng, 8) == 0)
        input.pressed |= LOCKON_BUTTON_ATTACK;
    lockon_client_set_input(p->client, &input, sizeof input);
}

static void use(player *p, uint32_t slot, vec3 aim) {
    lockon_input input = {.aim = aim, .pressed = LOCKON_BUTTON_ATTACK, .weapon = slot};
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(effects, the_speed_of_its_own_effects_needs_no_correction_from_start_to_end) {
    for (int64_t round_trip_ms = 0; round_trip_ms <= 150; round_trip_ms += 75) {
        start(PLAIN KIT);
        player *p = enter((faults){.round_trip_us = MS(round_trip_ms)}, NULL);
        run(SECONDS(2));
        p->pilot = use_everything;
        uint32_t had = 0;
        for (int i = 0; i < 300; i++) {
            run(MS(100));
            had |= lockon_client_self(p->client)->effects;
        }
        cr_assert_eq(had, 3);
        cr_assert_eq(player_status(p)->corrections, 0, "%d", (int)player_status(p)->corrections);
    }
}

Test(effects, anothers_slow_needs_no_correction_while_it_lasts_or_when_it_runs_out) {
    start(PLAIN KIT);
    player *p = enter((faults){.round_trip_us = MS(150)}, NULL), *enemy = enter(clean_link, NULL);
    run(SECONDS(2));
    use(enemy, SEEKER, vec3_sub(player_actor(p)->position, player_actor(enemy)->position));
    for (int i = 0; i < 300 && !lockon_client_active_effect(p->client, 0); i++) run(MS(10));
    const lockon_active_effect *chill = lockon_client_active_effect(p->client, 0);
    cr_assert(chill && chill->source_id == player_actor(enemy)->id && chill->ticks_left > 100);
    cr_assert_str_eq(lockon_client_effect(p->client, chill->effect)->name, "chill");

    lockon_client_set_input(p->client, &(lockon_input){.move = {0, 0, 1}}, sizeof(lockon_input));
    run(SECONDS(1));
    float slowed_m_s = player_actor(p)->velocity.z;
    run(SECONDS(2));
    cr_assert_float_eq(slowed_m_s / player_actor(p)->velocity.z, 0.4, 0.01);
    cr_assert(player_status(p)->corrections == 0 && !lockon_client_active_effect(p->client, 0));
}

Test(effects, a_player_and_a_spectator_can_draw_an_object) {
    start(PLAIN KIT);
    ticket_claims claims = netsim_claims(net);
    claims.spectator = true;
    player *spectator = netsim_add(net, &claims);
    netsim_connect(net, spectator, &(client_plan){.options.spectator = true});
    player *p = enter(clean_link, NULL), *enemy = enter(clean_link, NULL);
    run(SECONDS(2));
    use(enemy, POP, (vec3){1, 0, 0});
    run(MS(500));
    lockon_client *const clients[] = {p->client, spectator->client};
    for (int i = 0; i < 2; i++) {
        const lockon_object *o = lockon_client_object(clients[i], 0);
        cr_assert(o && o->kind == LOCKON_OBJECT_SMOKE && o->radius == 3);
        cr_assert(o->actor_id == player_actor(enemy)->id && o->life_ticks > 20 &&
                  o->life_ticks < 50);
        cr_assert_lt(vec3_distance(o->position, player_actor(enemy)->position), 0.02f);
        cr_assert_str_eq(lockon_client_object_name(clients[i], o->object), "cloud");
        cr_assert(!lockon_client_object_name(clients[i], 0) &&
                  !lockon_client_effect(clients[i], 4));
    }
    run(SECONDS(1));
    cr_assert(!lockon_client_object(p->client, 0) && !lockon_client_object(spectator->client, 0));
}

Test(effects, a_fight_with_all_of_them_on_poor_links_stays_true) {
    start(YARD KIT);
    for (int i = 0; i < 6; i++) netsim_join(net, poor_link, use_everything);
    uint32_t had = 0;
    bool diverted = false;
    for (int i = 0; i < 400; i++) {
        run(MS(100));
        lockon_client *c = net->players->client;
        if (lockon_client_self(c)) had |= lockon_client_self(c)->effects;
        for (size_t k = 0; lockon_client_projectile(c, k); k++)
            diverted |= lockon_client_projectile(c, k)->decoy_id != 0;
    }
    cr_assert(had == 7 && diverted, "%u %d", had, diverted);
    netsim_heal(net);
    run(0);
}
