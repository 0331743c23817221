// A map cut into square tiles of cells, as fine as a body needs and a bake can afford.
#ifndef BAKE_LAYOUT_H
#define BAKE_LAYOUT_H

#include "navigation/mesh.h"

typedef struct layout {
    const map *map;
    nav_grid grid;
    int tile_cells, border_cells, radius_cells;
    uint32_t *starts; // into `parts`, for each tile and then the end
    uint32_t *parts;  // that reach into a tile or its border, numbered as in map.h
    uint32_t *twins;  // for each tile, the first that looks just the same, which may be itself
    uint32_t distinct_count;
} layout;

// With cells of at least `least_cell_m`. False without memory.
bool layout_create(layout *l, const map *m, const nav_walker *walker, float least_cell_m);
void layout_free(layout *l);

// The corner of a tile's border, at a height of 0.
vec3 layout_origin(const layout *l, uint32_t tile);

// The cells of a tile and its border that something covers, ends included. It may be empty.
typedef struct cell_range {
    int first_x, last_x, first_z, last_z;
} cell_range;

cell_range layout_cells(const layout *l, uint32_t tile, bounds box);

bounds part_bounds(const map_parts *parts, uint32_t part);
lockon_surface part_kind(const map_parts *parts, uint32_t part);

#endif
