// The barriers of an overlay are a small map of their own, whose tree is rebuilt when they change.
#include "map/barriers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "map_private.h"

typedef struct overlay {
    map whole; // first, so that the one converts to the other
    map standing;
    uint32_t capacity;
    map_barrier *barriers;
    map_box *boxes;
    bvh_item *items;
} overlay;

map *map_create_overlay(const map *base, uint32_t capacity) {
    assert(!base->base && capacity > 0);
    overlay *o = malloc(sizeof *o);
    if (!o) return NULL;
    *o = (overlay){.whole = *base,
                   .standing.nodes = malloc((capacity + (size_t)1) * sizeof(bvh_node)),
                   .capacity = capacity,
                   .barriers = malloc(capacity * sizeof(map_barrier)),
                   .boxes = malloc(capacity * sizeof(map_box)),
                   .items = malloc(capacity * sizeof(bvh_item))};
    o->whole.base = base;
    o->standing.parts.boxes = o->boxes;
    o->standing.barrier_list = o->barriers;
    o->standing.kinds = MAP_WALL;
    if (o->standing.nodes && o->barriers && o->boxes && o->items) return &o->whole;
    map_destroy_overlay(&o->whole);
    return NULL;
}

void map_destroy_overlay(map *m) {
    overlay *o = (overlay *)m;
    free(o->standing.nodes);
    free(o->barriers);
    free(o->boxes);
    free(o->items);
    free(o);
}

void map_set_barriers(map *m, const map_barrier *barriers, uint32_t count) {
    overlay *o = (overlay *)m;
    assert(m->base && count <= o->capacity);
    if (count == o->standing.parts.box_count &&
        (!count || memcmp((const char *)barriers, o->barriers, count * sizeof *barriers) == 0))
        return;
    for (uint32_t i = 0; i < count; i++) {
        o->barriers[i] = barriers[i];
        o->boxes[i] = (map_box){barriers[i].box.min, barriers[i].box.max, LOCKON_SURFACE_WALL};
        o->items[i] = (bvh_item){barriers[i].box, i, MAP_WALL};
    }
    o->standing.parts.box_count = count;
    bvh_build_into(o->standing.nodes, o->items, count);
    m->barriers = count ? &o->standing : NULL;
    m->kinds = m->base->kinds | (count ? MAP_WALL : 0);
}

const map *map_base(const map *m) {
    return m->base ? m->base : m;
}

const map *map_barriers(const map *m) {
    return m->barriers;
}

uint32_t map_find_barriers(const map *m, bounds space, map_barrier *found, uint32_t capacity) {
    if (!m->barriers) return 0;
    vec3 extent = vec3_scale(vec3_sub(space.max, space.min), 0.5f);
    bvh_walk walk;
    bvh_walk_start(&walk, m->barriers->nodes, vec3_add(space.min, extent), (vec3){0}, extent,
                   MAP_WALL);
    uint32_t count = 0;
    for (uint32_t id; count < capacity && bvh_walk_next(&walk, &id);)
        found[count++] = m->barriers->barrier_list[id];
    return count;
}
