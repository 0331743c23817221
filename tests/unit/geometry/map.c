#include <stdlib.h>

#include "levels.h"

TestSuite(map, .fini = level_free);

static const vec3 origin = {0, 0, 0};

Test(map, each_kind_is_seen_only_by_queries_that_ask_for_it) {
    for (int kind = 0; kind < 4; kind++)
        level_box((vec3){8 - 2.f * kind, -1, -1}, (vec3){9 - 2.f * kind, 1, 1}, kind);
    const map *m = level_finish();
    cr_assert_eq(map_crossed(m, origin, (vec3){20, 0, 0}, MAP_ANY), MAP_ANY);
    cr_assert_eq(map_crossed(m, origin, (vec3){5.5f, 0, 0}, MAP_ANY), MAP_SMOKE | MAP_HAZARD);
    cr_assert_not(map_blocked(m, origin, (vec3){7.5f, 0, 0}, MAP_WALL));
    map_hit hit;
    cr_assert(map_sweep_sphere(m, origin, (vec3){20, 0, 0}, 0, MAP_SOLID, &hit));
    cr_assert(hit.kind == LOCKON_SURFACE_COVER && hit.normal.x == -1);
    assert_near(hit.fraction, 0.3, 1e-6);
}

Test(map, one_can_be_inside_smoke_whether_box_or_mesh) {
    level_box((vec3){-2, -2, -2}, (vec3){2, 2, 2}, LOCKON_SURFACE_SMOKE);
    level_mesh_box((vec3){8, -2, -2}, (vec3){12, 2, 2}, LOCKON_SURFACE_SMOKE);
    level_mesh_box((vec3){9, -3, -1}, (vec3){11, 3, 1}, LOCKON_SURFACE_SMOKE);
    const map *m = level_finish();
    for (float x = 0; x <= 10; x += 10) {
        cr_assert(map_blocked(m, (vec3){x, 0, 0}, (vec3){x + 0.5f, 0, 0}, MAP_SMOKE));
        cr_assert_eq(map_overlaps(m, (capsule){{x, 0, 0}, 0.4f, 1.8f}, MAP_ANY), MAP_SMOKE);
        cr_assert_eq(map_overlaps(m, (capsule){{x, -5, 0}, 0.4f, 1.8f}, MAP_ANY), 0);
    }
}

Test(map, an_open_sheet_of_hazard_hurts_only_what_touches_it) {
    level_triangle((vec3){-9, 0, -9}, (vec3){0, 0, 9}, (vec3){9, 0, -9}, LOCKON_SURFACE_HAZARD);
    const map *m = level_finish();
    cr_assert(map_overlaps(m, (capsule){{0, 0.5f, 0}, 0.4f, 1.8f}, MAP_HAZARD));
    cr_assert_not(map_overlaps(m, (capsule){{0, -5, 0}, 0.4f, 1.8f}, MAP_HAZARD));
}

Test(map, a_point_on_a_wall_can_be_seen_and_shot) {
    level_box((vec3){5, -1, -1}, (vec3){6, 1, 1}, LOCKON_SURFACE_WALL);
    const map *m = level_finish();
    const vec3 face = {5, 0, 0};
    map_hit hit;
    cr_assert_not(map_blocked(m, origin, face, MAP_ANY));
    cr_assert_not(map_blocked(m, face, origin, MAP_ANY));
    cr_assert(map_sweep_sphere(m, origin, face, 0, MAP_ANY, &hit) && hit.fraction == 1);
    cr_assert(map_sweep_sphere(m, face, face, 0, MAP_ANY, &hit) && hit.fraction == 0);
}

Test(map, no_ray_slips_through_the_edges_of_a_closed_mesh) {
    rng r = {4};
    for (int round = 0; round < 50; round++) {
        vec3 centre = random_point(&r, origin, round % 2 ? 1900 : 10);
        vec3 min = vec3_sub(centre, (vec3){3, 4, 5}), max = vec3_add(centre, (vec3){5, 4, 3});
        level_mesh_box(min, max, LOCKON_SURFACE_WALL);
        const map *m = level_finish();
        for (int i = 0; i < 2000; i++) {
            const map_triangle *t = &map_get_parts(m)->triangles[rng_below(&r, 12)];
            vec3 edge = vec3_lerp(t->a, i % 2 ? t->b : t->c, i % 7 ? rng_unit(&r) : 0);
            vec3 from = random_point(&r, centre, 2);
            if (!map_blocked(m, from, vec3_lerp(from, edge, 2), MAP_WALL))
                cr_assert_fail("round %d, ray %d", round, i);
        }
    }
}

// The earliest contact over maps of one part each, which need no tree.
static float first_contact_of_each(map *const *singles, size_t count, capsule body, vec3 motion) {
    float first = 2;
    map_hit hit;
    for (size_t i = 0; i < count; i++)
        if (map_sweep_sphere(singles[i], body.centre, motion, body.radius, MAP_SOLID, &hit))
            first = float_min(first, hit.fraction);
    return first;
}

Test(map, the_tree_finds_what_trying_every_part_finds) {
    enum { PARTS = 300 };
    rng r = {5};
    level_clutter(&r, origin, 20, PARTS, false);
    const map *m = level_finish();
    const map_parts *p = map_get_parts(m);
    map *singles[PARTS];
    for (size_t i = 0; i < p->box_count; i++)
        singles[i] = map_create(&(map_parts){.boxes = &p->boxes[i], .box_count = 1}, NULL);
    for (size_t i = 0; i < p->triangle_count; i++)
        singles[p->box_count + i] =
            map_create(&(map_parts){.triangles = &p->triangles[i], .triangle_count = 1}, NULL);
    for (int i = 0; i < 2000; i++) {
        capsule body = {random_point(&r, origin, 20), i % 2 ? 0 : rng_unit(&r), 0};
        vec3 motion = random_point(&r, origin, 30);
        if (i % 3 == 0) motion.y = 0;
        map_hit hit = {.fraction = 2};
        map_sweep_sphere(m, body.centre, motion, body.radius, MAP_SOLID, &hit);
        assert_near(hit.fraction, first_contact_of_each(singles, PARTS, body, motion), 1e-4);
    }
    for (size_t i = 0; i < PARTS; i++) map_destroy(singles[i]);
}

