// A random world, and random players to stir it. One seed gives all of it.
#ifndef TESTS_CHAOS_H
#define TESTS_CHAOS_H

#include "map/map.h"
#include "math/random.h"
#include "sim/settings.h"
#include "sim/world.h"

enum { CHAOS_PLAYERS = 24, CHAOS_COMMANDS = 2 * CHAOS_PLAYERS + 1 };

typedef struct chaos {
    rng random;
    map *map;
    settings *settings;
    world_plan plan;
    world *world;
} chaos;

chaos chaos_create(uint64_t seed);
void chaos_destroy(chaos *c);

// Writes one tick's commands, at most one input a player, and returns how many. Every attack
// claims the current lock. Players with odd ids are posed.
size_t chaos_commands(chaos *c, command *out);

#endif
