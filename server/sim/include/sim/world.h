// The rules of one match, as a pure function of its settings, map, seed and commands.
//
// A world has no clock, does no I/O and allocates nothing after world_create. Pointers that it
// returns stay valid until the next call that changes it.
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "common/command.h"
#include "lockon/types.h"

typedef struct world world;
struct settings;
struct map;

typedef struct world_plan {
    const struct settings *settings; // copied
    const struct map *map;           // borrowed for the life of the world
    const char *match_id;
    uint64_t seed;
    lockon_tick first_tick;
    uint32_t player_capacity; // seats; the world adds room for its own NPCs
    uint32_t projectile_capacity;
} world_plan;

world *world_create(const world_plan *plan, lockon_error *error);
void world_destroy(world *w);

// Runs one tick, applying the commands in order.
void world_step(world *w, const command *commands, size_t count);

// New tuning from the next tick on. Projectiles in flight finish as they began.
bool world_retune(world *w, const struct settings *settings, lockon_error *error);

// The tick that the next step will run.
lockon_tick world_next_tick(const world *w);

// What the last step gave.
const lockon_event *world_events(const world *w, size_t *count);
const lockon_actor *world_actors(const world *w, size_t *count);
const lockon_player *world_players(const world *w, size_t *count);
const lockon_match *world_match(const world *w);
size_t world_projectile_count(const world *w);
lockon_projectile world_projectile(const world *w, size_t index);

// Makes `to` the same as `from`, which came from the same plan: a save one way, a restore the
// other.
void world_copy(world *to, const world *from);

// Over every field that can affect a later tick; the same on every platform.
uint64_t world_hash(const world *w);

#endif
