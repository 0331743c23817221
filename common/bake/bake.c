#include "bake/bake.h"

#include <assert.h>
#include <stdio.h>

#include "base/error.h"
#include "floor.h"
#include "links.h"
#include "spawns.h"

// A polygon, the walks out of it and its share of the links.
enum { BYTES_A_POLYGON = sizeof(nav_polygon) + 6 * sizeof(nav_portal) };

#define FLOOR_SHARE 0.7f // of the time that a mesh takes

static const nav_mesh *find_same_floor(const navigation *n, uint32_t index) {
    const nav_walker shape = nav_walker_standing(n->meshes[index].walker);
    for (uint32_t i = 0; i < index; i++)
        if (nav_walkers_equal(nav_walker_standing(n->meshes[i].walker), shape))
            return &n->meshes[i];
    return NULL;
}

static bool bake_mesh(navigation *n, uint32_t index, const map *m, progress *p) {
    nav_mesh *mesh = &n->meshes[index];
    const uint32_t most_polygons = MAX_NAVIGATION_BYTES / BYTES_A_POLYGON / n->mesh_count;
    const nav_mesh *same = find_same_floor(n, index);
    p->start = (float)index / (float)n->mesh_count;
    p->share = FLOOR_SHARE / (float)n->mesh_count;
    if (!(same ? floor_copy(mesh, same) : floor_bake(mesh, m, most_polygons, p))) return false;
    p->start += p->share;
    p->share = (1 - FLOOR_SHARE) / (float)n->mesh_count;
    return links_bake(mesh, m, most_polygons, p) && spawns_bake(mesh, m, index ? n->meshes : NULL);
}

_Static_assert(MAX_NAVIGATION_BYTES / BYTES_A_POLYGON <= MAX_NAV_POLYGONS, "a mesh must decode");

navigation *bake_afresh(const map *m, const nav_walker *walkers, uint32_t count,
                        const bake_options *options, lockon_error *error) {
    static const bake_options plain = {0};
    navigation *n = navigation_create(map_hash(m), count);
    progress p = {.options = options ? options : &plain, .told_us = clock_monotonic_us()};
    bool baked = n != NULL;
    for (uint32_t i = 0; baked && i < count; i++) {
        n->meshes[i].walker = walkers[i];
        baked = bake_mesh(n, i, m, &p);
    }
    if (baked && navigation_encoded_size(n) <= MAX_NAVIGATION_BYTES) {
        assert(navigation_validate(n, NULL));
        return n;
    }
    navigation_release(n);
    error_set(error, "out of memory for the map's walkable surface");
    return NULL;
}

void bake_print_progress(void *context, float share) {
    fprintf(stderr, "%s: finding the walkable surface, %.0f%%\n", (const char *)context,
            100 * share);
}
