// What map.c builds and the queries read.
#ifndef COMMON_MAP_PRIVATE_H
#define COMMON_MAP_PRIVATE_H

#include "bvh.h"
#include "map/barriers.h"

// The tree's ids number the boxes first, then the triangles.
struct map {
    map_parts parts;
    bvh_node *nodes;
    const map *barriers; // those of an overlay, while any stands
    bounds extent;
    uint32_t kinds;
    uint32_t mesh_volume_kinds; // smoke and hazard, where triangles have them
    uint64_t hash;
    const map *base;                 // of an overlay, which borrows its parts and its tree
    const map_barrier *barrier_list; // in a map of barriers, one for each box
};

void map_destroy_overlay(map *m);

static inline lockon_id map_barrier_id_of(const map *m, uint32_t id) {
    return m->barrier_list ? m->barrier_list[id].id : 0;
}

static inline const map_box *map_box_of(const map *m, uint32_t id) {
    return id < m->parts.box_count ? &m->parts.boxes[id] : NULL;
}

static inline const map_triangle *map_triangle_of(const map *m, uint32_t id) {
    return &m->parts.triangles[id - m->parts.box_count];
}

static inline lockon_surface map_kind_of(const map *m, uint32_t id) {
    return id < m->parts.box_count ? m->parts.boxes[id].kind : map_triangle_of(m, id)->kind;
}

// Towards the side from which the corners run anticlockwise; twice the area long.
static inline vec3 map_triangle_cross(const map_triangle *t) {
    return vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a));
}

// map_sweep_sphere for a radius of 0.
bool map_cast_ray(const map *m, vec3 from, vec3 motion, uint32_t kinds, map_hit *hit);

// Which of `kinds` have a closed mesh round the point.
uint32_t map_meshes_around(const map *m, vec3 point, uint32_t kinds);

#endif
