#include "levels.h"

enum { CAPACITY = 4096 };

static map_triangle triangles[CAPACITY];
static map_box boxes[CAPACITY];
static map_parts parts = {.triangles = triangles, .boxes = boxes};
static map *finished;

const body_settings usual_body = {.radius = 0.4f, .height = 1.8f, .eye = 0.7f};

const movement_settings usual_movement = {
    .speed = 6,
    .acceleration = 60,
    .air_acceleration = 15,
    .gravity = 22,
    .max_fall_speed = 55,
    .step_height = 0.35f,
    .max_slope_deg = 50,
    .block_speed_factor = 0.4f,
    .attack_speed_factor = 0.5f,
    .jump_height = 1.3f,
    .super_jump_height = 3,
    .jump_squat_ticks = 3,
    .air_jumps = 1,
    .dodge_speed = 10,
    .dodge_ticks = 20,
    .dodge_invulnerable_ticks = 12,
    .dodge_cooldown_ticks = 10,
    .boost_speed = 15,
    .boost_cost = 50,
    .flight_speed = 8,
    .flight_cost = 25,
    .energy = 100,
    .energy_recharge = 50,
};

void level_box(vec3 min, vec3 max, lockon_surface kind) {
    cr_assert_lt(parts.box_count, CAPACITY);
    boxes[parts.box_count++] = (map_box){min, max, kind};
}

void level_triangle(vec3 a, vec3 b, vec3 c, lockon_surface kind) {
    cr_assert_lt(parts.triangle_count, CAPACITY);
    triangles[parts.triangle_count++] = (map_triangle){a, b, c, kind};
}

void level_quad(vec3 a, vec3 b, vec3 c, vec3 d, lockon_surface kind) {
    level_triangle(a, b, c, kind);
    level_triangle(a, c, d, kind);
}

void level_mesh_box(vec3 min, vec3 max, lockon_surface kind) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec3 p[8];
    for (int i = 0; i < 8; i++)
        p[i] = (vec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
    for (int i = 0; i < 6; i++)
        level_quad(p[faces[i][0]], p[faces[i][1]], p[faces[i][2]], p[faces[i][3]], kind);
}

void level_floor(void) {
    level_box((vec3){-100, -1, -100}, (vec3){100, 0, 100}, LOCKON_SURFACE_WALL);
}

vec3 random_point(rng *r, vec3 centre, float reach) {
    centre.x += rng_between(r, -reach, reach);
    centre.y += rng_between(r, -reach, reach);
    centre.z += rng_between(r, -reach, reach);
    return centre;
}

void level_clutter(rng *r, vec3 centre, float reach, int count, bool solid_only) {
    for (int i = 0; i < count; i++) {
        lockon_surface kind = (lockon_surface)rng_below(r, solid_only ? 2 : 4);
        vec3 a = random_point(r, centre, reach);
        vec3 b = random_point(r, a, 3), c = random_point(r, a, 3);
        if (i % 3 == 0 || kind > LOCKON_SURFACE_COVER)
            level_box(vec3_min(a, b), vec3_max(a, b), kind);
        else
            level_triangle(a, b, c, kind);
    }
}

const map *level_finish(void) {
    level_free();
    lockon_error error;
    finished = map_create(&parts, &error);
    cr_assert_not_null(finished, "%s", error.message);
    parts.triangle_count = parts.box_count = 0;
    return finished;
}

void level_free(void) {
    map_destroy(finished);
    finished = NULL;
}
