// Barriers over a map: what queries see of them, and how a body fares when one appears.
#include "map/barriers.h"

#include "levels.h"

static map *walls;

static void finish(void) {
    map_destroy(walls);
    level_free();
}

TestSuite(barriers, .fini = finish);

static movement_rules open_level(void) {
    walls = map_create_overlay(level_finish(), 64);
    return (movement_rules){.map = walls, &usual_movement, usual_body, 60};
}

static void raise_one(vec3 min, vec3 max) {
    map_set_barriers(walls, &(map_barrier){{min, max}, 7}, 1);
}

static void walk(movement_state *s, const movement_rules *rules, vec3 move, int ticks) {
    while (ticks--) movement_step(s, rules, &(lockon_input){.move = move});
}

Test(barriers, answer_every_query_as_the_same_boxes_in_the_map_would) {
    rng r = {5};
    level_clutter(&r, (vec3){0}, 20, 40, false);
    open_level();
    map_barrier list[40];
    map_box boxes[40];
    for (uint32_t i = 0; i < 40; i++) {
        vec3 min = random_point(&r, (vec3){0}, 20);
        vec3 max = vec3_add(min, random_point(&r, (vec3){3, 3, 3}, 2.9f));
        list[i] = (map_barrier){{min, max}, i + 1};
        boxes[i] = (map_box){min, max, LOCKON_SURFACE_WALL};
    }
    for (uint32_t count = 40, named = 0;; count /= 3) {
        map_set_barriers(walls, list, count);
        map *fixed =
            map_extend(map_base(walls), &(map_parts){.boxes = boxes, .box_count = count}, NULL);
        for (int i = 0; i < 3000; i++) {
            vec3 from = random_point(&r, (vec3){0}, 20), to = random_point(&r, from, 12);
            cr_assert_eq(map_crossed(walls, from, to, MAP_ANY),
                         map_crossed(fixed, from, to, MAP_ANY));
            uint32_t part = MAP_NO_PART;
            cr_assert_eq(map_find_blocker(walls, from, to, MAP_SOLID, &part),
                         map_blocked(fixed, from, to, MAP_SOLID));
            cr_assert(part == MAP_NO_PART || map_part_blocks(walls, part, from, to, MAP_SOLID));
            capsule body = {from, 0.4f, 1.8f};
            cr_assert_eq(map_overlaps(walls, body, MAP_ANY), map_overlaps(fixed, body, MAP_ANY));
            bounds space = {vec3_min(from, to), vec3_max(from, to)};
            cr_assert_eq(map_is_clear(walls, space, MAP_WALL),
                         map_is_clear(fixed, space, MAP_WALL));
            map_hit got = {.fraction = 2}, wanted = got;
            float radius = i % 2 ? 0.3f : 0;
            map_sweep_sphere(walls, from, vec3_sub(to, from), radius, MAP_SOLID, &got);
            map_sweep_sphere(fixed, from, vec3_sub(to, from), radius, MAP_SOLID, &wanted);
            assert_near(got.fraction, wanted.fraction, 1e-3);
            if (!got.barrier_id) continue;
            vec3 contact = vec3_lerp(from, to, got.fraction);
            cr_assert_lt(
                vec3_distance(bounds_nearest(list[got.barrier_id - 1].box, contact), contact),
                radius + 0.01f);
            named++;
        }
        map_destroy(fixed);
        cr_assert_gt(named, 100);
        if (!count) break;
    }
    cr_assert(!map_barriers(walls) && map_hash(walls) == map_hash(map_base(walls)));
}

Test(barriers, one_that_closes_on_the_edge_of_a_body_does_not_let_it_through) {
    level_floor();
    movement_rules rules = open_level();
    for (int gap_cm = 1; gap_cm < 50; gap_cm++) {
        movement_state s = {0};
        map_set_barriers(walls, NULL, 0);
        movement_place(&s, &rules, (vec3){-0.01f * (float)gap_cm, 0.9f, 0});
        raise_one((vec3){0, 0, -50}, (vec3){0.05f, 4, 50});
        walk(&s, &rules, (vec3){1, 0, 0.1f}, 300);
        cr_assert_lt(s.position.x, 0, "from %d cm", gap_cm);
        walk(&s, &rules, (vec3){-1, 0, 0}, 30);
        cr_assert_lt(s.position.x, -2);
    }
}

Test(barriers, a_body_walks_out_of_one_in_any_direction_without_a_jump_and_cannot_come_back) {
    level_floor();
    movement_rules rules = open_level();
    for (int yaw_deg = 0; yaw_deg < 360; yaw_deg += 45) {
        movement_state s = {0};
        map_set_barriers(walls, NULL, 0);
        movement_place(&s, &rules, (vec3){0, 0.9f, 0});
        raise_one((vec3){-2, 0, -2}, (vec3){2, 3, 2});
        vec3 way = vec3_from_angles((float)yaw_deg, 0);
        for (int tick = 0; tick < 60; tick++) {
            vec3 before = s.position;
            walk(&s, &rules, way, 1);
            cr_assert_lt(vec3_distance(before, s.position), 0.11f);
        }
        cr_assert_gt(vec3_dot(s.position, way), 5);
        for (int tick = 0; tick < 90; tick++) {
            walk(&s, &rules, vec3_scale(way, -1), 1);
            cr_assert_not(map_overlaps(walls, (capsule){s.position, 0.39f, 1.78f}, MAP_SOLID));
        }
    }
}

Test(barriers, a_body_that_one_pins_to_a_wall_can_edge_away) {
    level_floor();
    level_box((vec3){-2, 0, -9}, (vec3){-0.41f, 4, 9}, LOCKON_SURFACE_WALL);
    movement_rules rules = open_level();
    movement_state s = {0};
    movement_place(&s, &rules, (vec3){0, 0.9f, 0});
    raise_one((vec3){0.1f, 0, -2}, (vec3){1, 3, 2});
    walk(&s, &rules, (vec3){0, 0, 1}, 60);
    cr_assert_gt(s.position.z, 4);
}
