// The cost of rays, sweeps and movement, on the built-in arena and on 100,000 triangles.
#include <stdio.h>
#include <stdlib.h>

#include "math/random.h"
#include "math/trig.h"
#include "movement/movement.h"
#include "os/clock.h"

enum { QUERIES = 400000, ACTORS = 256, TICKS = 1500, HILL_CELLS = 224 };

static vec3 hill_point(int i, int j) {
    float x = ((float)i / HILL_CELLS - 0.5f) * 200, z = ((float)j / HILL_CELLS - 0.5f) * 200;
    return (vec3){x, trig_sin(x * 17) * trig_cos(z * 13) + 0.2f * trig_sin(x * z) - 1.2f, z};
}

static map *create_hills(void) {
    static map_triangle triangles[2 * HILL_CELLS * HILL_CELLS];
    map_parts p = {.triangles = triangles};
    for (int i = 0; i < HILL_CELLS; i++) {
        for (int j = 0; j < HILL_CELLS; j++) {
            vec3 near = hill_point(i, j), far = hill_point(i + 1, j + 1);
            triangles[p.triangle_count++] = (map_triangle){near, hill_point(i, j + 1), far, 0};
            triangles[p.triangle_count++] = (map_triangle){near, far, hill_point(i + 1, j), 0};
        }
    }
    return map_create(&p, NULL);
}

static vec3 eye_point(rng *r) {
    vec3 p = {.y = rng_between(r, 0.9f, 1.6f)};
    p.x = rng_between(r, -30, 30);
    p.z = rng_between(r, -30, 30);
    return p;
}

static void report(const char *what, int64_t start_us, int count) {
    printf("  %-28s %7.0f ns\n", what, 1000.0 * (double)(clock_thread_cpu_us() - start_us) / count);
}

static void measure_queries(const map *m) {
    rng r = {1};
    map_hit hit;
    int64_t start_us = clock_thread_cpu_us();
    for (int i = 0; i < QUERIES; i++) {
        vec3 from = eye_point(&r), to = eye_point(&r);
        to.y -= 1.5f * (float)(map_get_parts(m)->box_count == 0); // down into the valleys
        map_blocked(m, from, to, MAP_SOLID | MAP_SMOKE);
    }
    report("sight ray", start_us, QUERIES);
    start_us = clock_thread_cpu_us();
    for (int i = 0; i < QUERIES; i++)
        map_sweep_sphere(m, eye_point(&r), (vec3){0.4f, -0.1f, 0.2f}, 0.15f, MAP_SOLID, &hit);
    report("projectile step", start_us, QUERIES);
}

static void measure_movement(const map *m) {
    static movement_state actors[ACTORS];
    static lockon_input inputs[ACTORS];
    const movement_settings settings = {.speed = 6,
                                        .acceleration = 60,
                                        .gravity = 22,
                                        .max_fall_speed = 55,
                                        .step_height = 0.35f,
                                        .max_slope_deg = 50,
                                        .jump_height = 1.3f};
    const movement_rules rules = {m, &settings, {0.4f, 1.8f, .eye = 0.7f}, .tick_rate = 60};
    rng r = {2};
    for (int i = 0; i < ACTORS; i++) movement_place(&actors[i], &rules, eye_point(&r));
    int64_t start_us = clock_thread_cpu_us();
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < ACTORS; i++) {
            if ((tick + i) % 60 == 0) inputs[i].move = vec3_from_angles(rng_unit(&r) * 360, 0);
            inputs[i].pressed = (tick + i) % 300 == 0 ? LOCKON_BUTTON_JUMP : 0;
            movement_step(&actors[i], &rules, &inputs[i]);
        }
    }
    report("movement step", start_us, ACTORS * TICKS);
}

int main(void) {
    map *maps[2] = {map_create_builtin(NULL)};
    int64_t start_us = clock_thread_cpu_us();
    maps[1] = create_hills();
    printf("indexing the hills took %.0f ms\n", (double)(clock_thread_cpu_us() - start_us) / 1000);
    for (int i = 0; i < 2; i++) {
        const map_parts *p = map_get_parts(maps[i]);
        printf("%zu boxes, %zu triangles\n", p->box_count, p->triangle_count);
        measure_queries(maps[i]);
        measure_movement(maps[i]);
        map_destroy(maps[i]);
    }
    return 0;
}
