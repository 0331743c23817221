// What the player sees move: its own actor at once, and the others smoothly.
#include <stdio.h>

#include "fixture.h"
#include "math/vec3.h"

TestSuite(motion, .fini = finish);

static void expect_no_correction(const char *class_name, int tick_rate, int64_t round_trip_us,
                                 int64_t frame_us) {
    char yaml[32];
    snprintf(yaml, sizeof yaml, "tickRate: %d\n", tick_rate);
    start(yaml);
    player *p = netsim_add(net, NULL);
    p->faults.round_trip_us = round_trip_us;
    p->frame_us = frame_us;
    netsim_connect(net, p, &(client_plan){.options.class_name = class_name});
    run(SECONDS(2));
    const lockon_actor *self = lockon_client_self(p->client);
    cr_assert_str_eq(lockon_client_class_name(p->client, self->class_index), class_name);

    p->pilot = pilot_wanderer;
    float walked_m = 0;
    for (int second = 0; second < 30; second++) {
        vec3 from = player_actor(p)->position;
        run(SECONDS(1));
        walked_m += vec3_distance(from, player_actor(p)->position);
    }
    cr_expect_gt(walked_m, 50);
    cr_expect_eq(player_status(p)->corrections, 0, "%s at %d Hz, %d ms, %d us frames: %d",
                 class_name, tick_rate, (int)(round_trip_us / 1000), (int)frame_us,
                 (int)player_status(p)->corrections);
}

Test(motion, prediction_needs_no_correction_on_a_clean_link) {
    // Displays that run just under or over the tick rate are the hardest to keep in step with.
    const int64_t frames_us[] = {6944, 13333, 16630, 16667, 16700, 20000, 33333};
    const int tick_rates[] = {30, 60, 128};
    for (int frame = 0; frame < 7; frame++)
        for (int rate = 0; rate < 3; rate++)
            expect_no_correction((frame + rate) % 2 ? "mech" : "ranger", tick_rates[rate],
                                 MS(75) * ((frame + 2 * rate) % 3), frames_us[frame]);
}

