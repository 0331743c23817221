#include "ground.h"
#include "math/random.h"
#include "math/trig.h"

#define FLOOR BOX(-20, -1, -20, 20, 0, 20)

static uint32_t count_links(const nav_path *path) {
    uint32_t links = 0;
    for (uint32_t i = 0; i < path->count; i++) links += path->waypoints[i].move != NAV_WALK;
    return links;
}

Test(paths, a_bare_floor_is_one_island_and_is_crossed_almost_straight) {
    ground g = ground_of_boxes(&(map_box)BOX(-200, -1, -200, 200, 0, 200), 1, runner);
    cr_assert_eq(g.mesh->island_count, 1);
    cr_assert_float_eq(g.mesh->grid.cell_m, 0.16, 1e-4, "it needs no coarser cells");
    const vec3 from = {-190, 0, -70}, to = {180, 0, 150};
    const nav_path path = ground_path(&g, from, to);
    cr_assert(path.reaches);
    cr_assert_lt(path.length_m, 1.02f * vec3_distance(from, to));
    nav_place end;
    cr_assert(nav_walk_straight(g.mesh, nav_locate(g.mesh, from, 1, 1), (vec3){0, 0, 33}, NULL));
    cr_assert(!nav_walk_straight(g.mesh, nav_locate(g.mesh, to, 1, 1), (vec3){220, 0, 150}, &end));
    cr_assert(end.position.x > 199 && end.position.x < 199.8f);
    ground_free(&g);
}

Test(paths, lead_out_of_a_u_of_walls) {
    const map_box boxes[] = {FLOOR, BOX(2, 0, -6, 3, 6, 6), BOX(-6, 0, -7, 3, 6, -6),
                             BOX(-6, 0, 6, 3, 6, 7)};
    ground g = ground_of_boxes(boxes, COUNT(boxes), runner);
    const nav_path path = ground_path(&g, (vec3){0}, (vec3){10, 0, 0});
    cr_assert(path.reaches && path.count <= 7 && path.length_m < 33, "%g m", path.length_m);
    cr_assert(ground_travel(&g, (vec3){0}, (vec3){10, 0, 0}));
    ground_free(&g);
}

Test(paths, pass_a_door_of_a_metre_wherever_it_is_but_none_narrower_than_the_body) {
    for (int i = 0; i < 16; i++) {
        const float z = 0.185f * (float)(i - i % 2), width = i % 2 ? 1 : 0.78f;
        const map_box boxes[] = {BOX(-5, -1, -6, 5, 0, 6), BOX(0, 0, -6, 0.3f, 9, z),
                                 BOX(0, 0, z + width, 0.3f, 9, 6)};
        ground g = ground_of_boxes(boxes, COUNT(boxes), plodder);
        const vec3 from = {-3, 0, -4}, to = {3, 0, -4};
        cr_expect_eq(ground_path(&g, from, to).reaches, i % 2, "%g m at %g", width, z);
        cr_expect_eq(ground_travel(&g, from, to), i % 2, "%g m at %g", width, z);
        ground_free(&g);
    }
}

Test(paths, climb_the_slopes_and_steps_that_movement_climbs) {
    for (int slope_deg = 45; slope_deg <= 55; slope_deg += 10) {
        const float run = 6 / trig_tan((float)slope_deg);
        const map_box boxes[] = {FLOOR, BOX(0, 0, -3, 6, 6, 3)};
        const map_triangle ramp[] = {
            {{0, 6, -2}, {0, 6, 2}, {-run, 0, 2}, LOCKON_SURFACE_WALL},
            {{0, 6, -2}, {-run, 0, -2}, {-run, 0, 2}, LOCKON_SURFACE_WALL}};
        ground g = ground_bake((map_parts){ramp, boxes, NULL, 2, 2, 0}, plodder);
        cr_expect_eq(ground_path(&g, (vec3){12, 0, 0}, (vec3){3, 6, 0}).reaches, slope_deg < 50);
        cr_expect_eq(ground_travel(&g, (vec3){12, 0, 0}, (vec3){3, 6, 0}), slope_deg < 50);
        ground_free(&g);
    }
    for (int i = 0; i < 2; i++) {
        const float step = i ? 0.5f : 0.35f;
        ground g = ground_of_boxes((map_box[]){FLOOR, BOX(0, 0, -3, 6, step, 3)}, 2, plodder);
        cr_expect_eq(ground_path(&g, (vec3){-5, 0, 0}, (vec3){3, step, 0}).reaches, !i);
        ground_free(&g);
    }
}

