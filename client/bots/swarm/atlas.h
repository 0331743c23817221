// The navigation meshes that the bots of one run share, baked from the maps that they download.
//
// A bake has a thread of its own, since a generator that stood still for it would spoil its report.
#ifndef BOTS_ATLAS_H
#define BOTS_ATLAS_H

#include "navigation/search.h"

typedef struct atlas atlas;

atlas *atlas_create(void);    // NULL without memory
void atlas_destroy(atlas *a); // waits for a bake that is under way; takes NULL

// Lasts as long as the atlas. NULL while it is being baked, or if it cannot be.
const nav_mesh *atlas_find(atlas *a, const map *m, nav_walker walker);

// With room for every mesh that has been found so far.
nav_search *atlas_search(const atlas *a);

#endif
