// One tile through Recast, which is C++. Nothing else includes its headers.
#ifndef BAKE_RECAST_H
#define BAKE_RECAST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { RECAST_CORNERS = 6, RECAST_HEIGHTS = 8000, RECAST_NO_NEIGHBOUR = 0xffff };

// Level positions are in cells from the corner of the border, and heights in steps from 0 to
// RECAST_HEIGHTS.
typedef struct recast_plan {
    int cells, border_cells, radius_cells;
    int body_steps, climb_steps;
    bool (*is_hazard)(void *context, int x, int height, int z); // NULL if nothing is
    void *context;
} recast_plan;

// Its positions leave out the border.
typedef struct recast_polygon {
    int corner_count;
    uint16_t x[RECAST_CORNERS], height[RECAST_CORNERS], z[RECAST_CORNERS];
    uint16_t neighbour[RECAST_CORNERS]; // across the edge from each corner to the next
    bool hazard;
} recast_polygon;

typedef struct recast_tile recast_tile;

// NULL without memory. A later want of it makes recast_finish fail.
recast_tile *recast_begin(const recast_plan *plan);
void recast_destroy(recast_tile *tile);

void recast_add_triangle(recast_tile *tile, const float corners[3][3], bool walkable);
void recast_add_column(recast_tile *tile, int x, int z, int bottom, int top);

// Returns how many polygons there are, or -1.
int recast_finish(recast_tile *tile);
recast_polygon recast_get_polygon(const recast_tile *tile, int index);

// The height of the floor that a polygon stands for in one cell, or -1 if it has none there.
int recast_floor_height(const recast_tile *tile, int index, int x, int z);

// The height of the floor in one cell that is nearest to `near`, or -1 if it has none.
int recast_floor_near(const recast_tile *tile, int x, int z, int near);

#ifdef __cplusplus
}
#endif

#endif
