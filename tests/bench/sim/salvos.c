// A whole tick in which two ranks of 32 trade salvos across a field of smoke. Each salvo drops a
// decoy. Most lines of sight pass every cloud, which is the most that a cloud can cost.
#include <stdio.h>

#include "bench.h"
#include "sim/armoury.h"

enum { PLAYERS = 64, MARKS_EACH = 8, CLOUDS = 64, MISSILES = 2000, DECOYS = 200 };
enum { SALVO_PERIOD_TICKS = 70, WARM_UP_TICKS = 360, TICKS = 1800 };

static const char arena[] =
    "match: {scoreLimit: none, timeLimit: none, spawnProtection: 0 s}\n"
    "map: {boxes: [{min: [-99, -1, -99], max: [99, 0, 99]}]}\n"
    "targeting: {default: {range: {max: 200}, cone: {horizontal: 120}, lockTime: 0.2 s}}\n"
    "objects:\n"
    "  cloud: {kind: smoke, radius: 2}\n"
    "  flare: {kind: decoy, radius: 20, chance: 0.1, speed: 2, gravity: 1, lifetime: 4 s}\n"
    "weapons:\n"
    "  rack: {kind: projectile, damage: 1, speed: 24, lifetime: 5 s, spread: 40,\n"
    "         multiLock: {max: 10}, onUse: {spawn: flare},\n"
    "         guidance: {law: pursuit, turnRate: 3 deg/frame}}\n"
    "classes: {ranger: {health: 1000000, loadout: [rack]}}";

typedef struct load {
    size_t marks, clouds, missiles, decoys, diverted, hits;
} load;

static void set_up(world *w) {
    command commands[2 * PLAYERS];
    for (uint32_t i = 0; i < PLAYERS; i++)
        commands[i] = (command){COMMAND_JOIN, i + 1, .join = {.team = (int32_t)(1 + i % 2)}};
    world_step(w, commands, PLAYERS);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        vec3 centre = {i % 2 ? 50 : -50, 1, 2 * (float)i - PLAYERS};
        commands[i] =
            (command){COMMAND_SET, i + 1, .set = {SET_POSITION | SET_TELEPORT, .position = centre}};
    }
    world_step(w, commands, PLAYERS);
}

static void play(int tick, command *commands) {
    for (int i = 0; i < PLAYERS; i++) {
        int own_tick = tick + WARM_UP_TICKS + i;
        lockon_input input = {.move = {0, 0, own_tick / 90 % 2 ? 1 : -1},
                              .aim = {i % 2 ? -1 : 1, 0, 0},
                              .pressed = own_tick % SALVO_PERIOD_TICKS ? 0 : LOCKON_BUTTON_ATTACK};
        commands[i] =
            (command){COMMAND_INPUT, (lockon_id)i + 1, .input = {input, .claim_current = true}};
    }
}

static void add_load(load *sum, const world *w) {
    size_t count;
    lockon_mark marks[MAX_MARKS];
    for (const lockon_actor *a = world_actors(w, &count); count; count--, a++)
        sum->marks += world_marks(w, a->id, marks);
    for (const lockon_event *e = world_events(w, &count); count; count--, e++) {
        sum->diverted += e->type == LOCKON_EVENT_DIVERTED;
        sum->hits += e->type == LOCKON_EVENT_DAMAGE;
    }
    world_clouds(w, &count);
    sum->clouds += count;
    sum->decoys += world_object_count(w) - count;
    sum->missiles += world_projectile_count(w);
}

// One in eight is on the ground, and the rest hang above the fight.
static void place_clouds(settings *s) {
    object_settings *cloud = &s->objects[0];
    for (cloud->post_count = 0; cloud->post_count < CLOUDS; cloud->post_count++) {
        uint32_t i = cloud->post_count;
        cloud->posts[i] = (vec3){8 * (float)(i % 8) - 28, i % 9 ? 5 : 1, 2 * (float)i - CLOUDS};
    }
}

bool measure_salvos(void) {
    static settings s;
    map *m;
    s = *read_settings(DOCUMENT_ARENA, arena, &m);
    place_clouds(&s);
    world *w = create_world(&s, m, PLAYERS, 2 * MISSILES);
    set_up(w);
    command commands[PLAYERS];
    load sum = {0};
    int64_t total_us = 0, worst_us = 0;
    for (int tick = -WARM_UP_TICKS; tick < TICKS; tick++) {
        play(tick, commands);
        int64_t took_us = timed_step_us(w, commands, PLAYERS);
        if (tick < 0) continue;
        total_us += took_us;
        if (took_us > worst_us) worst_us = took_us;
        add_load(&sum, w);
    }
    world_destroy(w);
    map_destroy(m);
    printf("salvos: %d actors with %.1f marks each, %zu clouds, %zu missiles and %zu decoys\n"
           "  %.3f ms a tick, and %.3f ms at worst; %zu diverted and %zu hits in %d ticks\n",
           PLAYERS, (double)sum.marks / TICKS / PLAYERS, sum.clouds / TICKS, sum.missiles / TICKS,
           sum.decoys / TICKS, (double)total_us / TICKS / 1000, (double)worst_us / 1000,
           sum.diverted, sum.hits, TICKS);
    return sum.marks / TICKS / PLAYERS >= MARKS_EACH && sum.clouds / TICKS >= CLOUDS &&
           sum.missiles / TICKS >= MISSILES && sum.decoys / TICKS >= DECOYS && sum.diverted;
}
