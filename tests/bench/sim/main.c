// What the simulation costs. usage: bench_sim [acquisition|step|enemies|salvos]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "os/clock.h"

static lockon_error error;

static void require(bool ok) {
    if (ok) return;
    fprintf(stderr, "bench_sim: %s\n", error.message);
    exit(1);
}

const settings *read_settings(document_base base, const char *yaml, map **out_map) {
    static settings s;
    document *d = document_create(base, &error);
    require(d && document_add_text(d, "bench", yaml, strlen(yaml), &error) &&
            content_arena(d, &s, out_map, &error));
    document_destroy(d);
    return &s;
}

world *create_world(const settings *s, const map *m, uint32_t players, uint32_t projectiles) {
    world_plan plan = {s, m, .seed = 1, .player_capacity = players,
                       .projectile_capacity = projectiles};
    world *w = world_create(&plan, &error);
    require(w);
    return w;
}

int64_t timed_step_us(world *w, const command *commands, size_t count) {
    int64_t start_us = clock_thread_cpu_us();
    world_step(w, commands, count);
    return clock_thread_cpu_us() - start_us;
}

int main(int argc, char **argv) {
    bool acquisition = argc == 1 || strcmp(argv[1], "acquisition") == 0;
    bool step = argc == 1 || strcmp(argv[1], "step") == 0;
    bool enemies = argc == 1 || strcmp(argv[1], "enemies") == 0;
    bool salvos = argc == 1 || strcmp(argv[1], "salvos") == 0;
    if (argc > 2 || !(acquisition || step || enemies || salvos)) {
        fputs("usage: bench_sim [acquisition|step|enemies|salvos]\n", stderr);
        return 2;
    }
    bool agrees = !acquisition || measure_acquisition();
    if (step) measure_steps();
    bool arrived = !enemies || measure_enemies();
    bool loaded = !salvos || measure_salvos();
    return agrees && arrived && loaded ? 0 : 1;
}
