// What a map's barriers mean to a body that walks. A mesh is baked without them, so a search and a
// straight walk have to ask about them as they go.
#ifndef NAVIGATION_OBSTACLES_H
#define NAVIGATION_OBSTACLES_H

#include "map/barriers.h"
#include "navigation/mesh.h"

enum { NAV_OBSTACLES = 16 }; // in one place; a body finds out about any more by running into them

// The spaces that barriers keep the feet out of.
typedef struct nav_obstacles {
    uint32_t count;
    bounds boxes[NAV_OBSTACLES];
} nav_obstacles;

// Those that reach into a space.
void nav_obstacles_in(nav_obstacles *out, const map *m, const nav_walker *walker, bounds space);

// The share of a straight line that comes before the first of them, which is 1 if it meets none.
float nav_obstacles_trace(const nav_obstacles *o, vec3 from, vec3 to);

// Finds the next stretch of a line that is free of them, as shares of it. Start with `*end` at 0.
bool nav_obstacles_next_gap(const nav_obstacles *o, vec3 from, vec3 to, float *start, float *end);

// Just outside one of the four upright edges of each, for an index below 4 * count.
vec3 nav_obstacles_corner(const nav_obstacles *o, uint32_t index);

// The nearest place that is outside them all, for a body that touches a barrier or is within one.
// It is the same place if that is outside already, or has no straight way out.
nav_place nav_step_clear(const nav_mesh *mesh, const map *m, nav_place place);

// Whether a straight walk would run into a barrier, rather than brush past it or come out of it.
bool nav_way_is_barred(const map *m, const nav_walker *walker, vec3 from, vec3 to);

#endif
