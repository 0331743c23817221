// What enemies and fillers make of pickups and barriers.
#include "cast.h"

TestSuite(objects, .fini = range_close);

// A wall along x = 0 with a door at z = 0 and another at z = 15.
#define TWO_DOORS \
    "extends: [classes, bestiary]\n" \
    "map:\n" \
    "  boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}, {min: [0, 0, -20], max: [1, 9, -1]},\n" \
    "          {min: [0, 0, 1], max: [1, 9, 14]}, {min: [0, 0, 16], max: [1, 9, 20]}]\n" \
    "  spawns: [{position: [-10, 0, 0]}]\n"
#define DOORS(posts) "door: {kind: barrier, size: [0.4, 9, 2], posts: [" posts "]}"
#define NEAR_DOOR "[0.5, 4.5, 0]"
#define FAR_DOOR "[0.5, 4.5, 15]"

static void watch(void) {
    set_flags(ball(RED, V(0, 30, 0)), LOCKON_FLAG_PHASED);
    run(2);
}

static void wound_the_first(void) {
    set_health(nth_npc(0)->id, 10);
    run(1);
}

static bool heals_within(int seconds) {
    for (int tick = 0; tick < seconds * 60 && npc_actor(0)->health <= 10; tick++) run(1);
    return npc_actor(0)->health > 10;
}

Test(objects, a_hurt_filler_goes_round_a_shut_door_for_a_health_pack) {
    range_open(TWO_DOORS "match: {fill: 2}\nobjects: {" DOORS(
        NEAR_DOOR) ", pack: {kind: pickup, health: 50, posts: [[12, 0.9, -9]]}}");
    watch();
    wound_the_first();
    cr_assert(heals_within(12));
}

Test(objects, a_filler_gives_up_a_pack_that_it_cannot_get_to_for_one_that_it_can) {
    range_open(TWO_DOORS "match: {fill: 2}\nobjects: {" DOORS(
        NEAR_DOOR ", " FAR_DOOR) ", pack: {kind: pickup, health: 50, posts: [[2, 0.9, 0], "
                                 "[-18, 0.9, -18]]}}");
    watch();
    wound_the_first();
    cr_assert(heals_within(16));
    cr_assert_lt(npc_actor(0)->position.z, -16);
}

Test(objects, an_idle_enemy_goes_only_for_a_pickup_that_it_can_use) {
    range_open(TWO_DOORS "enemies: {grunt: {class: grunt}}\n"
                         "objects: {pack: {kind: pickup, health: 5, posts: [[-10, 0.9, 8]]}}");
    watch();
    run(180);
    cr_assert_lt(npc_actor(0)->position.z, 1);
    wound_the_first();
    cr_assert(heals_within(4));
}

Test(objects, an_enemy_takes_the_other_door_when_one_shuts_in_its_face) {
    range_open(TWO_DOORS "enemies: {grunt: {class: grunt}}\nobjects: {" DOORS("") "}");
    lockon_id prey = ball(RED, V(10, 0.9f, 0));
    for (run(2); npc_actor(0)->position.x < -2;) run(1);
    order((command){COMMAND_SPAWN_OBJECT,
                    .spawn = {.id = 99, .placed = true, .position = {0.5f, 4.5f, 0}}});
    float farthest_z = 0, health = actor_of(prey)->health;
    for (int tick = 0; tick < 20 * 60 && actor_of(prey)->health == health; tick++) {
        run(1);
        farthest_z = float_max(farthest_z, npc_actor(0)->position.z);
    }
    cr_assert(actor_of(prey)->health < health && farthest_z > 14,
              "it got to z = %g, and is at x = %g", farthest_z, npc_actor(0)->position.x);
}
