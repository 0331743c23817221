// Paths among barriers, which the mesh was baked without.
#include "map/barriers.h"

#include "ground.h"
#include "math/random.h"

#define FLOOR BOX(-20, -1, -20, 20, 0, 20)
#define BARRIER(x0, y0, z0, x1, y1, z1) \
    { {{x0, y0, z0}, {x1, y1, z1}}, 1 }

static ground g;
static map *base;

static void open_ground(const map_box *boxes, size_t count) {
    g = ground_of_boxes(boxes, count, plodder);
    base = g.map;
    g.map = map_create_overlay(base, 32);
}

static void finish(void) {
    ground_free(&g);
    map_destroy(base);
}

TestSuite(barriers, .fini = finish);

Test(barriers, a_path_takes_the_door_that_is_open_and_waits_at_one_if_all_are_shut) {
    const map_box boxes[] = {FLOOR, BOX(0, 0, -20, 1, 5, -1), BOX(0, 0, 1, 1, 5, 14),
                             BOX(0, 0, 16, 1, 5, 20)};
    const map_barrier doors[] = {BARRIER(0.4f, 0, -1, 0.6f, 5, 1),
                                 BARRIER(0.4f, 0, 14, 0.6f, 5, 16)};
    open_ground(boxes, COUNT(boxes));
    const vec3 from = {-8, 0, 0}, touching = {-0.005f, 0, 0}, to = {8, 0, 0};
    cr_assert_lt(ground_path(&g, from, to).length_m, 17);
    map_set_barriers(g.map, doors, 1);
    cr_assert_gt(ground_path(&g, from, to).length_m, 30);
    cr_assert(ground_travel(&g, from, to) && ground_travel(&g, touching, to) &&
              ground_travel(&g, to, touching));
    map_set_barriers(g.map, doors, 2);
    const nav_path path = ground_path(&g, from, to);
    cr_assert(!path.reaches && !ground_path(&g, touching, to).reaches);
    cr_assert_lt(vec3_distance(path.waypoints[path.count - 1].position, touching), 0.5f);
}

Test(barriers, a_path_ignores_one_that_it_can_step_over_or_walk_under) {
    open_ground(&(map_box)FLOOR, 1);
    const map_barrier bars[] = {BARRIER(0, 0, -20, 1, 0.3f, 20), BARRIER(3, 2.1f, -20, 4, 3, 20),
                                BARRIER(5, 1, -20, 6, 1.2f, 20)};
    map_set_barriers(g.map, bars, 2);
    cr_assert(ground_travel(&g, (vec3){-8, 0, 0}, (vec3){8, 0, 0}));
    map_set_barriers(g.map, bars, 3);
    cr_assert_not(ground_path(&g, (vec3){-8, 0, 0}, (vec3){8, 0, 0}).reaches);
}

Test(barriers, a_path_leads_out_of_a_u_of_them_and_out_of_one_that_it_starts_in) {
    open_ground(&(map_box)FLOOR, 1);
    const map_barrier u[] = {BARRIER(2, 0, -3, 3, 3, 3), BARRIER(-3, 0, -4, 3, 3, -3),
                             BARRIER(-3, 0, 3, 3, 3, 4)};
    map_set_barriers(g.map, u, COUNT(u));
    const nav_path path = ground_path(&g, (vec3){0}, (vec3){8, 0, 0});
    cr_assert(path.reaches && path.length_m < 23, "%g m", path.length_m);
    cr_assert(ground_travel(&g, (vec3){0}, (vec3){8, 0, 0}));
    cr_assert(ground_travel(&g, (vec3){2.3f, 0, 0}, (vec3){8, 0, 0}));
}

// The same boxes, baked into a map and a little larger, say where there must be a way.
Test(barriers, a_body_gets_through_a_random_maze_wherever_a_bake_finds_a_way) {
    open_ground(&(map_box)FLOOR, 1);
    rng random = {11};
    int trips = 0;
    for (int maze = 0; maze < 6; maze++) {
        map_barrier list[24];
        map_box boxes[25] = {FLOOR};
        for (int i = 0; i < 24; i++) {
            vec3 min = {.x = rng_between(&random, -16, 10)}, margin = {0.2f, 0, 0.2f};
            min.z = rng_between(&random, -22, 16);
            float length_m = rng_between(&random, 2, 9);
            vec3 max = vec3_add(min, i % 2 ? (vec3){length_m, 3, 0.3f} : (vec3){0.3f, 3, length_m});
            list[i] = (map_barrier){{min, max}, 1};
            boxes[i + 1] = (map_box){vec3_sub(min, margin), vec3_add(max, margin), 0};
        }
        map_set_barriers(g.map, list, 24);
        ground baked = ground_of_boxes(boxes, 25, plodder);
        for (int z = -15; z <= 15; z += 6) {
            const vec3 from = {-18, 0, (float)z}, to = {19.4f, 0, (float)-z};
            if (!ground_path(&baked, from, to).reaches) continue;
            cr_expect(ground_travel(&g, from, to), "maze %d from z = %d", maze, z);
            trips++;
        }
        ground_free(&baked);
    }
    cr_assert_gt(trips, 24);
}
