// Barriers, pickups and zones, as a game meets them through its client.
#include <stdio.h>

#include "fixture.h"
#include "math/vec3.h"
#include "sim/objects.h"

TestSuite(objects, .fini = finish);

#define RUNWAY \
    "map:\n" \
    "  boxes: [{min: [-200, -1, -200], max: [200, 0, 200]}]\n" \
    "  spawns: [{position: [0, 0, 0]}]\n"

// The door appears where the shot ends. Its place and size are on no grid.
#define DOOR \
    "objects: {door: {kind: barrier, size: [0.213, 9, 300]}}\n" \
    "weapons: {w: {kind: projectile, speed: 400, maxRange: %g, onEnd: {spawn: door}}}\n" \
    "classes: {ranger: {loadout: [w]}}\n"

static const world *true_world(void) {
    return host_world(net->host, 1);
}

static void run_on(player *p, uint32_t pressed) {
    lockon_input input = {.move = {1, 0, 0}, .aim = {1, 0, 0}, .pressed = pressed};
    lockon_client_set_input(p->client, &input, sizeof input);
}

static void start_with_door(float ahead_m) {
    static char yaml[512];
    snprintf(yaml, sizeof yaml, RUNWAY DOOR, ahead_m);
    start(yaml);
}

Test(objects, a_door_that_closes_on_a_runner_costs_one_small_correction_and_holds) {
    for (int step = 0; step < 6; step++) {
        const float ahead_m = 0.3f + 0.3f * (float)step;
        start_with_door(ahead_m);
        player *p = enter((faults){.round_trip_us = MS(100)}, NULL);
        run_on(p, 0);
        run(SECONDS(2));
        run_on(p, LOCKON_BUTTON_ATTACK);
        float farthest_m = -INFINITY;
        for (int i = 0; i < 300; i++) {
            run(MS(10));
            farthest_m = float_max(farthest_m, lockon_client_self(p->client)->position.x);
            if (i > 20) run_on(p, i % 50 ? 0 : LOCKON_BUTTON_DODGE);
        }
        cr_assert_eq(world_object_count(true_world()), 1);
        const float face_m = object_box(world_object(true_world(), 0)).min.x;
        const vec3 drawn = lockon_client_self(p->client)->position;
        cr_assert(player_actor(p)->position.x < face_m && drawn.x < face_m);
        cr_assert_leq(player_status(p)->corrections, 1);
        cr_assert_lt(farthest_m - drawn.x, 1, "%g m back", farthest_m - drawn.x);
        cr_assert_lt(lockon_client_cast(p->client, drawn, (vec3){5, 0, 0}, 0.1f, MAP_WALL), 0.1f);
    }
}

// To the server, a client from before objects is one whose inputs take no notice of them.
Test(objects, a_client_that_foresees_nothing_is_stopped_all_the_same) {
    start_with_door(3);
    player *p = netsim_add(net, NULL);
    netsim_connect(net, p, &(client_plan){.no_prediction = true});
    run(SECONDS(2));
    run_on(p, LOCKON_BUTTON_ATTACK);
    run(SECONDS(3));
    cr_assert_float_eq(player_actor(p)->position.x + player_actor(p)->radius,
                       object_box(world_object(true_world(), 0)).min.x, 0.01);
}

#define CLUTTER \
    "objects:\n" \
    "  crate: {kind: barrier, size: [2.31, 1.13, 1.77], posts: [[3.3, 0.5, 0.1], [-4.4, 0.5, " \
    "2],\n" \
    "          [0.2, 0.5, 4.7], [-2, 0.5, -7.1], [5.1, 1.5, 1.2], [8, 0.5, -4]]}\n" \
    "  hill: {kind: zone, radius: 5, posts: [[0, 0, 0]]}\n"

Test(objects, running_and_jumping_among_barriers_needs_no_correction) {
    start(YARD CLUTTER);
    player *p = enter((faults){.round_trip_us = MS(100)}, NULL);
    run(SECONDS(2));
    bool climbed = false;
    for (int i = 0; i < 600; i++) {
        const lockon_object *crate = world_object(true_world(), (size_t)i / 20 % 6);
        vec3 way = vec3_horizontal(vec3_sub(crate->position, player_actor(p)->position));
        lockon_input input = {.move = vec3_unit_or(way, way),
                              .pressed = i % 13 ? 0 : LOCKON_BUTTON_JUMP};
        lockon_client_set_input(p->client, &input, sizeof input);
        run(MS(100));
        climbed |=
            !(player_actor(p)->flags & LOCKON_FLAG_AIRBORNE) && player_actor(p)->position.y > 1.5f;
    }
    cr_assert(climbed);
    cr_assert_eq(player_status(p)->corrections, 0);
}

Test(objects, a_fight_among_all_three_kinds_on_poor_links_stays_true) {
    start(YARD CLUTTER
          "  pane: {kind: barrier, size: [2, 3, 2], health: 20, lifetime: 3 s}\n"
          "  pack: {kind: pickup, radius: 6, health: 30, respawn: 2 s, posts: [[0, 1, 0]]}\n"
          "weapons: {hornet: {onEnd: {spawn: pane}}}\nrules: {maxObjects: 40}\n");
    for (int i = 0; i < 5; i++) enter(poor_link, pilot_fighter);
    uint32_t changes = 0;
    for (int i = 0; i < 2400; i++) {
        run(MS(10));
        size_t count;
        const lockon_event *events = world_events(true_world(), &count);
        for (size_t k = 0; k < count; k++)
            if (events[k].type == LOCKON_EVENT_OBJECT) changes |= 1u << events[k].change;
    }
    cr_assert_eq(changes, (2u << LOCKON_OBJECT_BROKEN) - 1, "%#x", changes);
    netsim_heal(net);
    run(0);
}
