// A level from above, as one body can walk it, with a panel for each storey.
#ifndef LAB_PLOT_FLOOR_PLAN_H
#define LAB_PLOT_FLOOR_PLAN_H

#include <stdio.h>

#include "navigation/mesh.h"

typedef struct floor_plan {
    const char *title, *subtitle;
    const map *map;
    const nav_mesh *mesh;
    const map_spawn *spawns;
    size_t spawn_count;
} floor_plan;

// Writes a whole SVG document. False without memory.
bool floor_plan_draw(FILE *out, const floor_plan *plan);

#endif
