// How enemies get to a player.
#include <stdio.h>

#include "bake/bake.h"
#include "cast.h"
#include "sim/walkers.h"

TestSuite(paths, .fini = range_close);

#define PVE \
    "match: {mode: pve}\n" \
    "classes: {hero: {health: 100000}, grunt: {loadout: [gruntClub]}}\n"
#define ON(boxes) "extends: bestiary\n" PVE "map: {boxes: [" boxes "]}\n"
#define GROUND "{min: [-30, -1, -30], max: [30, 0, 30]}"

Test(paths, enemies_take_the_ramp_to_a_balcony) {
    range_open("extends: bestiary\n" PVE
               "enemies: {grunt: {class: grunt, count: 3, posts: [[-4, 0, 2]]}}\n"
               "map: {boxes: [" GROUND ", {min: [4, 3.8, -4], max: [12, 4, 4]}],\n"
               "      triangles: [{a: [12, 4, -4], b: [12, 4, 4], c: [26, 0, 0]}]}");
    walker(RED, V(8, 4, 0));
    cr_assert(is_hit_within(ME, 15));
    run(180);
    for (size_t i = 0; i < 3; i++) cr_assert_gt(npc_actor(i)->position.y, 4.5);
}

Test(paths, an_enemy_gets_out_of_a_u_of_walls) {
    range_open(ON(GROUND ", {min: [0, 0, -9], max: [1, 5, 9]}, {min: [0, 0, 8], max: [13, 5, 9]},"
                         "{min: [0, 0, -9], max: [13, 5, -8]}") //
               "enemies: {it: {class: grunt, posts: [[7, 0, 0]]}}");
    walker(RED, V(-10, 0, 0));
    cr_assert(is_hit_within(ME, 15));
}

Test(paths, an_enemy_gets_round_a_row_of_solid_bodies) {
    range_open("extends: bestiary\nmatch: {mode: pve}\nmap: {boxes: [" GROUND "]}\n"
               "classes: {hero: {}, post: {extends: captain, movement: {speed: 0}}}\n"
               "enemies: {it: {class: captain, posts: [[12, 0, 0]]},\n"
               "          row: {class: post, noticeRange: 1, count: 3,\n"
               "                posts: [[6, 0, -1.1], [6, 0, 0], [6, 0, 1.1]]}}");
    walker(RED, V(-25, 0, 0));
    cr_assert(is_hit_within(ME, 30));
}

Test(paths, an_enemy_drops_from_a_roof_jumps_a_gap_and_climbs_a_crate) {
    range_open(ON("{min: [-20, -1, -3], max: [0, 0, 3]}, {min: [-20, 0, -3], max: [-14, 4, 3]},"
                  "{min: [1.5, -1, -3], max: [20, 0, 3]}, {min: [10, 0, -3], max: [20, 1, 3]}") //
               "enemies: {it: {class: grunt, posts: [[-18, 4, 0]]}}");
    walker(RED, V(18, 1, 0));
    cr_assert(is_hit_within(ME, 15));
}

Test(paths, an_enemy_that_cannot_jump_waits_at_the_gap) {
    range_open("extends: bestiary\nmatch: {mode: pve}\n"
               "classes: {hero: {}, grunt: {movement: {jump: {height: 0, superHeight: 0}}}}\n"
               "map: {boxes: [{min: [-20, -1, -3], max: [0, 0, 3]},\n"
               "              {min: [4, -1, -3], max: [20, 0, 3]}]}\n"
               "enemies: {it: {class: grunt, posts: [[-18, 0, 0]]}}");
    walker(RED, V(6, 0, 0));
    run(20 * 60);
    assert_equal(count_events(LOCKON_EVENT_DIED), 0);
    cr_assert_gt(npc_actor(0)->position.x, -3);
}

