// Marks, warnings and solid bodies as real clients get them, and what those must not give away.
#include <stdio.h>

#include "fixture.h"
#include "math/trig.h"

TestSuite(salvos, .fini = finish);

#define ARMED(keys) \
    "weapons:\n" \
    "  salvo: {kind: projectile, damage: 4, launch: target, guidance: {law: pursuit, turnRate: 9 " \
    "deg/frame},\n" \
    "          " keys "}\n" \
    "  ray: {kind: hitscan, damage: 1}\n" \
    "  dart: {kind: projectile, speed: 5, select: nearest, targeting: radar,\n" \
    "         guidance: {law: pursuit, turnRate: 9 deg/frame}}\n" \
    "classes:\n" \
    "  marker: {loadout: [ray, salvo, dart]}\n" \
    "  ghost: {loadout: [ray, salvo], flags: [stealthed]}\n" \
    "  giant: {body: {radius: 1.3, height: 4, solid: true}}\n"
#define RADAR "targeting: {radar: {sight: none}, default: {lockTime: 200 ms}}\n"
#define FREE "match: {mode: freeForAll, respawn: 0.5 s, spawnProtection: 0 s}\n"
#define ONE_MARK ARMED("speed: 10, multiLock: {max: 1}") RADAR FREE

enum { RAY, SALVO, DART };

static player *enter_as(const char *class_name, faults f, pilot flown_by) {
    ticket_claims claims = netsim_claims(net);
    snprintf(claims.class_name, sizeof claims.class_name, "%s", class_name);
    player *p = netsim_add(net, &claims);
    p->faults = f;
    p->pilot = flown_by;
    netsim_connect(net, p, NULL);
    run(SECONDS(2));
    cr_assert(lockon_client_self(p->client));
    return p;
}

static void act(player *p, vec3 aim, uint32_t slot, uint32_t pressed) {
    lockon_input input = {.aim = aim, .weapon = slot, .pressed = pressed};
    lockon_client_set_input(p->client, &input, sizeof input);
    run(MS(100));
}

static vec3 towards(const player *from, const player *to) {
    return vec3_sub(player_actor(to)->position, player_actor(from)->position);
}

static const lockon_mark *own_mark(player *p, size_t index) {
    const lockon_actor *self = lockon_client_self(p->client);
    return self ? lockon_client_mark(p->client, self->id, index) : NULL;
}

// Takes the player's events up to the next of that type. All zero if there is none.
static lockon_event heard(player *p, lockon_event_type type) {
    const lockon_event *e;
    while ((e = lockon_client_next_event(p->client)))
        if (e->type == type) return *e;
    return (lockon_event){0};
}

