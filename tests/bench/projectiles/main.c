// The cost of steering one projectile, and of a whole tick with 10,000 homing projectiles, 64
// walking actors with locks, and the walls of the built-in arena.
#include <stdio.h>
#include <stdlib.h>

#include "combat/seeker.h"
#include "content/content.h"
#include "map/map.h"
#include "math/random.h"
#include "math/trig.h"
#include "os/clock.h"
#include "sim/settings.h"
#include "sim/world.h"

enum { PROJECTILES = 10000, BLOCKS = PROJECTILES / LANES, STEERING_PASSES = 2000 };
enum { ACTORS = 64, WARM_UP_TICKS = 240, TICKS = 600, LAWS = 3 };

static const char arena_yaml[] =
    "map: {builtIn: always}\n"
    "match: {mode: teams}\n"
    "targeting: {default: {range: {max: 90}, cone: {horizontal: 360}, occlusionGrace: 9 s}}\n"
    "classes: {sponge: {health: 1000000}}\n"
    "weapons:\n"
    "  pursuer: {kind: projectile, damage: 1, speed: 20, radius: 0.15, count: 16, spread: 60,\n"
    "            needsLock: atLaunch, guidance: {law: pursuit, turnRate: 4 deg/frame}%s}\n"
    "  interceptor: {extends: pursuer, guidance: {law: intercept}}\n"
    "  navigator: {extends: pursuer, guidance: {law: pn}}\n";

// With STEER_NOT, each lane draws one of the five laws.
static void measure_steering(const char *label, steering_law law) {
    static flight_block flights[BLOCKS];
    static order_block orders[BLOCKS];
    const turn_cap cap = turn_cap_from_rate(240, 1.0f / 60);
    rng r = {1};
    for (uint32_t i = 0; i < PROJECTILES; i++) {
        order_block *o = &orders[i / LANES];
        uint32_t lane = i % LANES;
        flight_set_heading(&flights[i / LANES], lane, rng_direction(&r));
        flights[i / LANES].speed_m_s[lane] = 20;
        o->law[lane] = law ? law : 1u << rng_below(&r, 5);
        o->offset_x[lane] = rng_between(&r, -40, 40);
        o->offset_y[lane] = rng_between(&r, -5, 5);
        o->offset_z[lane] = rng_between(&r, -40, 40);
        o->velocity_x[lane] = rng_between(&r, -6, 6);
        o->velocity_z[lane] = rng_between(&r, -6, 6);
        o->gain[lane] = 3;
        o->cap_chord_squared[lane] = cap.chord_squared;
        o->cap_sine[lane] = cap.sine;
    }
    int64_t start_us = clock_thread_cpu_us();
    for (int pass = 0; pass < STEERING_PASSES; pass++)
        for (size_t i = 0; i < BLOCKS; i += RUN_BLOCKS)
            guidance_steer(&flights[i], &orders[i],
                           BLOCKS - i < RUN_BLOCKS ? BLOCKS - i : RUN_BLOCKS, 1.0f / 60);
    printf("steering, %s (%s): %.2f ns a projectile\n", label, guidance_instruction_set(),
           1000.0 * (double)(clock_thread_cpu_us() - start_us) / STEERING_PASSES / PROJECTILES);
}

// Everybody wanders and locks. Some fire, enough to make up for what the last tick ended.
static void fill_inputs(const world *w, rng *r, command *commands) {
    int missing = PROJECTILES + PROJECTILES / 50 - (int)world_projectile_count(w);
    uint32_t first = rng_below(r, ACTORS);
    for (uint32_t n = 0; n < ACTORS; n++) {
        uint32_t i = (first + n) % ACTORS;
        const lockon_actor *self = world_find_actor(w, world_find_player(w, i + 1)->actor_id);
        lockon_input *input = &commands[i].input.input;
        if (rng_below(r, 60) == 0) input->move = vec3_from_angles(rng_unit(r) * 360, 0);
        input->pressed = LOCKON_BUTTON_LOCK;
        if (missing <= 0 || !self->lock.target_id) continue;
        input->pressed |= LOCKON_BUTTON_ATTACK;
        input->weapon = rng_below(r, LAWS);
        missing -= world_settings(w)->weapons[input->weapon].count;
    }
}

static int compare_times(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static void measure_ticks(world *w, const char *label) {
    static command commands[ACTORS];
    for (uint32_t i = 0; i < ACTORS; i++)
        commands[i] = (command){COMMAND_JOIN, i + 1,
                                .join = {.team = COMMAND_ANY, .class_index = COMMAND_ANY}};
    world_step(w, commands, ACTORS);
    for (uint32_t i = 0; i < ACTORS; i++)
        commands[i] = (command){COMMAND_INPUT, i + 1, .input.claim_current = true};

    rng r = {2};
    int64_t times_us[TICKS], total_us = 0;
    size_t homing = 0;
    for (int tick = -WARM_UP_TICKS; tick < TICKS; tick++) {
        fill_inputs(w, &r, commands);
        int64_t start_us = clock_thread_cpu_us();
        world_step(w, commands, ACTORS);
        if (tick < 0) continue;
        total_us += times_us[tick] = clock_thread_cpu_us() - start_us;
        for (size_t i = 0; i < world_projectile_count(w); i++)
            homing += world_projectile(w, i).phase == LOCKON_FLIGHT_HOMING;
    }
    qsort(times_us, TICKS, sizeof *times_us, compare_times);
    int64_t median_us = times_us[TICKS / 2], p99_us = times_us[TICKS * 99 / 100];
    printf("tick, %zu homing, %d actors%s: mean %.2f ms, median %.2f, p99 %.2f\n", homing / TICKS,
           ACTORS, label, (double)total_us / TICKS / 1000, (double)median_us / 1000,
           (double)p99_us / 1000);
}

static bool measure_arena(const char *label, const char *weapon_keys) {
    static settings s;
    char yaml[sizeof arena_yaml + 64];
    int size = snprintf(yaml, sizeof yaml, arena_yaml, weapon_keys);
    lockon_error error;
    map *level = NULL;
    world *w = NULL;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    if (d && document_add_text(d, "arena", yaml, (size_t)size, &error) &&
        content_arena(d, &s, &level, &error)) {
        const world_plan plan = {&s, level, .player_capacity = ACTORS,
                                 .projectile_capacity = MAX_PROJECTILES};
        w = world_create(&plan, &error);
    }
    bool created = w != NULL;
    if (created)
        measure_ticks(w, label);
    else
        fprintf(stderr, "%s\n", error.message);
    world_destroy(w);
    map_destroy(level);
    document_destroy(d);
    return created;
}

int main(void) {
    measure_steering("pursuit", STEER_PURSUIT);
    measure_steering("intercept", STEER_INTERCEPT_EXACT);
    measure_steering("intercept in 2 iterations", STEER_INTERCEPT_TWICE);
    measure_steering("pn", STEER_PN);
    measure_steering("five laws in each block", STEER_NOT);
    return !measure_arena("", "") || !measure_arena(", all clashing", ", clash: {priority: 1}");
}
