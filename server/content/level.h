// The `map` key: what a level is made of, before it is built.
#ifndef CONTENT_LEVEL_H
#define CONTENT_LEVEL_H

#include "common/map.h"
#include "node.h"

typedef enum level_base { LEVEL_EMPTY, LEVEL_ARENA } level_base;

typedef struct level {
    level_base base;
    char file[FILE_PATH_BYTES];
    map_box *boxes;
    map_triangle *triangles;
    map_spawn *spawns;
    size_t box_count, triangle_count, spawn_count;
} level;

// `root` is the tree that the level came from, which gives an error its line.
map *level_build(const level *l, const node *root, lockon_error *error);

#endif
