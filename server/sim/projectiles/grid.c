// Square cells over the ground plane, which wrap round, so the grid needs no bounds and a stray
// projectile far away does not stretch it. It is rebuilt each tick by a counting sort.
#include "projectiles/grid.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE = 128,    // cells; a power of two
    MAX_SPAN = 2,      // a box that is more cells across than this is kept in the list instead
    LIST_UP_TO = 1024, // boxes times queries
};

typedef struct cell_range {
    int32_t x0, z0, x1, z1;
} cell_range;

struct grid {
    uint32_t side; // 0 while every box is in the list
    float cells_per_m;
    uint32_t list_count;
    bounds *boxes;
    cell_range *ranges;
    uint32_t *starts; // of each cell's entries, and the end of the last
    uint16_t *entries, *list, *found;
    uint32_t count;
};

static uint32_t side_for(uint32_t count) {
    uint32_t side = 16;
    while (side < MAX_SIDE && side * side < 16 * count) side *= 2;
    return side;
}

grid *grid_create(uint32_t capacity) {
    assert(capacity <= UINT16_MAX);
    grid *g = calloc(1, sizeof *g);
    if (!g) return NULL;
    size_t room = capacity + (size_t)1, side = side_for(capacity);
    g->boxes = malloc(room * sizeof *g->boxes);
    g->ranges = malloc(room * sizeof *g->ranges);
    g->starts = malloc((side * side + 1) * sizeof *g->starts);
    g->entries = malloc(room * MAX_SPAN * MAX_SPAN * sizeof *g->entries);
    g->list = malloc(room * sizeof *g->list);
    g->found = malloc(room * sizeof *g->found);
    if (g->boxes && g->ranges && g->starts && g->entries && g->list && g->found) return g;
    grid_destroy(g);
    return NULL;
}

void grid_destroy(grid *g) {
    if (!g) return;
    free(g->boxes);
    free(g->ranges);
    free(g->starts);
    free(g->entries);
    free(g->list);
    free(g->found);
    free(g);
}

bounds *grid_boxes(grid *g) {
    return g->boxes;
}

// Never falls as the coordinate rises, which is all that the queries rely on.
static int32_t cell_of(const grid *g, float coordinate) {
    return (int32_t)(float_clamp(coordinate * g->cells_per_m, -65536, 65536) + 65536);
}

static cell_range range_of(const grid *g, bounds box) {
    return (cell_range){cell_of(g, box.min.x), cell_of(g, box.min.z), cell_of(g, box.max.x),
                        cell_of(g, box.max.z)};
}

static uint32_t cell_index(const grid *g, int32_t x, int32_t z) {
    return ((uint32_t)z & (g->side - 1)) * g->side + ((uint32_t)x & (g->side - 1));
}

static bool spans_more_than(cell_range r, int32_t cells) {
    return r.x1 - r.x0 >= cells || r.z1 - r.z0 >= cells;
}

static float cell_size_m(const grid *g) {
    float total_m = 0;
    for (uint32_t i = 0; i < g->count; i++) {
        vec3 size = vec3_sub(g->boxes[i].max, g->boxes[i].min);
        total_m += float_max(size.x, size.z);
    }
    return float_clamp(2 * total_m / (float)g->count, 0.5f, 1000);
}

void grid_build(grid *g, uint32_t count, uint32_t queries) {
    g->count = count;
    g->side = g->list_count = 0;
    if ((uint64_t)count * queries <= LIST_UP_TO) return;

    g->side = side_for(count);
    g->cells_per_m = 1 / cell_size_m(g);
    uint32_t cells = g->side * g->side;
    memset(g->starts, 0, (cells + 1) * sizeof *g->starts);
    for (uint32_t i = 0; i < count; i++) {
        cell_range *r = &g->ranges[i];
        *r = range_of(g, g->boxes[i]);
        if (spans_more_than(*r, MAX_SPAN)) {
            g->list[g->list_count++] = (uint16_t)i;
            r->z1 = r->z0 - 1;
        }
        for (int32_t z = r->z0; z <= r->z1; z++)
            for (int32_t x = r->x0; x <= r->x1; x++) g->starts[cell_index(g, x, z)]++;
    }
    for (uint32_t cell = 1; cell <= cells; cell++) g->starts[cell] += g->starts[cell - 1];
    for (uint32_t i = 0; i < count; i++) {
        cell_range r = g->ranges[i];
        for (int32_t z = r.z0; z <= r.z1; z++)
            for (int32_t x = r.x0; x <= r.x1; x++)
                g->entries[--g->starts[cell_index(g, x, z)]] = (uint16_t)i;
    }
}

static bool overlap(const bounds *a, const bounds *b) {
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) &
           (b->min.y <= a->max.y) & (a->min.z <= b->max.z) & (b->min.z <= a->max.z);
}

// A box that shares several cells with the query is reported from the first of them alone.
static uint32_t query_cell(grid *g, const bounds *box, cell_range r, int32_t x, int32_t z,
                           uint32_t found) {
    uint32_t cell = cell_index(g, x, z);
    for (uint32_t at = g->starts[cell]; at < g->starts[cell + 1]; at++) {
        uint16_t i = g->entries[at];
        if (!overlap(box, &g->boxes[i])) continue;
        cell_range own = g->ranges[i];
        if (x == (own.x0 > r.x0 ? own.x0 : r.x0) && z == (own.z0 > r.z0 ? own.z0 : r.z0))
            g->found[found++] = i;
    }
    return found;
}

const uint16_t *grid_query(grid *g, bounds box, uint32_t *count) {
    uint32_t found = 0;
    cell_range r = g->side ? range_of(g, box) : (cell_range){0};
    if (!g->side || spans_more_than(r, (int32_t)g->side / 2)) {
        for (uint32_t i = 0; i < g->count; i++)
            if (overlap(&box, &g->boxes[i])) g->found[found++] = (uint16_t)i;
    } else {
        for (uint32_t at = 0; at < g->list_count; at++)
            if (overlap(&box, &g->boxes[g->list[at]])) g->found[found++] = g->list[at];
        for (int32_t z = r.z0; z <= r.z1; z++)
            for (int32_t x = r.x0; x <= r.x1; x++) found = query_cell(g, &box, r, x, z, found);
    }
    *count = found;
    return g->found;
}
