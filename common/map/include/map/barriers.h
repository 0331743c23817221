// Walls that come and go, laid over a map that does not change.
//
// An overlay is a map like any other to the queries of map.h, which see its barriers as boxes of
// MAP_WALL. Its parts, bounds and hash are those of its base. It belongs to one thread.
#ifndef COMMON_MAP_BARRIERS_H
#define COMMON_MAP_BARRIERS_H

#include "map/map.h"

typedef struct map_barrier {
    bounds box;
    lockon_id id; // not 0
} map_barrier;

// With room for that many barriers, and none standing. NULL without memory. The base must be no
// overlay, and must outlive every query. map_destroy destroys it, and does not touch the base.
map *map_create_overlay(const map *base, uint32_t capacity);

// Replaces all of an overlay's, and allocates nothing. It is quick if they are the same as before.
void map_set_barriers(map *m, const map_barrier *barriers, uint32_t count);

// The map without its barriers, which for most maps is itself.
const map *map_base(const map *m);

// The barriers alone, for queries. NULL while none stands.
const map *map_barriers(const map *m);

// Writes the first `capacity` of those that touch the space, and returns how many it wrote.
uint32_t map_find_barriers(const map *m, bounds space, map_barrier *found, uint32_t capacity);

#endif
