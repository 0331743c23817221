// What scenarios cannot show of pickups, zones and barriers: bodies, brains, copies and crowds.
#include <stdlib.h>

#include "range.h"

TestSuite(objects, .fini = range_close);

#define GROUND "map: {boxes: [{min: [-40, -1, -40], max: [40, 0, 40]}]}\n"

static size_t count_changes(lockon_object_change change) {
    size_t count = 0;
    for (size_t i = 0; i < count_events(LOCKON_EVENT_OBJECT); i++)
        count += nth_event(LOCKON_EVENT_OBJECT, i)->change == change;
    return count;
}

Test(objects, one_who_stands_still_on_a_barrier_falls_when_it_goes) {
    range_open(GROUND
               "objects: {o: {kind: barrier, size: [4, 1, 4], lifetime: 1 s, posts: [[0, 5, 0]]}}");
    walker(RED, V(0, 5.5f, 0));
    run(55);
    cr_assert_gt(actor_of(ME)->position.y, 6);
    run(60);
    cr_assert_lt(actor_of(ME)->position.y, 1);
}

Test(objects, nobody_spawns_in_a_barrier) {
    range_open(GROUND "objects: {o: {kind: barrier, size: [3, 9, 3], posts: [[0.2, 4, 0]]}}");
    run(1);
    order((command){COMMAND_JOIN, ME, .join = {.name = "me"}});
    run(2);
    const lockon_actor *a = actor_of(ME);
    cr_assert_not(map_overlaps(world_map(range_world), (capsule){a->position, a->radius, a->height},
                               MAP_SOLID));
}

Test(objects, a_crowd_in_many_zones_is_told_of_in_full_over_a_few_ticks) {
    range_open("rules: {maxObjects: 8}\nobjects: {o: {kind: zone, radius: 99, posts: [[0, 0, 0], "
               "[0, 0, 1], [0, 0, 2], [0, 0, 3], [0, 0, 4], [0, 0, 5], [0, 0, 6], [0, 0, 7]]}}");
    for (int i = 0; i < RANGE_SEATS; i++) ball(RED, V((float)i, 0, 0));
    run(4);
    cr_assert_eq(count_changes(LOCKON_OBJECT_ENTERED), (size_t)8 * RANGE_SEATS);
    for (lockon_id id = 1; id <= RANGE_SEATS; id++) place(id, V(500, 0, 0));
    run(1);
    cr_assert_lt(count_changes(LOCKON_OBJECT_LEFT), (size_t)8 * RANGE_SEATS);
    run(3);
    cr_assert_eq(count_changes(LOCKON_OBJECT_LEFT), (size_t)8 * RANGE_SEATS);
}

Test(objects, a_pickup_that_is_away_keeps_its_place_in_a_full_pool) {
    range_open("rules: {maxObjects: 1}\nweapons: {w: {kind: ability, onUse: {spawn: o}}}\n"
               "objects: {o: {kind: pickup, respawn: 1 s, posts: [[0, 0, 0]]}}");
    ball(RED, V(0, 0, 0));
    run(5);
    cr_assert_eq(world_object_count(range_world), 0);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_POOL_FULL);
    run(60);
    cr_assert_eq(count_changes(LOCKON_OBJECT_TAKEN), 2);
}

Test(objects, a_copy_has_walls_of_its_own_and_plays_on_as_its_original_does) {
    const char *yaml =
        GROUND "objects:\n"
               "  a: {kind: barrier, size: [1, 9, 9], lifetime: 1 s, posts: [[2, 1, 0]]}\n"
               "  b: {kind: pickup, radius: 9, respawn: 0.7 s, posts: [[0, 1, 0]]}\n"
               "  c: {kind: zone, radius: 3, posts: [[0, 1, 0]]}";
    range_open("%s", yaml);
    walker(RED, V(0, 0, 0));
    order((command){COMMAND_INPUT, ME, .input.input.move = {1, 0, 0}});
    run(10);
    settings *s = range_settings(yaml);
    world_plan plan = {s, range_map(), .player_capacity = RANGE_SEATS, .projectile_capacity = 1024};
    world *copy = world_create(&plan, NULL);
    world_copy(copy, range_world);
    uint64_t hashes[120];
    for (int tick = 0; tick < 120; tick++) {
        step_checked(copy, NULL, 0);
        hashes[tick] = world_hash(copy);
    }
    for (int tick = 0; tick < 120; tick++) {
        run(1);
        cr_assert_eq(world_hash(range_world), hashes[tick]);
    }
    cr_assert(count_changes(LOCKON_OBJECT_LEFT) == 1 && count_changes(LOCKON_OBJECT_TAKEN) > 2);
    world_destroy(copy);
    free(s);
}