Test(paths, go_round_a_hazard_and_cross_one_only_if_asked) {
    map_box boxes[] = {FLOOR, {{-5, 0, -20}, {5, 0.1f, 15}, LOCKON_SURFACE_HAZARD}};
    const vec3 from = {-10, 0, 0}, to = {10, 0, 0};
    ground g = ground_of_boxes(boxes, 2, runner);
    cr_assert(ground_travel(&g, from, to));
    cr_assert(ground_path(&g, (vec3){0}, to).reaches, "there is a way out of it");
    cr_assert(!nav_walk_straight(g.mesh, nav_locate(g.mesh, from, 1, 1), to, NULL));
    ground_free(&g);

    boxes[1].max.z = 20;
    g = ground_of_boxes(boxes, 2, runner);
    nav_path path = ground_path(&g, from, to);
    cr_assert(!path.reaches && path.waypoints[path.count - 1].position.x < -5.4f);
    nav_query bold = {nav_locate(g.mesh, from, 1, 1), nav_locate(g.mesh, to, 1, 1),
                      .cross_hazards = true};
    nav_find_path(g.search, g.mesh, &bold, &path);
    cr_assert(path.reaches);
    ground_free(&g);
}

Test(links, a_ledge_is_dropped_from_by_all_and_jumped_on_to_by_those_who_can) {
    const float heights[] = {1, 2.2f, 3.6f, 6};
    for (size_t i = 0; i < 2 * COUNT(heights); i++) {
        const float h = heights[i / 2];
        const map_box boxes[] = {FLOOR, BOX(0, h - 0.2f, -3, 6, h, 3)};
        ground g = ground_of_boxes(boxes, 2, i % 2 ? runner : plodder);
        const vec3 below = {-8, 0, 1}, above = {3, h, 0};
        cr_expect(ground_travel(&g, above, below), "down %g m", h);
        cr_expect_eq(ground_path(&g, below, above).reaches, i % 2 && h < 4, "up %g m", h);
        cr_expect_eq(ground_travel(&g, below, above), i % 2 && h < 4, "up %g m", h);
        ground_free(&g);
    }
}

Test(links, a_gap_is_jumped_unless_it_is_too_wide) {
    for (int gap = 3; gap <= 12; gap += 9) {
        const map_box boxes[] = {BOX(-10, -1, -5, 0, 0, 5), BOX(gap, -1, -5, 25, 0, 5)};
        ground g = ground_of_boxes(boxes, 2, runner);
        const nav_path path = ground_path(&g, (vec3){-5, 0, 0}, (vec3){20, 0, 0});
        cr_expect_eq(count_links(&path), gap == 3);
        cr_expect_eq(ground_travel(&g, (vec3){-5, 0, 0}, (vec3){20, 0, 0}), gap == 3);
        ground_free(&g);
    }
}

Test(links, a_path_that_cannot_reach_its_goal_drops_into_no_pit) {
    const map_box boxes[] = {FLOOR, BOX(20, -9, -5, 30, -8, 5)};
    ground g = ground_of_boxes(boxes, 2, runner);
    cr_assert(ground_path(&g, (vec3){0}, (vec3){25, -8, 0}).reaches);
    const nav_path path = ground_path(&g, (vec3){0}, (vec3){60, -8, 0});
    cr_assert(!path.reaches && count_links(&path) == 0);
    ground_free(&g);
}

Test(paths, take_a_body_between_any_two_places_of_the_built_in_map) {
    map *m = map_create_builtin(NULL);
    ground g = ground_bake(*map_get_parts(m), runner);
    rng random = {7};
    for (int trips = 0; trips < 200;) {
        const nav_polygon *a = &g.mesh->polygons[rng_below(&random, g.mesh->polygon_count)];
        const nav_polygon *b = &g.mesh->polygons[rng_below(&random, g.mesh->polygon_count)];
        if (a->flags != (NAV_FROM_SPAWNS | NAV_TO_SPAWNS) || b->flags != a->flags ||
            a->box.max.y > a->box.min.y + 0.3f || b->box.max.y > b->box.min.y + 0.3f)
            continue;
        const vec3 from = nav_polygon_centre(a), to = nav_polygon_centre(b);
        cr_expect(ground_travel(&g, from, to), "[%g, %g, %g] to [%g, %g, %g]", from.x, from.y,
                  from.z, to.x, to.y, to.z);
        trips++;
    }
    ground_free(&g);
    map_destroy(m);
}

Test(paths, a_search_does_no_more_work_than_it_may_and_leaves_nothing_behind) {
    ground g = ground_of_boxes(&(map_box)BOX(-200, -1, -200, 200, 0, 200), 1, runner);
    const vec3 from = {-190, 0, -70}, to = {180, 0, 150};
    const nav_path before = ground_path(&g, from, to);
    nav_path path;
    nav_query brief = {nav_locate(g.mesh, from, 1, 1), nav_locate(g.mesh, to, 1, 1),
                       .most_work = 20};
    nav_find_path(g.search, g.mesh, &brief, &path);
    cr_assert(!path.reaches && path.work <= 20);
    cr_assert_lt(vec3_distance(path.waypoints[path.count - 1].position, to),
                 vec3_distance(from, to) - 30);
    path = ground_path(&g, from, to);
    cr_assert_eq(path.count, before.count);
    cr_assert_arr_eq(path.waypoints, before.waypoints, sizeof path.waypoints);
    ground_free(&g);
}
