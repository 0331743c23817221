// 256 actors, all hostile, among hills of 100,352 triangles that hide most of them from each other.
// The times are of the whole tick, with its commands, events and evidence.
#include <stdio.h>

#include "../../unit/targeting/plain.h"
#include "bench.h"
#include "math/random.h"
#include "math/trig.h"
#include "os/clock.h"

enum { ACTORS = 256, CELLS = 224, TICKS = 600, CHECKED_ONE_IN = 30 };

static const float MAP_M = 200, FIELD_M = 120;

static float ground_height(float x, float z) {
    return 2 * trig_sin(x * 17) * trig_cos(z * 13) + 0.2f * trig_sin(x * 70 + z * 110);
}

static vec3 corner(int i, int j) {
    float x = ((float)i / CELLS - 0.5f) * MAP_M, z = ((float)j / CELLS - 0.5f) * MAP_M;
    return (vec3){x, ground_height(x, z), z};
}

static map *create_hills(void) {
    static map_triangle triangles[2 * CELLS * CELLS];
    map_parts p = {.triangles = triangles};
    for (int i = 0; i < CELLS; i++) {
        for (int j = 0; j < CELLS; j++) {
            vec3 near = corner(i, j), far = corner(i + 1, j + 1);
            triangles[p.triangle_count++] = (map_triangle){near, corner(i, j + 1), far, 0};
            triangles[p.triangle_count++] = (map_triangle){near, far, corner(i + 1, j), 0};
        }
    }
    return map_create(&p, NULL);
}

// Each runs at 6 m/s round a circle of its own, looking where it goes.
static size_t pose_all(command *commands, int tick, uint32_t pressed) {
    rng r = {7};
    size_t count = 0;
    for (lockon_id id = 1; id <= ACTORS; id++) {
        float yaw_deg = rng_between(&r, 0, 360) + 0.57f * (float)tick;
        vec3 at = vec3_scale(vec3_from_angles(yaw_deg - 90, 0), 10);
        at.x += rng_between(&r, -FIELD_M / 2, FIELD_M / 2);
        at.z += rng_between(&r, -FIELD_M / 2, FIELD_M / 2);
        at.y = ground_height(at.x, at.z) + 0.9f;
        if (tick == 0) commands[count++] = (command){COMMAND_JOIN, id, .join.posed = true};
        commands[count++] = (command){COMMAND_SET, id, .set = {SET_POSITION, .position = at}};
        lockon_input input = {.aim = vec3_from_angles(yaw_deg, 0), .pressed = pressed};
        commands[count++] = (command){COMMAND_INPUT, id, .input.input = input};
    }
    return count;
}

static size_t count_disagreements(const world *w, const map *m) {
    plain_scene scene = {.settings = world_settings(w), .map = m};
    scene.actors = world_actors(w, &scene.count);
    size_t count = 0;
    for (const lockon_actor *a = scene.actors; a < scene.actors + scene.count; a++)
        count += !plain_allows_pick(&scene, a, a->lock.target_id);
    return count;
}

static command commands[3 * ACTORS];

static bool measure_fresh_picks(const map *m) {
    const char *yaml = "{match: {mode: freeForAll}, targeting: {default: {tieEpsilon: 0}}}";
    world *w = create_world(read_settings(DOCUMENT_EMPTY, yaml, NULL), m, ACTORS, 16 * ACTORS);
    int64_t total_us = 0, plain_us = 0;
    size_t differing = 0, checks = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        total_us += timed_step_us(w, commands, pose_all(commands, tick, LOCKON_BUTTON_LOCK));
        if (tick % CHECKED_ONE_IN == 0) {
            int64_t start_us = clock_thread_cpu_us();
            differing += count_disagreements(w, m);
            plain_us += clock_thread_cpu_us() - start_us;
            checks++;
        }
        world_step(w, commands, pose_all(commands, tick, LOCKON_BUTTON_UNLOCK));
    }
    world_destroy(w);
    printf("  all pick afresh        %7.3f ms a tick\n", (double)total_us / TICKS / 1000);
    printf("  the plain version      %7.3f ms a tick; %zu of %zu choices differ\n",
           (double)plain_us / (double)checks / 1000, differing, checks * ACTORS);
    return differing == 0;
}

static void measure_soft_locks(const map *m) {
    const char *yaml = "{match: {mode: freeForAll}, targeting: {default: {soft: always}}}";
    world *w = create_world(read_settings(DOCUMENT_EMPTY, yaml, NULL), m, ACTORS, 16 * ACTORS);
    int64_t total_us = 0;
    for (int tick = 0; tick < TICKS; tick++)
        total_us += timed_step_us(w, commands, pose_all(commands, tick, 0));
    world_destroy(w);
    printf("  all follow a soft lock %7.3f ms a tick\n", (double)total_us / TICKS / 1000);
}

bool measure_acquisition(void) {
    map *m = create_hills();
    if (!m) return false;
    printf("acquisition: %d actors, %zu triangles\n", ACTORS, map_get_parts(m)->triangle_count);
    bool agrees = measure_fresh_picks(m);
    measure_soft_locks(m);
    map_destroy(m);
    return agrees;
}
