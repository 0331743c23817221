// The maps of one reading of the settings: one copy of each, however many arenas, modes and
// bookings name it and by whatever path. For one thread at a time, which blocks on the disk.
#ifndef DAEMON_MAP_LIBRARY_H
#define DAEMON_MAP_LIBRARY_H

#include "arena/served_map.h"
#include "content/content.h"

// Starts zeroed.
typedef struct map_library {
    // Of the settings before a reload, or NULL. What has not changed is taken over from it.
    const struct map_library *previous;
    struct map_recipe *recipes;
    served_map **maps; // the oldest first
    size_t recipe_count, recipe_capacity, map_count, map_capacity;
} map_library;

// The map that the document's layers describe now, for the caller to release.
served_map *map_library_get(map_library *l, document *d, lockon_error *error);

// Whether that map can be built. One that has been built before is not built again to find out.
// `hash` gets its map_hash.
bool map_library_check(map_library *l, document *d, uint64_t *hash, lockon_error *error);

void map_library_free(map_library *l);

#endif
