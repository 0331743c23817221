// The floor of one tile, in that tile's own cells, so that its twins can share it.
#ifndef BAKE_TILE_H
#define BAKE_TILE_H

#include "layout.h"
#include "recast.h"

typedef struct tile_polygon {
    recast_polygon outline;
    float corner_y[RECAST_CORNERS], low_y, high_y;
    uint32_t rim[RECAST_CORNERS]; // of an edge on the tile's rim, where its heights start
} tile_polygon;

typedef struct tile_floor {
    tile_polygon *polygons;
    uint32_t count;
    float *rim_y; // for each cell along such an edge, by rising x or z; NaN where there is no floor
    size_t rim_count, rim_capacity;
    float climb_m; // the most that two cells which are joined differ by
} tile_floor;

// `floor` starts zeroed, and is to be freed even if this fails.
bool tile_bake(tile_floor *floor, const layout *l, uint32_t tile, const nav_walker *walker);
void tile_free(tile_floor *floor);

// An edge on the rim: the way to the tile beyond, and the cells that it runs between.
typedef struct rim_edge {
    int beyond_x, beyond_z; // both 0 for an edge that is not on the rim
    int from, to, first, end;
} rim_edge;

rim_edge tile_rim_edge(const layout *l, const recast_polygon *p, int corner);

#endif
