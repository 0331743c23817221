// The `map` key: what a level is made of, before it is built.
#ifndef CONTENT_LEVEL_H
#define CONTENT_LEVEL_H

#include "content/content.h"
#include "map/map.h"
#include "node.h"

typedef enum built_in_rule { BUILT_IN_NEVER, BUILT_IN_IF_EMPTY, BUILT_IN_ALWAYS } built_in_rule;

typedef struct level {
    built_in_rule built_in;
    char file[FILE_PATH_BYTES];
    map_box *boxes;
    map_triangle *triangles;
    map_spawn *spawns;
    size_t box_count, triangle_count, spawn_count;
} level;

// `root` is the tree that the level came from, which gives an error its line. `wanted` is as for
// content_map, or NULL.
bool level_build(const level *l, const node *root, map_filter *wanted, void *context, map **out,
                 lockon_error *error);

#endif