static void gunner(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    input.weapon = SALVO;
    const lockon_mark *oldest = own_mark(p, 0);
    if (oldest && oldest->phase == LOCKON_PHASE_LOCKED && n->now_us >= p->tap_due_us &&
        lockon_client_hud_slot(p->client, SALVO)->ready) {
        input.pressed |= LOCKON_BUTTON_ATTACK;
        p->tap_due_us = n->now_us + MS(600 + rng_below(&p->rng, 600));
        p->tally.taps++;
    }
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(salvos, at_150_ms_and_5_percent_loss_99_in_a_hundred_honest_salvos_are_accepted) {
    start(YARD RADAR FREE ARMED("speed: 40, stagger: 2 frames, cooldown: 0.4 s, "
                                "multiLock: {max: 8, perTarget: 2, interval: 50 ms}"));
    for (int i = 0; i < 8; i++) enter_as("marker", poor_link, gunner);
    run(SECONDS(150));
    netsim_heal(net);
    run(0);
    uint32_t sent = 0, accepted = 0;
    for (const player *p = net->players; p < net->players + net->player_count; p++) {
        cr_assert_eq(player_all_judged(p), p->tally.taps);
        cr_assert_eq(player_judged(p, LOCKON_VERDICT_WRONG_SEQ), 0);
        sent += p->tally.taps - player_judged(p, LOCKON_VERDICT_BUSY) -
                player_judged(p, LOCKON_VERDICT_TARGET_GONE);
        accepted += player_judged(p, LOCKON_VERDICT_OK);
    }
    cr_log_info("%u of %u honest salvos were accepted", accepted, sent);
    cr_assert(sent >= 800 && accepted >= 0.99 * sent, "%u of %u", accepted, sent);
}

Test(salvos, a_mark_warns_its_target_and_its_missile_has_a_bearing_and_a_time) {
    start(PLAIN ONE_MARK);
    player *p = enter_as("marker", clean_link, NULL), *foe = enter_as("marker", clean_link, NULL);
    foe->keeps_events = true;
    act(foe, vec3_right_of(towards(foe, p)), RAY, 0);
    act(p, towards(p, foe), SALVO, 0);
    cr_assert(own_mark(p, 0)->progress > 0 && own_mark(p, 0)->progress < 1 && !own_mark(p, 1));
    cr_assert_eq(lockon_client_self(foe->client)->locked_by, 1);
    lockon_event marked = heard(foe, LOCKON_EVENT_MARK);
    cr_assert(marked.other_id == player_actor(foe)->id && marked.mark_seq == 0);
    cr_assert_null(lockon_client_mark(foe->client, player_actor(p)->id, 0));

    run(MS(300));
    act(p, towards(p, foe), SALVO, LOCKON_BUTTON_ATTACK);
    lockon_missile missile = *lockon_client_missile(foe->client, 0);
    cr_assert(!lockon_client_missile(foe->client, 1) && !lockon_client_missile(p->client, 0));
    cr_assert(missile.located && fabsf(missile.bearing_deg + 90) < 1, "%g", missile.bearing_deg);
    lockon_tick warned_tick = player_status(foe)->tick;
    run(SECONDS(3));
    float took_s = (float)(heard(foe, LOCKON_EVENT_DAMAGE).tick - warned_tick) / 60;
    cr_assert(took_s > 1 && fabsf(missile.impact_s - took_s) < 0.05f, "%g, %g", missile.impact_s,
              took_s);
    cr_assert_null(lockon_client_missile(foe->client, 0));
}

#define WALLED \
    "map:\n" \
    "  boxes: [{min: [-99, -1, -99], max: [99, 0, 99]}, {min: [-1, 0, -60], max: [1, 30, 60]}]\n" \
    "  spawns: [{position: [-12, 0, 0]}, {position: [12, 0, 0]}]\n"

Test(salvos, a_missile_behind_a_wall_is_counted_but_not_located) {
    start(WALLED ONE_MARK);
    player *p = enter_as("marker", clean_link, NULL), *foe = enter_as("marker", clean_link, NULL);
    act(p, towards(p, foe), DART, LOCKON_BUTTON_ATTACK);
    act(p, towards(p, foe), RAY, 0); // with which neither can reach the other
    run(SECONDS(1));
    const lockon_missile *missile = lockon_client_missile(foe->client, 0);
    cr_assert(missile && !missile->located && !lockon_client_projectile(foe->client, 0));
}

Test(salvos, a_marks_target_is_sent_through_a_wall_and_an_onlooker_hears_nothing_of_it) {
    start(WALLED ARMED("speed: 10, targeting: radar, multiLock: {max: 1}") RADAR FREE);
    player *p = enter_as("marker", clean_link, NULL), *foe = enter_as("marker", clean_link, NULL);
    player *third = enter_as("ghost", clean_link, NULL);
    third->keeps_events = true;
    lockon_id foe_id = player_actor(foe)->id;
    cr_assert_null(lockon_client_find_actor(p->client, foe_id));
    act(p, towards(p, foe), SALVO, 0);
    run(MS(200));
    cr_assert(lockon_client_find_actor(p->client, foe_id));
    act(p, towards(p, foe), RAY, 0);
    run(SECONDS(1));
    cr_assert_null(lockon_client_find_actor(p->client, foe_id));
    cr_assert(lockon_client_actor(third->client, 1), "it sees one of the two");
    cr_assert_eq(heard(third, LOCKON_EVENT_MARK).tick, 0);
}

Test(salvos, neither_a_hit_nor_a_miss_says_where_a_cloaked_actor_is) {
    start(PLAIN ONE_MARK);
    player *p = enter_as("marker", clean_link, NULL), *ghost = enter_as("ghost", clean_link, NULL);
    p->keeps_events = ghost->keeps_events = true;
    act(ghost, (vec3){0, 1, 0}, RAY, LOCKON_BUTTON_ATTACK);
    cr_assert_gt(heard(ghost, LOCKON_EVENT_RAY_ENDED).position.y, 100);
    cr_assert_eq(heard(p, LOCKON_EVENT_RAY_ENDED).tick, 0);
    act(p, (vec3){0, 1, 0}, RAY, LOCKON_BUTTON_ATTACK);
    cr_assert_gt(heard(ghost, LOCKON_EVENT_RAY_ENDED).position.y, 100);

    act(ghost, towards(ghost, p), RAY, LOCKON_BUTTON_ATTACK);
    act(p, towards(p, ghost), RAY, LOCKON_BUTTON_ATTACK);
    for (int hit = 0; hit < 2; hit++) {
        lockon_event told = heard(p, LOCKON_EVENT_DAMAGE);
        cr_assert(told.amount > 0 && vec3_length(told.position) == 0 && !told.weak_point,
                  "hit %d: %g", hit, told.amount);
        cr_assert_gt(vec3_length(heard(ghost, LOCKON_EVENT_DAMAGE).position), 8);
    }
    cr_assert_eq(heard(p, LOCKON_EVENT_DAMAGE).tick, 0);
}

Test(salvos, the_time_into_a_dodge_runs_on_for_its_owner_and_for_others) {
    start(PLAIN ONE_MARK);
    player *p = enter_as("marker", clean_link, NULL), *foe = enter_as("marker", clean_link, NULL);
    act(p, towards(p, foe), RAY, LOCKON_BUTTON_DODGE);
    run(MS(100));
    const lockon_actor *self = lockon_client_self(p->client);
    const lockon_actor *shown = lockon_client_find_actor(foe->client, self->id);
    cr_assert(self->action == LOCKON_ACTION_DODGE && shown->action == LOCKON_ACTION_DODGE);
    float own_s = lockon_client_action_time_s(p->client, self);
    float shown_s = lockon_client_action_time_s(foe->client, shown);
    cr_assert(own_s > 0.13f && own_s < 0.21f && shown_s > 0.05f && shown_s < own_s, "%g, %g", own_s,
              shown_s);
}

// Leans on the other, a little to one side and then the other.
static void shover(netsim *n, player *p) {
    const lockon_actor *self = lockon_client_self(p->client),
                       *other = lockon_client_actor(p->client, 1);
    if (!self || !other) return;
    vec3 way = vec3_unit_or(vec3_horizontal(vec3_sub(other->position, self->position)), self->aim);
    float side = n->now_us / SECONDS(1) % 2 ? 0.3f : -0.3f;
    lockon_input input = {.move = vec3_add_scaled(way, vec3_right_of(way), side)};
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(salvos, walking_against_a_solid_that_stands_still_is_predicted_exactly) {
    start(PLAIN ONE_MARK);
    player *giant = enter_as("giant", clean_link, NULL);
    player *p = enter_as("marker", (faults){.round_trip_us = MS(150)}, NULL);
    run(SECONDS(3));
    uint64_t before = player_status(p)->corrections;
    p->pilot = shover;
    float gap_m = INFINITY;
    for (int frame = 0; frame < 900; frame++) {
        run(MS(16));
        gap_m = float_min(gap_m, vec3_length(vec3_horizontal(towards(p, giant))));
    }
    cr_assert(gap_m > 1.69f && gap_m < 1.71f, "%g", gap_m);
    cr_assert_eq(player_status(p)->corrections, before);
}

Test(salvos, a_spectator_has_the_marks_of_every_actor) {
    start(PLAIN ARMED("speed: 10, multiLock: {max: 2, perTarget: 2, interval: 0.2 s}") RADAR FREE);
    ticket_claims claims = netsim_claims(net);
    claims.spectator = true;
    player *watcher = netsim_add(net, &claims);
    netsim_connect(net, watcher, &(client_plan){.options.spectator = true});
    player *p = enter_as("marker", clean_link, NULL), *foe = enter_as("marker", clean_link, NULL);
    lockon_id own_id = player_actor(p)->id, foe_id = player_actor(foe)->id;
    act(p, towards(p, foe), SALVO, 0);
    act(foe, towards(foe, p), SALVO, 0);
    run(MS(700));
    for (size_t i = 0; i < 2; i++) {
        const lockon_mark *own = lockon_client_mark(watcher->client, own_id, i);
        cr_assert(own && own->target_id == foe_id && own->phase == LOCKON_PHASE_LOCKED);
        cr_assert_eq(lockon_client_mark(watcher->client, foe_id, i)->target_id, own_id);
    }
    cr_assert(!lockon_client_mark(watcher->client, own_id, 2) &&
              !lockon_client_mark(watcher->client, 0, 0));
    act(p, towards(p, foe), RAY, 0);
    run(MS(300));
    cr_assert(!lockon_client_mark(watcher->client, own_id, 0) &&
              lockon_client_mark(watcher->client, foe_id, 1));
}

Test(salvos, an_attack_during_a_dodge_is_foreseen_only_for_a_weapon_that_allows_it) {
    start(PLAIN
          "weapons:\n"
          "  nimble: {kind: hitscan, whileDodging: true, recovery: 0.6 s, cooldown: 2 s}\n"
          "  clumsy: {extends: nimble, whileDodging: false}\n"
          "classes: {ranger: {loadout: [nimble, clumsy], movement: {attackSpeedFactor: 0.2}}}");
    player *p = enter((faults){.round_trip_us = MS(150)}, NULL);
    for (uint32_t slot = 0; slot < 2; slot++) {
        run(SECONDS(3));
        lockon_input input = {.move = {0, 0, 1}, .weapon = slot, .pressed = LOCKON_BUTTON_DODGE};
        lockon_client_set_input(p->client, &input, sizeof input);
        run(MS(60));
        cr_assert_eq(lockon_client_self(p->client)->action, LOCKON_ACTION_DODGE);
        cr_assert_eq(lockon_client_hud_slot(p->client, slot)->ready, slot == 0);
        input.pressed = LOCKON_BUTTON_ATTACK;
        lockon_client_set_input(p->client, &input, sizeof input);
        run(MS(50));
        cr_assert_eq(lockon_client_hud_slot(p->client, slot)->cooldown_s > 0, slot == 0);
    }
    run(SECONDS(2));
    cr_assert(player_judged(p, LOCKON_VERDICT_OK) == 1 &&
              player_judged(p, LOCKON_VERDICT_BUSY) == 1);
    cr_assert_eq(player_status(p)->corrections, 0);
}

#define MECHS PLAIN "extends: mechs\nmatch: {spawnProtection: 0 s}\n"

enum { MECH_SALVO = 1, STRIKER_FLARES = 2, BULWARK_JAMMER = 3 };

// The striker has a lock and three marks, and has not yet heard that it is jammed.
static player *jam_a_striker(void) {
    start(MECHS);
    player *p = enter_as("striker", (faults){.round_trip_us = MS(150)}, NULL);
    player *foe = enter_as("bulwark", clean_link, NULL);
    act(p, towards(p, foe), MECH_SALVO, LOCKON_BUTTON_LOCK);
    act(foe, towards(foe, p), BULWARK_JAMMER, LOCKON_BUTTON_LOCK);
    run(SECONDS(1));
    act(foe, towards(foe, p), BULWARK_JAMMER, LOCKON_BUTTON_ATTACK);
    for (int ms = 0; ms < 500 && !(player_actor(p)->flags & LOCKON_FLAG_JAMMED); ms++) run(MS(1));
    cr_assert(player_actor(p)->flags & LOCKON_FLAG_JAMMED);
    cr_assert(own_mark(p, 2) && lockon_client_self(p->client)->lock.target_id);
    return p;
}

Test(salvos, a_claim_from_before_a_jam_fires_no_salvo_and_marks_come_back_only_after_it) {
    player *p = jam_a_striker();
    act(p, (vec3){0}, MECH_SALVO, LOCKON_BUTTON_ATTACK);
    run(SECONDS(2));
    cr_assert(player_judged(p, LOCKON_VERDICT_NO_LOCK) == 1 && player_all_judged(p) == 1);
    cr_assert(!own_mark(p, 0) && lockon_client_hud_slot(p->client, MECH_SALVO)->ready);
    run(SECONDS(1));
    cr_assert(own_mark(p, 0));
}

Test(salvos, flares_are_not_refused_for_a_lock_that_ended_on_the_way) {
    player *p = jam_a_striker();
    act(p, (vec3){0}, STRIKER_FLARES, LOCKON_BUTTON_ATTACK);
    run(MS(300));
    cr_assert(player_judged(p, LOCKON_VERDICT_OK) == 1 && lockon_client_object(p->client, 0));
}