Test(paths, a_caster_below_a_player_that_it_cannot_reach_walks_out_to_a_line_of_fire) {
    range_open(ON(GROUND ", {min: [-3, 7, -3], max: [3, 7.3, 3]}") //
               "enemies: {it: {class: caster, keepDistance: 2, posts: [[0, 0, 0]]}}");
    walker(RED, V(0, 7.3f, 0));
    cr_assert(is_hit_within(ME, 30));
    cr_assert(is_hit_within(ME, 8), "it gave up the place that it had found");
}

Test(paths, an_enemy_without_a_mesh_still_feels_its_way_to_the_edge) {
    range_open(ON("{min: [-20, -1, -0.2], max: [0, 0, 0.2]}") //
               "enemies: {it: {class: grunt, strafe: 0, posts: [[-18, 0, 0]]}}");
    ball(RED, V(15, 1, 0));
    run(10 * 60);
    assert_near(npc_actor(0)->position, V(-1, 0.9f, 0), 1.5);
}

static void open_storeys(const char *yaml) {
    char level[4096] = "";
    FILE *file = fopen(LOCKON_SOURCE_DIR "/tests/fixtures/storeys.yaml", "r");
    cr_assert(file && fread(level, 1, sizeof level - 1, file) > 0);
    fclose(file);
    range_open("%s\n%s", yaml, level);
}

Test(paths, an_enemy_reaches_a_player_wherever_it_stands_on_three_floors) {
    open_storeys("extends: bestiary\n" PVE "enemies: {it: {class: grunt}}");
    nav_walker hero = class_walker(world_settings(range_world),
                                   settings_default_class(world_settings(range_world)));
    lockon_error error;
    navigation *n = bake_navigation(range_map(), &hero, 1, NULL, &error);
    cr_assert(n, "%s", error.message);
    walker(RED, V(20, 0, 0));
    float highest_m = 0;
    for (uint32_t i = 0; i < n->meshes->polygon_count; i += 2) {
        const nav_polygon *polygon = &n->meshes->polygons[i];
        if (!(polygon->flags & NAV_FROM_SPAWNS) || polygon->flags & NAV_HAZARD) continue;
        vec3 feet = nav_polygon_centre(polygon);
        place(ME, V(feet.x, feet.y + 1, feet.z));
        cr_assert(is_hit_within(ME, 40), "[%g, %g, %g] is safe", feet.x, feet.y, feet.z);
        highest_m = float_max(highest_m, feet.y);
    }
    cr_assert_gt(highest_m, 7.5);
    assert_equal(count_events(LOCKON_EVENT_DIED), 0);
    assert_equal(npc_actor(0)->health, npc_actor(0)->full_health);
    navigation_release(n);
}

// A death with no weapon is a fall or a hazard.
static void expect_a_good_fight(size_t fillers, int seconds) {
    set_flags(ball(RED, V(0, 50, 0)), LOCKON_FLAG_PHASED);
    run(seconds * 60);
    for (size_t i = count_events(LOCKON_EVENT_DIED); i-- > 0;)
        cr_assert_neq(nth_event(LOCKON_EVENT_DIED, i)->weapon, NO_WEAPON);
    for (size_t n = 0; n < fillers; n++) {
        size_t hits = 0;
        for (size_t i = count_events(LOCKON_EVENT_DAMAGE); i-- > 0;) {
            const lockon_event *e = nth_event(LOCKON_EVENT_DAMAGE, i);
            hits += e->player_id == nth_npc(n)->id && e->amount > 0;
        }
        cr_assert_gt(hits, 0, "%s hit nobody", nth_npc(n)->name);
    }
}

Test(paths, nobody_falls_from_a_floor_with_open_edges) {
    range_open("extends: classes\nmatch: {fill: 9, fillSkill: 1, respawn: 1 s}\n"
               "map: {boxes: [{min: [-10, -1, -10], max: [10, 0, 10]}]}");
    expect_a_good_fight(8, 60);
}

Test(paths, twelve_fillers_find_each_other_on_three_floors) {
    open_storeys("extends: classes\nmatch: {fill: 13, respawn: 1 s}");
    expect_a_good_fight(12, 60);
}
