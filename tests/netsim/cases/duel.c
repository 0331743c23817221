#include "duel.h"

#include <string.h>

#include "arena/admin.h"

player *hero, *foe;
showing shown;

const lockon_actor *duel_self(void) {
    return lockon_client_self(hero->client);
}

void duel_press(player *p, uint32_t slot, uint32_t buttons) {
    vec3 aim = vec3_sub(player_actor(p == hero ? foe : hero)->position, player_actor(p)->position);
    lockon_input input = {.aim = aim, .weapon = slot, .pressed = buttons};
    lockon_client_set_input(p->client, &input, sizeof input);
}

static void note_projectile(lockon_id id) {
    for (uint32_t i = 0; i < shown.id_count; i++)
        if (shown.ids[i] == id) return;
    cr_assert_lt(shown.id_count, sizeof shown.ids / sizeof *shown.ids);
    shown.ids[shown.id_count++] = id;
}

static void note_projectiles(void) {
    shown.listed = 0;
    const lockon_projectile *p;
    for (size_t i = 0; (p = lockon_client_projectile(hero->client, i)); i++) {
        if (p->actor_id != duel_self()->id) continue;
        note_projectile(p->id);
        shown.listed++;
    }
    if (shown.listed > shown.most_listed) shown.most_listed = shown.listed;
}

void duel_frames(int count) {
    for (; count > 0; count--) {
        lockon_actor before = *duel_self();
        for (int64_t due_us = hero->next_frame_us; hero->next_frame_us == due_us;) run(MS(1));
        const lockon_actor *self = duel_self();
        if (self->id == before.id && self->teleports == before.teleports)
            shown.longest_step_m =
                float_max(shown.longest_step_m, vec3_distance(self->position, before.position));
        note_projectiles();
    }
}

player *duel_enter(faults f) {
    ticket_claims claims = netsim_claims(net);
    strcpy(claims.class_name, "fighter");
    player *p = netsim_add(net, &claims);
    p->faults = f;
    netsim_connect(net, p, NULL);
    return p;
}

void duel_start(const char *yaml, faults hero_link) {
    start(yaml);
    hero = duel_enter(hero_link);
    foe = duel_enter(clean_link);
    run(SECONDS(3));
    cr_assert(duel_self() && lockon_client_self(foe->client));
    duel_press(hero, BOLT, 0);
    duel_press(foe, BOLT, 0);
    run(SECONDS(2));
    shown = (showing){0};
}

void duel_lock(uint32_t slot) {
    duel_press(hero, slot, LOCKON_BUTTON_LOCK);
    duel_frames(60);
    cr_assert_eq(duel_self()->lock.phase, LOCKON_PHASE_LOCKED);
}

void duel_pause(bool paused) {
    cr_assert_eq(host_steer_match(net->host, 1, paused ? MATCH_PAUSE : MATCH_RESUME, NULL),
                 ADMIN_OK);
}