// By sampling, so that it shares nothing with the code under test.
static float distance_to_triangle(const map_triangle *t, capsule body) {
    enum { STEPS = 100 };
    float least = INFINITY;
    for (int i = 0; i <= STEPS; i++) {
        for (int j = 0; i + j <= STEPS; j++) {
            vec3 p = vec3_add_scaled(vec3_lerp(t->a, t->b, (float)i / STEPS), vec3_sub(t->c, t->a),
                                     (float)j / STEPS);
            least = float_min(least, capsule_distance(body, p));
        }
    }
    return least;
}

Test(map, a_swept_capsule_stops_in_touch_with_a_triangle_and_not_in_it) {
    rng r = {6};
    int hits = 0;
    for (int i = 0; i < 600; i++) {
        vec3 a = random_point(&r, origin, 1), b = random_point(&r, origin, 1);
        level_triangle(a, b, random_point(&r, origin, 1), LOCKON_SURFACE_WALL);
        const map *m = level_finish();
        capsule body = {vec3_scale(rng_direction(&r), 3), 0.4f, 1.8f};
        vec3 motion = vec3_sub(random_point(&r, origin, 1), body.centre);
        map_hit hit = {.fraction = 1};
        bool touched = map_sweep_capsule(m, body, motion, MAP_SOLID, &hit);
        body.centre = vec3_add_scaled(body.centre, motion, hit.fraction);
        float distance = distance_to_triangle(map_get_parts(m)->triangles, body);
        cr_assert_geq(distance, -0.001f, "case %d", i);
        if (touched) cr_assert_leq(distance, 0.005f, "case %d", i);
        hits += touched;
    }
    cr_assert_gt(hits, 200);
}

Test(map, parts_in_one_place_or_ever_smaller_still_make_a_shallow_tree) {
    for (int i = 0; i < 4000; i++) {
        float size = i % 2 ? 1 : 1000 * powf(0.99f, (float)i);
        level_box((vec3){size, 0, 0}, (vec3){size * 1.001f, size, size}, LOCKON_SURFACE_SMOKE);
    }
    const map *m = level_finish();
    cr_assert_eq(map_overlaps(m, (capsule){origin, 1500, 0}, MAP_ANY), MAP_SMOKE);
    cr_assert(map_blocked(m, (vec3){2000, 0, 0}, origin, MAP_SMOKE));
}

Test(map, empty_space_blocks_nothing) {
    const map *m = level_finish();
    map_hit hit;
    cr_assert_not(map_blocked(m, origin, (vec3){1, 2, 3}, MAP_ANY));
    cr_assert_not(map_sweep_sphere(m, origin, origin, 1, MAP_ANY, &hit));
}

static void assert_refused(map_parts parts, const char *cause) {
    lockon_error error;
    cr_assert_null(map_create(&parts, &error));
    cr_assert(strstr(error.message, cause), "%s", error.message);
}

Test(map, bad_parts_are_refused_with_the_cause) {
    assert_refused((map_parts){&(map_triangle){.b.y = NAN}, .triangle_count = 1}, "NaN");
    assert_refused((map_parts){&(map_triangle){.c.x = -2001}, .triangle_count = 1}, "2000 m");
    assert_refused((map_parts){.triangle_count = 500001}, "limit is 500000");
    assert_refused((map_parts){.boxes = &(map_box){.min.z = 1}, .box_count = 1}, "greater");
    assert_refused((map_parts){.boxes = &(map_box){.kind = 9}, .box_count = 1}, "kind 9");
    assert_refused((map_parts){.spawns = &(map_spawn){.team = 65}, .spawn_count = 1}, "team 65");
}

Test(map, the_format_round_trips_and_notices_every_cut_and_flipped_byte) {
    map *builtin = map_create_builtin(NULL);
    size_t size;
    uint8_t *bytes = map_encode(builtin, &size);
    lockon_error error;
    map *copy = map_decode(bytes, size, &error);
    cr_assert_eq(map_hash(copy), map_hash(builtin));
    for (size_t i = 1; i < size; i++) {
        cr_assert(!map_decode(bytes, i, &error) && strstr(error.message, "truncated"));
        bytes[i] ^= 0x10;
        cr_assert_null(map_decode(bytes, size, &error));
        bytes[i] ^= 0x10;
    }
    bytes[8] = 2;
    cr_assert(!map_decode(bytes, size, &error) && strstr(error.message, "version 2"));
    free(bytes);
    map_destroy(copy);
    map_destroy(builtin);
}

Test(map, every_builtin_spawn_is_on_safe_ground) {
    map *m = map_create_builtin(NULL);
    const map_parts *p = map_get_parts(m);
    cr_assert_eq(map_kinds(m), MAP_ANY);
    cr_assert_geq(p->spawn_count, 64);
    for (size_t i = 0; i < p->spawn_count; i++) {
        capsule body = {vec3_add(p->spawns[i].position, (vec3){0, 1.5f, 0}), 1, 3};
        cr_assert_eq(map_overlaps(m, body, MAP_ANY), 0);
        cr_assert(
            map_blocked(m, body.centre, vec3_add(body.centre, (vec3){0, -1.6f, 0}), MAP_WALL));
    }
    map_destroy(m);
}
