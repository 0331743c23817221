// The polygons of a whole map, and the walks between them.
#ifndef BAKE_FLOOR_H
#define BAKE_FLOOR_H

#include "progress.h"

// Fills a mesh that has only its walker, with at most that many polygons.
bool floor_bake(nav_mesh *mesh, const map *m, uint32_t most_polygons, progress *p);

// The same floor for another walker of that shape. Links are left behind.
bool floor_copy(nav_mesh *to, const nav_mesh *from);

// Where the feet of a body come to rest at a point of a polygon. False if it does not fit there.
bool floor_stand(const nav_mesh *mesh, const map *m, uint32_t polygon, vec3 *feet);

#endif
