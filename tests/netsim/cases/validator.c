// The validator that the rig calls at every frame, against clients that are damaged on purpose.
#include <string.h>

#include "client.h"
#include "duel.h"
#include "sdk/validate.h"

TestSuite(validator, .fini = finish);

static lockon_client *c;

static void expect_breach(const char *words) {
    lockon_error error = {""};
    cr_assert_not(client_validate(c, HONEST_SERVER, &error), "missed: %s", words);
    cr_assert(strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
}

// Damages one member, expects the breach, and mends it.
#define EXPECT_CAUGHT(member, value, words) \
    do { \
        unsigned char sound[sizeof(member)]; \
        memcpy(sound, &(member), sizeof sound); \
        (member) = (value); \
        expect_breach(words); \
        memcpy(&(member), sound, sizeof sound); \
        cr_assert(client_validate(c, HONEST_SERVER, NULL)); \
    } while (0)

// Stops a fight at a frame that shows the own actor, two others and two projectiles.
static player *freeze_a_fight(void) {
    start(YARD);
    player *p = enter(poor_link, pilot_fighter);
    c = p->client;
    for (int i = 0; i < 4; i++) enter(clean_link, pilot_fighter);
    for (int wait = 0; wait < 3000; wait++) {
        if (lockon_client_self(c) && lockon_client_actor(c, 2) && lockon_client_projectile(c, 1))
            return p;
        run(MS(10));
    }
    cr_assert_fail("the fight never grew busy");
    return NULL;
}

Test(validator, catches_damage_to_the_lists) {
    freeze_a_fight();
    view *v = &c->view;
    EXPECT_CAUGHT(v->actor_count, v->actor_capacity + 1, "actors overflows");
    EXPECT_CAUGHT(v->actors[0].id, v->actors[1].id, "come first");
    EXPECT_CAUGHT(v->actors[1].id, 0, "no id");
    EXPECT_CAUGHT(v->actors[2].id, v->actors[1].id, "actor is listed twice");
    EXPECT_CAUGHT(v->actors[1].position.y, NAN, "actor is not finite");
    EXPECT_CAUGHT(v->actors[1].player_id, v->actors[0].player_id, "second body");
    EXPECT_CAUGHT(v->projectiles[1].id, v->projectiles[0].id, "projectile is listed twice");
    EXPECT_CAUGHT(v->projectiles[0].velocity.x, INFINITY, "projectile is not finite");
    EXPECT_CAUGHT(c->roster.entries[0].listed, false, "listed players");
    EXPECT_CAUGHT(c->roster.entries[1].player.id, c->roster.entries[0].player.id, "roster twice");
    EXPECT_CAUGHT(c->inboxes.messages.count, 1, "lost count");
}

Test(validator, catches_damage_to_the_timeline_and_the_prediction) {
    freeze_a_fight();
    timeline *t = &c->view.timeline;
    moment *last = &t->moments[(t->count - 1) % TIMELINE_MOMENTS];
    EXPECT_CAUGHT(t->view_tick, NAN, "not a time");
    EXPECT_CAUGHT(t->view_tick, (double)last->tick + 0.5, "ahead of the newest");
    EXPECT_CAUGHT(last->tick, 0, "out of order");
    EXPECT_CAUGHT(last->tick, last->tick + 1, "lacks the newest");
    EXPECT_CAUGHT(last->actor_count, last->actor_capacity + 1, "moment overflows");

    prediction *p = &c->prediction;
    EXPECT_CAUGHT(p->through, p->through + 1, "ahead of the inputs");
    EXPECT_CAUGHT(p->through, p->through - 1, "not predicted");
    EXPECT_CAUGHT(p->actor_id, p->actor_id + 1, "another life");
    EXPECT_CAUGHT(p->now.movement.position.x, 1000, "its history");
    EXPECT_CAUGHT(p->error.x, 2 * DASH_SNAP_DISTANCE_M, "jump");
}

Test(validator, catches_damage_to_predicted_attacks) {
    duel_start(DUEL, far_link);
    c = hero->client;
    duel_press(hero, BOLT, LOCKON_BUTTON_ATTACK);
    duel_frames(15);
    duel_press(hero, BOLT, LOCKON_BUTTON_ATTACK);
    duel_frames(2);
    shot *paired = &c->shots.items[0], *foreseen = &c->shots.items[1];
    EXPECT_CAUGHT(c->prediction.now.attack.carried, true, "rush");
    EXPECT_CAUGHT(c->attempts.items[1].input, c->attempts.items[0].input,
                  "attempts are out of order");
    EXPECT_CAUGHT(c->attempts.items[1].unlaunched, 2, "more than its volley");
    EXPECT_CAUGHT(c->attempts.items[1].judged, true, "before it was run");
    EXPECT_CAUGHT(c->attempts.items[1].cued, false, "not cued");
    EXPECT_CAUGHT(c->shots.aliases.items[0].is_shot, false, "twin");
    EXPECT_CAUGHT(paired->server_id, 0, "is gone");
    EXPECT_CAUGHT(paired->withdrawn, true, "is withdrawn");
    EXPECT_CAUGHT(foreseen->age, NAN, "not finite");
    EXPECT_CAUGHT(foreseen->course.launch.tick, 1, "outlived");
    EXPECT_CAUGHT(c->launches.count, 1, "not taken");
    EXPECT_CAUGHT(c->inboxes.cues.count, 1, "cues");
}

Test(validator, catches_damage_to_inputs_and_claims) {
    tap(freeze_a_fight(), LOCKON_BUTTON_ATTACK);
    lockon_claim *claim = &c->inputs.presses[0].claim;
    EXPECT_CAUGHT(claim->view_fraction, 1, "fraction");
    EXPECT_CAUGHT(claim->view_tick, claim->lock_tick + 1, "later than its lock");
    EXPECT_CAUGHT(claim->lock_tick, c->snapshot.header.tick + 1, "has not come");
    EXPECT_CAUGHT(c->inputs.controls.pressed, LOCKON_BUTTON_ATTACK, "repeat");
    EXPECT_CAUGHT(c->snapshot.header.input_received, c->inputs.last + 1, "not sent");
}

Test(validator, fails_the_simulation_at_the_next_frame) {
    freeze_a_fight();
    c->inboxes.messages.count = 1;
    netsim_run(net, MS(50));
    cr_assert(strstr(net->failure.message, "lost count"), "got \"%s\"", net->failure.message);
    c->inboxes.messages.count = 0;
}
