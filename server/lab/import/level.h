// From a model's tree of objects to a map, with an account of what became of each.
#ifndef IMPORT_LEVEL_H
#define IMPORT_LEVEL_H

#include "map/map.h"
#include "plan.h"

// A node of the model, or one copy of its mesh. Its name is the node's, and its role the plan's.
typedef struct level_object {
    size_t node;
    object_fate fate;
    bounds bounds; // in the map; only a point if it has no triangles or they were not read
} level_object;

typedef struct level {
    map *map;
    node_plan *plans;      // by node
    level_object *objects; // all but the groups that only hold others
    size_t object_count;
    size_t degenerate_triangles, points_and_lines;
} level;

// Takes surface kinds and spawn points from the names of objects, as docs/maps.md describes.
// `to_map` must not mirror. The level needs level_free even after a failure.
bool level_from_model(level *l, const model *m, affine to_map, lockon_error *error);

// Whether it is a zone, a pickup or a barrier.
bool level_object_is_posted(const level *l, const level_object *object);

void level_free(level *l);

#endif
