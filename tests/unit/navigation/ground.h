// Small levels, baked, and a body that follows paths across them with the real movement code.
#ifndef TEST_GROUND_H
#define TEST_GROUND_H

#include <criterion/criterion.h>

#include "bake/bake.h"
#include "navigation/search.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BOX(x0, y0, z0, x1, y1, z1) \
    { {x0, y0, z0}, {x1, y1, z1}, LOCKON_SURFACE_WALL }

typedef struct ground {
    map *map;
    navigation *navigation;
    const nav_mesh *mesh;
    nav_search *search;
    movement_settings movement;
} ground;

extern const body_settings person;
extern const movement_settings runner, plodder; // the second cannot jump

ground ground_bake(map_parts parts, movement_settings movement);
ground ground_of_boxes(const map_box *boxes, size_t count, movement_settings movement);
void ground_free(ground *g);

nav_path ground_path(const ground *g, vec3 from, vec3 to);

// Whether the body gets there within a minute, without touching a hazard.
bool ground_travel(const ground *g, vec3 from, vec3 to);

// The 12 triangles of a closed block, facing outwards.
void block_triangles(vec3 min, vec3 max, map_triangle *out);

#endif
