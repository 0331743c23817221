#include "bvh.h"

#include <stdlib.h>

enum {
    BINS = 16,
    // From here on ranges are simply halved, which ends within BVH_MAX_DEPTH for 4^12 items
    // however they lie.
    HALVING_DEPTH = BVH_MAX_DEPTH - 13,
};

typedef struct range {
    bvh_item *items;
    size_t count;
    bounds box;
    uint32_t kinds;
} range;

typedef struct bin {
    bounds box;
    size_t count;
} bin;

// A plane between two bins along an axis.
typedef struct split {
    int axis, first_upper_bin;
    float low, bins_per_m, cost;
} split;

static const bounds no_bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static float component(vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static float centre_along(const bvh_item *item, int axis) {
    return (component(item->box.min, axis) + component(item->box.max, axis)) * 0.5f;
}

static float half_area(bounds b) {
    vec3 size = vec3_sub(b.max, b.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static range range_of(bvh_item *items, size_t count) {
    range r = {items, count, no_bounds, 0};
    for (size_t i = 0; i < count; i++) {
        r.box = bounds_union(r.box, items[i].box);
        r.kinds |= items[i].kinds;
    }
    return r;
}

static int bin_index(const split *s, const bvh_item *item) {
    return (int)float_clamp((centre_along(item, s->axis) - s->low) * s->bins_per_m, 0, BINS - 1);
}

static bin bin_union(bin a, bin b) {
    return (bin){bounds_union(a.box, b.box), a.count + b.count};
}

// The plane that leaves the least area times items on its two sides.
static split best_split_along(const range *r, int axis) {
    split s = {.axis = axis, .low = INFINITY, .cost = INFINITY};
    float high = -INFINITY;
    for (size_t i = 0; i < r->count; i++) {
        s.low = float_min(s.low, centre_along(&r->items[i], axis));
        high = float_max(high, centre_along(&r->items[i], axis));
    }
    if (high - s.low < 1e-6f) return s;
    s.bins_per_m = BINS / (high - s.low);

    bin bins[BINS], upper[BINS];
    for (int i = 0; i < BINS; i++) bins[i] = (bin){no_bounds, 0};
    for (size_t i = 0; i < r->count; i++) {
        bin *b = &bins[bin_index(&s, &r->items[i])];
        *b = bin_union(*b, (bin){r->items[i].box, 1});
    }
    upper[BINS - 1] = bins[BINS - 1];
    for (int i = BINS - 2; i > 0; i--) upper[i] = bin_union(upper[i + 1], bins[i]);
    bin lower = bins[0];
    for (int i = 1; i < BINS; lower = bin_union(lower, bins[i++])) {
        if (lower.count == 0 || upper[i].count == 0) continue;
        float cost = half_area(lower.box) * (float)lower.count +
                     half_area(upper[i].box) * (float)upper[i].count;
        if (cost < s.cost) s.cost = cost, s.first_upper_bin = i;
    }
    return s;
}

// Reorders the range into two parts, neither empty, and returns the size of the first.
static size_t partition(const range *r, int depth) {
    split best = {.cost = INFINITY};
    for (int axis = 0; axis < 3 && depth < HALVING_DEPTH && r->count > 2; axis++) {
        split s = best_split_along(r, axis);
        if (s.cost < best.cost) best = s;
    }
    if (best.first_upper_bin == 0) return r->count / 2;
    size_t lower = 0;
    for (size_t i = 0; i < r->count; i++) {
        if (bin_index(&best, &r->items[i]) >= best.first_upper_bin) continue;
        bvh_item item = r->items[i];
        r->items[i] = r->items[lower];
        r->items[lower++] = item;
    }
    return lower;
}

static float need_to_split(const range *r, int depth) {
    if (r->count < 2) return -1;
    return depth < HALVING_DEPTH ? half_area(r->box) : (float)r->count;
}

static int divide(range whole, int depth, range parts[BVH_WIDTH]) {
    int count = whole.count > 0;
    parts[0] = whole;
    while (count < BVH_WIDTH) {
        range *widest = &parts[0];
        for (int i = 1; i < count; i++)
            if (need_to_split(&parts[i], depth) > need_to_split(widest, depth)) widest = &parts[i];
        if (widest->count < 2) break;
        size_t lower = partition(widest, depth);
        parts[count++] = range_of(widest->items + lower, widest->count - lower);
        *widest = range_of(widest->items, lower);
    }
    return count;
}

static uint32_t build_node(bvh_node *nodes, uint32_t *used, range whole, int depth) {
    uint32_t index = (*used)++;
    bvh_node node = {0};
    range parts[BVH_WIDTH];
    int count = divide(whole, depth, parts);
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            node.side[0][axis][i] = component(parts[i].box.min, axis);
            node.side[1][axis][i] = component(parts[i].box.max, axis);
        }
        node.kinds[i] = parts[i].kinds;
        node.child[i] = parts[i].count == 1 ? BVH_LEAF | parts[i].items->id
                                            : build_node(nodes, used, parts[i], depth + 1);
    }
    nodes[index] = node;
    return index;
}

uint32_t bvh_build_into(bvh_node *nodes, bvh_item *items, size_t count) {
    uint32_t used = 0;
    build_node(nodes, &used, range_of(items, count), 0);
    return used;
}

bvh_node *bvh_build(bvh_item *items, size_t count) {
    // Every node but an only one has at least two children.
    bvh_node *nodes = malloc((count + 1) * sizeof *nodes);
    if (!nodes) return NULL;
    uint32_t used = bvh_build_into(nodes, items, count);
    bvh_node *fitted = realloc(nodes, used * sizeof *nodes);
    return fitted ? fitted : nodes;
}