static void walk_and_swing(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    input.weapon = (uint32_t)(n->now_us / SECONDS(3) % 2) * 4; // one that needs a lock; a sabre
    if (rng_below(&p->rng, 20) == 0) input.pressed |= LOCKON_BUTTON_ATTACK;
    if (rng_below(&p->rng, 60) == 0) input.pressed |= LOCKON_BUTTON_PARRY;
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(motion, the_slower_walk_of_an_attack_is_foreseen) {
    start(YARD);
    player *p = enter((faults){.round_trip_us = MS(100)}, NULL);
    run(SECONDS(1));
    p->pilot = walk_and_swing;
    run(SECONDS(60));
    cr_assert_gt(player_judged(p, LOCKON_VERDICT_OK), 20);
    cr_assert_eq(player_status(p)->corrections, 0, "%d", (int)player_status(p)->corrections);
}

Test(motion, the_own_actor_answers_before_the_server_has_heard) {
    start(YARD);
    player *p = enter((faults){.round_trip_us = MS(200)}, NULL);
    run(SECONDS(1));
    vec3 from = player_actor(p)->position;
    lockon_client_set_input(p->client, &(lockon_input){.move = {0, 0, 1}}, sizeof(lockon_input));
    run(MS(80));
    cr_assert_gt(lockon_client_self(p->client)->position.z, from.z + 0.02f);
    cr_assert_eq(player_actor(p)->position.z, from.z);
}

// Each dash ends somewhere that the client cannot know until the server has run it.
Test(motion, at_5_percent_loss_the_drawn_position_is_the_servers_within_250_ms_of_a_stop) {
    start(YARD);
    player *p = enter(poor_link, NULL);
    for (int dash = 0; dash < 200; dash++) {
        p->pilot = pilot_wanderer;
        run(MS(200 + rng_below(&p->rng, 400)));
        p->pilot = pilot_at_rest;
        vec3 rest = player_actor(p)->position;
        for (int still_ms = 0; still_ms < 250; still_ms++) {
            run(MS(1));
            if (vec3_distance(rest, player_actor(p)->position) > 0) still_ms = -1;
            rest = player_actor(p)->position;
        }
        float miss_m = vec3_distance(lockon_client_self(p->client)->position, rest);
        cr_assert_lt(miss_m, 0.01f, "dash %d ended %g m off", dash, miss_m);
    }
    cr_assert_gt(player_status(p)->corrections, 0, "the link never caused a wrong prediction");
}

static struct {
    int64_t at_us;
    float z, slowest, fastest; // in metres a second
} watched;

static void march(netsim *n, player *p) {
    (void)n;
    lockon_client_set_input(p->client, &(lockon_input){.move = {0, 0, 1}}, sizeof(lockon_input));
}

static void watch(netsim *n, player *p) {
    float z = lockon_client_actor(p->client, 1)->position.z;
    float speed = (z - watched.z) / (float)(n->now_us - watched.at_us) * 1e6f;
    if (watched.at_us) {
        watched.slowest = float_min(watched.slowest, speed);
        watched.fastest = float_max(watched.fastest, speed);
    }
    watched.z = z;
    watched.at_us = n->now_us;
}

Test(motion, another_actor_glides_over_a_poor_link) {
    start(PLAIN);
    player *viewer = enter(poor_link, NULL), *walker = enter(clean_link, march);
    run(SECONDS(2));
    watched.slowest = INFINITY;
    viewer->pilot = watch;
    run(SECONDS(10));
    float speed = player_actor(walker)->velocity.z;
    cr_assert_gt(speed, 1);
    cr_assert(watched.slowest > 0.75f * speed && watched.fastest < 1.25f * speed,
              "%g m/s was drawn as %g to %g", speed, watched.slowest, watched.fastest);
    cr_assert_leq(player_status(viewer)->view_delay_ms, 100);
    cr_assert_float_eq(player_status(viewer)->round_trip_ms, 165, 25, "%g",
                       player_status(viewer)->round_trip_ms);
}

// The hazard kills in 4.5 s, and 3 s later a new life faces along Z.
static const char deadly_floor[] = "map:\n"
                                   "  boxes: [{min: [-9, -1, -9], max: [9, 0, 9]},\n"
                                   "          {min: [-9, 0, -9], max: [9, 1, 9], kind: hazard}]\n"
                                   "  spawns: [{position: [0, 0, 0], yaw: 90}]\n";
static const lockon_input backwards = {.aim = {-1, 0, 0}};

Test(motion, a_new_life_shows_its_spawn_points_aim_until_the_game_aims_again) {
    start(deadly_floor);
    player *p = enter(clean_link, NULL);
    const lockon_id first_life = lockon_client_self(p->client)->id;
    lockon_client_set_input(p->client, &backwards, sizeof backwards);
    run(SECONDS(9));
    cr_assert_neq(lockon_client_self(p->client)->id, first_life);
    cr_expect_gt(lockon_client_self(p->client)->aim.z, 0.99f);
    lockon_client_set_input(p->client, &backwards, sizeof backwards);
    run(MS(50));
    cr_expect_lt(lockon_client_self(p->client)->aim.x, -0.99f);
}

// The old aim is still on its way to the server when the new life's is on its way back.
Test(motion, a_game_that_has_never_aimed_keeps_still_in_a_new_life) {
    start(deadly_floor);
    player *p = enter((faults){.round_trip_us = MS(150)}, NULL);
    lockon_client_set_input(p->client, &backwards, sizeof backwards);
    run(SECONDS(1));
    netsim_connect(net, p, NULL);
    run(SECONDS(1));
    cr_assert_lt(player_actor(p)->aim.x, -0.99f);
    run(SECONDS(7));
    for (int step = 0; step < 100; step++) {
        run(MS(10));
        cr_assert_gt(player_actor(p)->aim.z, 0.99f, "after %d steps", step);
    }
}
