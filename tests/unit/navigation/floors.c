// Which floor gets the spawn points.
#include "ground.h"

static void assert_spawns_at(ground g, float y, uint32_t at_least) {
    cr_expect_geq(g.mesh->spawn_count, at_least);
    for (const nav_spawn *s = g.mesh->spawns; s < g.mesh->spawns + g.mesh->spawn_count; s++) {
        cr_assert_float_eq(s->position.y, y, 0.01, "one is at a height of %g m", s->position.y);
        const capsule body = {vec3_add(s->position, (vec3){0, 0.9f, 0}), 0.4f, 1.8f};
        cr_assert_not(map_overlaps(g.map, body, MAP_SOLID | MAP_HAZARD));
        for (const nav_spawn *other = g.mesh->spawns; other < s; other++)
            cr_assert_geq(vec3_distance(s->position, other->position), 2);
    }
    ground_free(&g);
}

static ground of_blocks(const bounds *blocks, size_t count) {
    map_triangle triangles[48];
    for (size_t i = 0; i < count; i++)
        block_triangles(blocks[i].min, blocks[i].max, triangles + 12 * i);
    return ground_bake((map_parts){.triangles = triangles, .triangle_count = 12 * count}, plodder);
}

Test(floors, the_largest_is_chosen_and_its_ends_come_first_and_last) {
    const map_box boxes[] = {BOX(10, 4, 10, 70, 5, 25),
                             BOX(-20, -1, -20, -10, 0, -10),
                             {{30, 5, 10}, {40, 6, 20}, LOCKON_SURFACE_HAZARD}};
    ground g = ground_of_boxes(boxes, 3, plodder);
    const nav_spawn *last = &g.mesh->spawns[g.mesh->spawn_count - 1];
    cr_assert_gt(fabsf(g.mesh->spawns[0].position.x - last->position.x), 50);
    assert_spawns_at(g, 5, MAX_NAV_SPAWNS);
}

Test(floors, a_roof_is_passed_over_though_it_is_larger) {
    const map_box boxes[] = {BOX(-10, -1, -10, 10, 0, 10), BOX(-13, 4, -13, 13, 4.5f, 13)};
    assert_spawns_at(ground_of_boxes(boxes, 2, plodder), 0, 24);
    const bounds blocks[] = {{boxes[0].min, boxes[0].max}, {boxes[1].min, boxes[1].max}};
    assert_spawns_at(of_blocks(blocks, 2), 0, 24);
}

Test(floors, a_level_that_is_one_hollow_block_is_played_inside) {
    assert_spawns_at(of_blocks(&(bounds){{-10, 0, -10}, {10, 5, 10}}, 1), 0, 24);
}

Test(floors, a_thick_slab_is_played_on_top) {
    const bounds blocks[] = {{{-10, -4, -10}, {10, 0, 10}}, {{0, 0, 0}, {1, 3, 1}}};
    assert_spawns_at(of_blocks(blocks, 2), 0, 24);
}

Test(floors, a_body_that_fits_only_on_the_roof_has_none) {
    const map_box boxes[] = {BOX(-10, -1, -10, 10, 0, 10), BOX(-10, 1.6f, -10, 10, 2, 10)};
    ground g = ground_of_boxes(boxes, 2, plodder);
    cr_assert(g.mesh->polygon_count > 0 && g.mesh->spawn_count == 0);
    ground_free(&g);
}

Test(floors, the_map_s_own_spawn_points_decide) {
    const map_box boxes[] = {BOX(10, 4, 10, 70, 5, 25), BOX(-20, -1, -20, -10, 0, -10)};
    const map_spawn spawn = {.position = {-15, 1, -15}};
    assert_spawns_at(ground_bake((map_parts){NULL, boxes, &spawn, 0, 2, 1}, plodder), 0, 8);
}

Test(floors, a_tower_of_too_many_is_baked_more_coarsely) {
    static map_box boxes[1000];
    for (size_t i = 0; i < COUNT(boxes); i++)
        boxes[i] = (map_box)BOX(-50, 2 * (float)i, -50, 50, 2 * (float)i + 0.1f, 50);
    ground g = ground_of_boxes(boxes, COUNT(boxes), plodder);
    cr_assert_gt(g.mesh->grid.cell_m, 2);
    ground_free(&g);
}

Test(floors, the_lowest_60_of_a_tower_have_paths) {
    static map_box boxes[70];
    for (size_t i = 0; i < COUNT(boxes); i++)
        boxes[i] = (map_box)BOX(-3, 3 * (float)i - 0.2f, -3, 3, 3 * (float)i, 3);
    ground g = ground_of_boxes(boxes, COUNT(boxes), plodder);
    cr_assert_eq(g.mesh->island_count, 60);
    for (int floor = 0; floor < 60; floor += 59) {
        const float y = 3 * (float)floor;
        cr_assert(ground_travel(&g, (vec3){-2, y, -2}, (vec3){2, y, 2}), "floor %d", floor);
    }
    ground_free(&g);
}

Test(floors, the_largest_map_and_an_empty_one_both_bake) {
    ground g = ground_of_boxes(&(map_box)BOX(-2000, -2000, -2000, 2000, 2000, 2000), 1, runner);
    cr_assert_eq(g.mesh->island_count, 1);
    assert_spawns_at(g, 2000, MAX_NAV_SPAWNS);
    g = ground_of_boxes(NULL, 0, runner);
    cr_assert_eq(ground_path(&g, (vec3){0}, (vec3){1, 0, 0}).count, 0);
    ground_free(&g);
}
