// The meshes of one map, one for each kind of body in use. bake/bake.h makes them.
#ifndef NAVIGATION_NAVIGATION_H
#define NAVIGATION_NAVIGATION_H

#include <stdatomic.h>

#include "navigation/mesh.h"

enum { MAX_NAV_MESHES = 32, MAX_NAVIGATION_BYTES = 32 << 20 };

// Shared between worlds and threads by counting references, and never changed once it is shared.
typedef struct navigation {
    atomic_uint references;
    uint64_t map_hash;
    uint32_t mesh_count;
    nav_mesh meshes[]; // the spawn points of the first serve a map that has none
} navigation;

// With empty meshes, and one reference for the caller. NULL without memory.
navigation *navigation_create(uint64_t map_hash, uint32_t mesh_count);

// Both take NULL.
navigation *navigation_retain(navigation *n);
void navigation_release(navigation *n);

// The walker's mesh, or else one of its floor alone. NULL if there is neither, or `n` is NULL.
const nav_mesh *navigation_find(const navigation *n, nav_walker walker);

// Whether it was baked from that map for just those walkers.
bool navigation_is_for(const navigation *n, uint64_t map_hash, const nav_walker *walkers,
                       uint32_t count);

// Whether every number is finite and every index in range, which is all that the queries rely on.
bool navigation_validate(const navigation *n, lockon_error *error);

// ---- As bytes, for replays and the cache

size_t navigation_encoded_size(const navigation *n);

// Returns bytes for the caller to free, or NULL without memory.
uint8_t *navigation_encode(const navigation *n, size_t *size);

// Safe on any bytes.
navigation *navigation_decode(const void *bytes, size_t size, lockon_error *error);

#endif
