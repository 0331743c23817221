// A whole tick of the built-in arena. Its players run at an enemy, lock it, fire about once a
// second and dodge, as the bots do.
#include <stdio.h>

#include "bench.h"
#include "math/random.h"

enum { PLAYERS = 160, WARM_UP_TICKS = 300, TICKS = 3000 };

static uint32_t choose_presses(rng *r, const lockon_actor *a) {
    uint32_t pressed = rng_below(r, 300) ? 0 : LOCKON_BUTTON_DODGE;
    if (!rng_below(r, 200)) pressed |= LOCKON_BUTTON_JUMP;
    if (!a->lock.target_id) return pressed | (rng_below(r, 10) ? 0 : LOCKON_BUTTON_LOCK);
    return pressed | (rng_below(r, 40) ? 0 : LOCKON_BUTTON_ATTACK);
}

static size_t play(const world *w, rng *r, command *commands) {
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (size_t i = 0; i < count; i++) {
        const lockon_actor *a = &actors[i], *prey = world_find_actor(w, a->lock.target_id);
        if (!prey) prey = &actors[(i + 1 + 2 * (world_next_tick(w) / 200)) % count];
        vec3 offset = vec3_sub(prey->position, a->position);
        vec3 ahead = vec3_unit_or(vec3_horizontal(offset), a->facing),
             side = {-ahead.z, 0, ahead.x};
        lockon_input input = {.move = vec3_length(offset) > 12 ? vec3_add_scaled(ahead, side, 0.4f)
                                                               : side,
                              .aim = offset,
                              .pressed = choose_presses(r, a)};
        commands[i] =
            (command){COMMAND_INPUT, a->player_id, .input = {input, .claim_current = true}};
    }
    return count;
}

static size_t count_hits(const world *w) {
    size_t count, hits = 0;
    const lockon_event *events = world_events(w, &count);
    for (size_t i = 0; i < count; i++) hits += events[i].type == LOCKON_EVENT_DAMAGE;
    return hits;
}

static double measure_arenas(const settings *s, const map *m, uint32_t size) {
    static command commands[PLAYERS];
    world *worlds[PLAYERS];
    uint32_t arenas = PLAYERS / size;
    for (uint32_t i = 0; i < size; i++)
        commands[i] = (command){COMMAND_JOIN, i + 1, .join = {.team = COMMAND_ANY}};
    for (uint32_t i = 0; i < arenas; i++) {
        worlds[i] = create_world(s, m, size, 16 * size);
        world_step(worlds[i], commands, size);
    }
    rng r = {3};
    int64_t total_us = 0;
    size_t hits = 0;
    for (int tick = -WARM_UP_TICKS; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < arenas; i++) {
            int64_t took_us = timed_step_us(worlds[i], commands, play(worlds[i], &r, commands));
            if (tick < 0) continue;
            total_us += took_us;
            hits += count_hits(worlds[i]);
        }
    }
    for (uint32_t i = 0; i < arenas; i++) world_destroy(worlds[i]);
    double each_us = (double)total_us / TICKS / PLAYERS;
    printf("  %2u x %3u players       %7.3f us a player a tick; %zu hits\n", arenas, size, each_us,
           hits);
    return each_us;
}

void measure_steps(void) {
    map *m;
    const settings *s =
        read_settings(DOCUMENT_ARENA, "match: {scoreLimit: none, timeLimit: none}", &m);
    printf("step: the built-in arena, %d ticks\n", TICKS);
    double small_us = measure_arenas(s, m, 16), large_us = measure_arenas(s, m, PLAYERS);
    printf("  a player costs %.1f times as much in the large arena\n", large_us / small_us);
    map_destroy(m);
}
