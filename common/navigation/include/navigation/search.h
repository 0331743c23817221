// The shortest way across a mesh, as a few straight legs.
#ifndef NAVIGATION_SEARCH_H
#define NAVIGATION_SEARCH_H

#include "navigation/mesh.h"

enum { NAV_PATH_WAYPOINTS = 12, NAV_SEARCH_POLYGONS = 8192 };

typedef struct nav_waypoint {
    vec3 position;
    uint32_t move; // the nav_move that leads here from the waypoint before
} nav_waypoint;

// The start is left out, and a link's take-off always precedes its landing.
typedef struct nav_path {
    nav_waypoint waypoints[NAV_PATH_WAYPOINTS];
    uint32_t count;
    bool reaches;   // the way ends at the goal, rather than as near to it as the search got
    bool continues; // past the last waypoint, so search again from there
    float length_m; // of the whole way, roughly
    uint32_t work;  // polygons that were looked at, for the caller's budget
} nav_path;

typedef struct nav_query {
    nav_place from;
    nav_place to;       // with NAV_NOWHERE, the way leads as near to the position as it can
    uint32_t most_work; // 0, or anything more, is NAV_SEARCH_POLYGONS
    bool cross_hazards; // where the way round is far longer; otherwise they are only ever left
    const map *map;     // whose barriers it goes round, or NULL
} nav_query;

// Room to work in, for one thread. Nothing in it affects a later search, so a world need neither
// copy nor hash it.
typedef struct nav_search nav_search;

// For meshes of up to that many polygons. NULL without memory.
nav_search *nav_search_create(uint32_t polygon_count);
void nav_search_destroy(nav_search *search);

// From NAV_NOWHERE the path is empty. One that cannot reach its goal never ends where there is no
// way back to the spawn points, unless it starts there.
void nav_find_path(nav_search *search, const nav_mesh *mesh, const nav_query *query,
                   nav_path *path);

#endif
