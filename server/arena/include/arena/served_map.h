// A map in every form that the server needs of it.
#ifndef ARENA_SERVED_MAP_H
#define ARENA_SERVED_MAP_H

#include <stdatomic.h>

#include "feed/sketch.h"
#include "wire/map_package.h"

// Shared between setups and threads by counting references, and never changed.
typedef struct served_map {
    atomic_uint references;
    map *map;
    map_package package; // for clients
    stream_map sketch;   // for spectators
} served_map;

// Takes the map, even if it fails. The caller holds the one reference.
served_map *served_map_create(map *m, lockon_error *error);

served_map *served_map_retain(served_map *s);
void served_map_release(served_map *s); // NULL is harmless

#endif
