// A whole tick with 256 enemies on a level of three floors. Its players turn up somewhere else
// every few seconds, so that the enemies are nearly always on their way to one.
#include <stdio.h>

#include "bake/bake.h"
#include "bench.h"
#include "math/random.h"
#include "sim/walkers.h"

enum { PLAYERS = 4, ENEMIES = 256, STAY_TICKS = 240, TICKS = 3600 };

static const char arena[] =
    "extends: pve\n"
    "classes: {ranger: {health: 1000000}}\n"
    "enemies: {grunt: {count: 208}, captain: {count: 16, skill: 0.5}, caster: {count: 32}}";

static size_t move_players(const nav_mesh *mesh, rng *r, int tick, command *commands) {
    size_t count = 0;
    for (lockon_id id = 1; id <= PLAYERS; id++) {
        if (tick == 0)
            commands[count++] = (command){COMMAND_JOIN, id, .join = {.team = COMMAND_ANY}};
        if (tick % STAY_TICKS) continue;
        vec3 centre = mesh->spawns[rng_below(r, mesh->spawn_count)].position;
        centre.y += 1;
        commands[count++] =
            (command){COMMAND_SET, id, .set = {SET_POSITION | SET_TELEPORT, .position = centre}};
    }
    return count;
}

static void play(world *w, const nav_mesh *mesh, size_t *hits) {
    rng r = {5};
    command commands[2 * PLAYERS];
    int64_t total_us = 0, worst_us = 0;
    size_t walking = 0, count;
    for (int tick = 0; tick < TICKS; tick++) {
        int64_t took_us = timed_step_us(w, commands, move_players(mesh, &r, tick, commands));
        total_us += took_us;
        if (tick > 0 && took_us > worst_us) worst_us = took_us; // the first seats them all
        for (const lockon_actor *a = world_actors(w, &count); count; count--, a++)
            walking += vec3_length(a->velocity) > 1;
        for (const lockon_event *e = world_events(w, &count); count; count--, e++)
            *hits += e->type == LOCKON_EVENT_DAMAGE && e->actor_id && e->amount > 0;
    }
    printf("enemies: %d on %u polygons, %d ticks\n"
           "  %.3f ms a tick, and %.3f ms at worst; %zu walking on average; %zu hits\n",
           ENEMIES, mesh->polygon_count, TICKS, (double)total_us / TICKS / 1000,
           (double)worst_us / 1000, walking / TICKS, *hits);
}

bool measure_enemies(void) {
    static settings read;
    const settings *s = &read;
    map *m = NULL;
    lockon_error error;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    bool ok = d && document_add_text(d, "bench", arena, strlen(arena), &error) &&
              document_add_file(d, LOCKON_SOURCE_DIR "/tests/fixtures/storeys.yaml", &error) &&
              content_arena(d, &read, &m, &error);
    document_destroy(d);
    nav_walker walkers[MAX_CLASSES];
    navigation *n =
        ok ? bake_navigation(m, walkers, walkers_needed(s, m, walkers), NULL, &error) : NULL;
    world_plan plan = {
        s, m, .navigation = n, .seed = 1, .player_capacity = PLAYERS, .projectile_capacity = 1024};
    world *w = n ? world_create(&plan, &error) : NULL;
    size_t hits = 0;
    if (w) {
        play(w, n->meshes, &hits);
    } else {
        fprintf(stderr, "bench_sim: %s\n", error.message);
    }
    world_destroy(w);
    navigation_release(n);
    map_destroy(m);
    return hits > 0;
}
