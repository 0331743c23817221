// The broad phase for moving things: which of many boxes overlap a box.
#ifndef SIM_GRID_H
#define SIM_GRID_H

#include "math/shapes.h"

typedef struct grid grid;

// For at most `capacity` boxes, which is at most 65,535. NULL without memory.
grid *grid_create(uint32_t capacity);
void grid_destroy(grid *g);

// Where the caller writes the boxes before grid_build.
bounds *grid_boxes(grid *g);

// `queries` is about how many will follow; for few, the grid stays a plain list.
void grid_build(grid *g, uint32_t count, uint32_t queries);

// The indices of the boxes that overlap `box`, each once and in no useful order. They stay valid
// until the next call.
const uint16_t *grid_query(grid *g, bounds box, uint32_t *count);

static inline bool bounds_contain(const bounds *outer, const bounds *inner) {
    return (outer->min.x <= inner->min.x) & (inner->max.x <= outer->max.x) &
           (outer->min.y <= inner->min.y) & (inner->max.y <= outer->max.y) &
           (outer->min.z <= inner->min.z) & (inner->max.z <= outer->max.z);
}

// Round a shape that reaches `extent` from its centre, as that moves by `motion`.
static inline bounds bounds_of_sweep(vec3 centre, vec3 motion, vec3 extent) {
    vec3 end = vec3_add(centre, motion);
    return (bounds){vec3_sub(vec3_min(centre, end), extent),
                    vec3_add(vec3_max(centre, end), extent)};
}

#endif
