// Telling the floor of a level from the top of its roof and the inside of its walls, which are just
// as level.
#ifndef BAKE_ROOF_H
#define BAKE_ROOF_H

#include "map/map.h"

// Under the open sky, with a room below.
bool is_on_a_roof(const map *m, vec3 feet);

// Within a closed mesh that stands for something solid, such as a thick slab.
bool is_buried(const map *m, vec3 feet);

#endif
