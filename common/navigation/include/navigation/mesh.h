// Where one kind of body can walk on one map: convex polygons, and the ways from each to the next.
//
// A mesh is plain data that never changes. Every position in it is that of the feet, and a polygon
// already keeps the body's radius from walls and edges. The queries allocate nothing, and give the
// same bits everywhere.
#ifndef NAVIGATION_MESH_H
#define NAVIGATION_MESH_H

#include "movement/movement.h"

enum {
    NAV_POLYGON_CORNERS = 6,
    MAX_NAV_POLYGONS = 1 << 17,
    MAX_NAV_PORTALS = 1 << 20,
    MAX_NAV_TILES_A_SIDE = 130,
    MAX_NAV_SPAWNS = 64,
};

#define NAV_NOWHERE UINT32_MAX // in place of a polygon

// All of a class that a mesh depends on. The first four make the floor, and the rest its links.
typedef struct nav_walker {
    float radius, height, step_height, max_slope_deg;
    float speed, acceleration, air_acceleration, gravity, max_fall_speed;
    float jump_height, super_jump_height;
    int32_t jump_squat_ticks, air_jumps, tick_rate;
} nav_walker;

nav_walker nav_walker_of(body_settings body, const movement_settings *movement, int32_t tick_rate);

// The same body for a mesh without links, which is enough to say where it can stand.
nav_walker nav_walker_standing(nav_walker walker);

bool nav_walkers_equal(nav_walker a, nav_walker b);

// How a body gets from one polygon to another. All but a walk are links, for navigation/crossing.h.
typedef enum nav_move { NAV_WALK, NAV_DROP, NAV_JUMP, NAV_SUPER_JUMP, NAV_MOVES } nav_move;

// A way out of a polygon. A walk crosses the edge from `a`, on its left, to `b`. A link takes off
// at `a` and lands at `b`.
typedef struct nav_portal {
    vec3 a, b;
    uint32_t to;   // a polygon
    uint32_t move; // a nav_move
} nav_portal;

enum {
    NAV_HAZARD = 1 << 0,      // a body here may touch one
    NAV_FROM_SPAWNS = 1 << 1, // there is a way here from a spawn point
    NAV_TO_SPAWNS = 1 << 2,   // there is a way back
};

typedef struct nav_polygon {
    vec3 corners[NAV_POLYGON_CORNERS]; // with the inside to the right of each edge
    bounds box; // its heights are those of the real floor, which may rise and dip between corners
    uint32_t corner_count;
    uint32_t first_portal, portal_count;
    uint32_t tile;   // polygons are in the order of their tiles
    uint32_t island; // shared by all that a walk connects without entering or leaving a hazard
    uint32_t flags;
} nav_polygon;

// Square tiles in rows along x. No polygon reaches out of its own.
typedef struct nav_grid {
    float x, z, tile_m;
    float cell_m; // how fine the bake was
    uint32_t columns, rows;
} nav_grid;

typedef struct nav_spawn {
    vec3 position;
    float yaw_deg;
} nav_spawn;

typedef struct nav_mesh {
    nav_walker walker;
    nav_grid grid;
    uint32_t polygon_count, portal_count, island_count, spawn_count;
    // Spread over the floor on which the match is played, in order from one end of it to the other.
    // There are none if the body has nowhere to stand.
    nav_spawn spawns[MAX_NAV_SPAWNS];
    nav_polygon *polygons;
    nav_portal *portals;
    uint32_t *tile_starts; // the first polygon of each tile, and then the count
} nav_mesh;

typedef struct nav_place {
    vec3 position;
    uint32_t polygon; // or NAV_NOWHERE
} nav_place;

// The place that is nearest to `feet`, up to `reach_m` to the side and `depth_m` below it. It may
// also be a step or so above. For a body on the ground, a depth of a metre will do.
nav_place nav_locate(const nav_mesh *mesh, vec3 feet, float reach_m, float depth_m);

// Whether a walk in a straight line gets to a point above or below `to`, without entering a hazard.
// `end`, if not NULL, is the last polygon on the way and its nearest point to where the walk stops.
// It gives up after 64 polygons.
bool nav_walk_straight(const nav_mesh *mesh, nav_place from, vec3 to, nav_place *end);

// The walk out of a polygon at a point of its edge, or NULL if the floor ends there.
const nav_portal *nav_walk_across(const nav_mesh *mesh, const nav_polygon *polygon, vec3 point);

// The spawn points of one team, from 1: a stretch of the floor, with as much again between it and
// the next team's. LOCKON_NO_TEAM has them all. The mesh must have some.
typedef struct nav_stretch {
    uint32_t first, count;
} nav_stretch;

nav_stretch nav_team_spawns(const nav_mesh *mesh, uint32_t team, uint32_t team_count);

// As seen from above. Its height is an estimate, from those of the corners.
vec3 nav_polygon_nearest(const nav_polygon *polygon, vec3 point);
vec3 nav_polygon_centre(const nav_polygon *polygon);
float nav_polygon_area_m2(const nav_polygon *polygon);

// Positive if, seen from above, `point` is to the right of the line from `a` to `b`.
static inline float nav_side(vec3 a, vec3 b, vec3 point) {
    return (b.x - a.x) * (point.z - a.z) - (b.z - a.z) * (point.x - a.x);
}

// The columns and rows, both ends included, of the tiles within `reach_m` of a point.
typedef struct nav_tiles {
    int first_column, last_column, first_row, last_row;
} nav_tiles;

nav_tiles nav_tiles_near(const nav_grid *grid, vec3 point, float reach_m);

// ---- For those who make meshes

// Fills `tile_starts`, once the polygons are in place. False without memory.
bool nav_mesh_index(nav_mesh *mesh);

void nav_mesh_free(nav_mesh *mesh);

#endif
