// A bounding volume hierarchy with four children a node, tested side by side.
#ifndef COMMON_BVH_H
#define COMMON_BVH_H

#include "math/shapes.h"

enum {
    BVH_WIDTH = 4,
    BVH_MAX_DEPTH = 40,
    BVH_STACK = (BVH_WIDTH - 1) * BVH_MAX_DEPTH + BVH_WIDTH,
};

#define BVH_LEAF 0x80000000u

typedef struct bvh_node {
    float side[2][3][BVH_WIDTH]; // min or max, axis, child
    uint32_t child[BVH_WIDTH];   // a node, or BVH_LEAF and an item's id
    uint32_t kinds[BVH_WIDTH];   // of all that is below; 0 for an unused child
} bvh_node;

typedef struct bvh_item {
    bounds box;
    uint32_t id, kinds;
} bvh_item;

// Returns the nodes, root first, for the caller to free; NULL without memory. Reorders `items`.
// The same items give the same tree everywhere.
bvh_node *bvh_build(bvh_item *items, size_t count);

// The same into room for `count` + 1 nodes. Returns how many it used.
uint32_t bvh_build_into(bvh_node *nodes, bvh_item *items, size_t count);

// Visits the items whose boxes a moving box may touch, roughly nearest first. It lives in this
// header so that each query compiles to one loop.
typedef struct bvh_walk {
    const bvh_node *nodes;
    uint32_t kinds;
    float limit; // the share of the motion that still matters; lower it after a hit
    float inverse[3], enter_from[3], leave_from[3];
    int enter_side[3];
    int pending;
    uint32_t child[BVH_STACK];
    float entry[BVH_STACK];
} bvh_walk;

static inline void bvh_walk_axis(bvh_walk *w, int axis, float from, float motion, float extent) {
    // The margin covers rounding anywhere in a map. A finite stand-in for 1/0 keeps NaN out.
    float reach = extent + 0.001f;
    w->inverse[axis] = fabsf(motion) > 1e-20f ? 1 / motion : 1e20f;
    w->enter_side[axis] = w->inverse[axis] < 0;
    reach = w->enter_side[axis] ? -reach : reach;
    w->enter_from[axis] = from + reach;
    w->leave_from[axis] = from - reach;
}

static inline void bvh_walk_start(bvh_walk *w, const bvh_node *nodes, vec3 from, vec3 motion,
                                  vec3 extent, uint32_t kinds) {
    w->nodes = nodes;
    w->kinds = kinds;
    w->limit = 1;
    bvh_walk_axis(w, 0, from.x, motion.x, extent.x);
    bvh_walk_axis(w, 1, from.y, motion.y, extent.y);
    bvh_walk_axis(w, 2, from.z, motion.z, extent.z);
    w->pending = 1;
    w->child[0] = 0;
    w->entry[0] = 0;
}

// Queues the children of a node that the motion meets, with the nearest on top.
static inline int bvh_walk_open(bvh_walk *w, const bvh_node *node, int pending) {
    const int sx = w->enter_side[0], sy = w->enter_side[1], sz = w->enter_side[2];
    float entry[BVH_WIDTH];
    uint32_t met[BVH_WIDTH];
#pragma GCC unroll 1 // unrolled first, it would not become vector instructions
    for (int i = 0; i < BVH_WIDTH; i++) {
        float enter_x = (node->side[sx][0][i] - w->enter_from[0]) * w->inverse[0];
        float enter_y = (node->side[sy][1][i] - w->enter_from[1]) * w->inverse[1];
        float enter_z = (node->side[sz][2][i] - w->enter_from[2]) * w->inverse[2];
        float leave_x = (node->side[1 - sx][0][i] - w->leave_from[0]) * w->inverse[0];
        float leave_y = (node->side[1 - sy][1][i] - w->leave_from[1]) * w->inverse[1];
        float leave_z = (node->side[1 - sz][2][i] - w->leave_from[2]) * w->inverse[2];
        float leave = float_min(float_min(leave_x, leave_y), float_min(leave_z, w->limit));
        entry[i] = float_max(float_max(enter_x, enter_y), float_max(enter_z, 0));
        met[i] = node->kinds[i] & w->kinds & (entry[i] <= leave ? ~0u : 0);
    }
    const int first = pending;
    for (int i = 0; i < BVH_WIDTH; i++) {
        w->child[pending] = node->child[i];
        w->entry[pending] = entry[i];
        pending += met[i] != 0;
    }
    for (int i = first, top = pending - 1; i < top; i++) {
        if (w->entry[i] >= w->entry[top]) continue;
        uint32_t child = w->child[i];
        float nearer = w->entry[i];
        w->child[i] = w->child[top], w->entry[i] = w->entry[top];
        w->child[top] = child, w->entry[top] = nearer;
    }
    return pending;
}

static inline bool bvh_walk_next(bvh_walk *w, uint32_t *id) {
    int pending = w->pending;
    while (pending > 0) {
        uint32_t child = w->child[--pending];
        if (w->entry[pending] > w->limit) continue;
        if (child & BVH_LEAF) {
            w->pending = pending;
            *id = child & ~BVH_LEAF;
            return true;
        }
        pending = bvh_walk_open(w, &w->nodes[child], pending);
    }
    w->pending = 0;
    return false;
}

#endif
