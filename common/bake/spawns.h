// The floor on which a match is played, and spawn points spread over it.
#ifndef BAKE_SPAWNS_H
#define BAKE_SPAWNS_H

#include "navigation/mesh.h"

// Gives a mesh its spawn points, and its polygons NAV_FROM_SPAWNS and NAV_TO_SPAWNS. They go on the
// largest island that is in play: one that the map's spawn points are on, or that `first`, which is
// NULL for the first mesh itself, can walk to. Failing that, it is the largest that is no roof.
// False without memory.
bool spawns_bake(nav_mesh *mesh, const map *m, const nav_mesh *first);

#endif
