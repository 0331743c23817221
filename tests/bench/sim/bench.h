#ifndef BENCH_SIM_H
#define BENCH_SIM_H

#include "content/content.h"
#include "sim/settings.h"
#include "sim/world.h"

// These exit on an error. The settings last until the next call; `out_map` may be NULL.
const settings *read_settings(document_base base, const char *yaml, map **out_map);
world *create_world(const settings *s, const map *m, uint32_t players, uint32_t projectiles);

// Runs a tick and returns its CPU time.
int64_t timed_step_us(world *w, const command *commands, size_t count);

// False if a choice differed from the plain version's.
bool measure_acquisition(void);

void measure_steps(void);

// False if the enemies did not get to their players.
bool measure_enemies(void);

// False if the load fell short of what it is meant to be.
bool measure_salvos(void);

#endif
