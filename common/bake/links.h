// Drops and jumps between the polygons of a floor.
#ifndef BAKE_LINKS_H
#define BAKE_LINKS_H

#include "progress.h"

// Adds up to `most_links` to a mesh that has none. False without memory.
bool links_bake(nav_mesh *mesh, const map *m, uint32_t most_links, progress *p);

#endif
