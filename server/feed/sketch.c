#include "feed/sketch.h"

#include <stdlib.h>
#include <string.h>

#include "math/hash.h"

// ---- Boxes: the largest are kept. They are graded by the power of two of their size, which takes
// two passes and no sorting.

enum { GRADES = 64, GRADE_OF_ONE = 24 };

static int grade(const map_box *box) {
    vec3 side = vec3_sub(box->max, box->min);
    float size = vec3_length_squared((vec3){side.x * side.y, side.y * side.z, side.x * side.z});
    int exponent = -GRADE_OF_ONE;
    if (size > 0) frexpf(size, &exponent);
    exponent += GRADE_OF_ONE;
    return exponent < 0 ? 0 : exponent < GRADES ? exponent : GRADES - 1;
}

static size_t pick_boxes(const map_parts *parts, map_box *out) {
    size_t quota[GRADES] = {0}, room = STREAM_MAX_SHAPES, count = 0;
    for (size_t i = 0; i < parts->box_count; i++) quota[grade(&parts->boxes[i])]++;
    for (int g = GRADES - 1; g >= 0; g--) {
        if (quota[g] > room) quota[g] = room;
        room -= quota[g];
    }
    for (size_t i = 0; i < parts->box_count; i++) {
        size_t *left = &quota[grade(&parts->boxes[i])];
        if (*left == 0) continue;
        --*left;
        out[count++] = parts->boxes[i];
    }
    return count;
}

// ---- Triangles: the corners in each cell of a grid merge, and triangles that collapse are
// dropped. Keeping the largest instead would leave a finely divided floor full of holes.

enum { CELL_BITS = 20, SAMPLES = 4096, CORNER_SLOTS = 4 * STREAM_MAX_SHAPES };

static const float FINEST_CELL_M = 0.05f, COARSENING = 1.25f;

typedef struct grid {
    vec3 origin;
    float cells_a_metre;
} grid;

typedef struct corner {
    uint64_t cell; // 0 while the slot is free
    vec3 position;
} corner;

static uint64_t cell_of(grid g, vec3 point) {
    vec3 at = vec3_scale(vec3_sub(point, g.origin), g.cells_a_metre);
    return 1 + ((uint64_t)(int32_t)at.x << 2 * CELL_BITS | (uint64_t)(int32_t)at.y << CELL_BITS |
                (uint64_t)(int32_t)at.z);
}

static bool survives(grid g, const map_triangle *t) {
    uint64_t a = cell_of(g, t->a), b = cell_of(g, t->b), c = cell_of(g, t->c);
    return a != b && b != c && a != c;
}

static bool seems_to_fit(grid g, const map_parts *parts) {
    size_t survivors = 0;
    for (uint64_t i = 0; i < SAMPLES; i++)
        survivors += survives(g, &parts->triangles[hash_mix(i) % parts->triangle_count]);
    // With a margin for the sample's error, so that one pass over them all is likely to do.
    return survivors * parts->triangle_count / SAMPLES <= STREAM_MAX_SHAPES * 3 / 4;
}

// The first corner that was seen in the point's cell.
static vec3 merge(corner *corners, grid g, vec3 point) {
    uint64_t cell = cell_of(g, point);
    size_t slot = hash_mix(cell) % CORNER_SLOTS;
    while (corners[slot].cell && corners[slot].cell != cell) slot = (slot + 1) % CORNER_SLOTS;
    if (!corners[slot].cell) corners[slot] = (corner){cell, point};
    return corners[slot].position;
}

// False if too many survive.
static bool keep_survivors(grid g, const map_parts *parts, map_triangle *out, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < parts->triangle_count; i++) {
        if (!survives(g, &parts->triangles[i])) continue;
        if (*count == STREAM_MAX_SHAPES) return false;
        out[(*count)++] = parts->triangles[i];
    }
    return true;
}

static bool simplify(const map_parts *parts, vec3 origin, map_triangle *out, size_t *count) {
    if (parts->triangle_count <= STREAM_MAX_SHAPES) {
        *count = parts->triangle_count;
        if (*count) memcpy(out, parts->triangles, *count * sizeof *out);
        return true;
    }
    grid g = {origin, 1 / FINEST_CELL_M};
    while (!seems_to_fit(g, parts) || !keep_survivors(g, parts, out, count))
        g.cells_a_metre /= COARSENING;

    corner *corners = calloc(CORNER_SLOTS, sizeof *corners);
    if (!corners) return false;
    for (map_triangle *t = out; t < out + *count; t++) {
        t->a = merge(corners, g, t->a);
        t->b = merge(corners, g, t->b);
        t->c = merge(corners, g, t->c);
    }
    free(corners);
    return true;
}

static size_t at_most_all(size_t count) {
    return count < STREAM_MAX_SHAPES ? count : STREAM_MAX_SHAPES;
}

bool sketch_map(const map *m, stream_map *sketch) {
    const map_parts *parts = map_get_parts(m);
    map_box *boxes = calloc(at_most_all(parts->box_count) + 1, sizeof *boxes);
    map_triangle *triangles = calloc(at_most_all(parts->triangle_count) + 1, sizeof *triangles);
    *sketch = (stream_map){.bounds = map_bounds(m), .boxes = boxes, .triangles = triangles};
    if (!boxes || !triangles ||
        !simplify(parts, sketch->bounds.min, triangles, &sketch->triangle_count)) {
        sketch_free(sketch);
        return false;
    }
    sketch->box_count = pick_boxes(parts, boxes);
    sketch->omitted = (uint32_t)(parts->box_count - sketch->box_count + parts->triangle_count -
                                 sketch->triangle_count);
    if (stream_map_prepack(sketch)) return true;
    sketch_free(sketch);
    return false;
}

void sketch_free(stream_map *sketch) {
    free((void *)sketch->boxes);
    free((void *)sketch->triangles);
    free((void *)sketch->packed.data);
    *sketch = (stream_map){0};
}
