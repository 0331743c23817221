// The navigation meshes that the bots of one run share, baked from the maps that they download.
//
// A bake has a thread of its own, since a generator that stood still for it would spoil its report.
#ifndef BOTS_ATLAS_H
#define BOTS_ATLAS_H

#include "navigation/search.h"

typedef struct atlas atlas;

atlas *atlas_create(void);    // NULL without memory
void atlas_destroy(atlas *a); // waits for a bake that is under way; takes NULL

// One thread's use of an atlas. Starts as all zero but for the atlas, which must outlive it.
typedef struct navigator {
    atlas *atlas;
    nav_search *search; // with room for every mesh that it has found so far
    uint32_t search_polygons;

    // The last that it found, so that threads seldom wait for each other.
    const nav_mesh *mesh;
    uint64_t map_hash;
    nav_walker walker;
} navigator;

// Lasts as long as the atlas. NULL while it is being baked, or if it cannot be.
const nav_mesh *navigator_find(navigator *n, const map *m, nav_walker walker);
void navigator_free(navigator *n);

#endif
