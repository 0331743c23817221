// Spheres and capsules against a map. Everything here rests on one measure: the gap between a
// body's upright axis and a box or a triangle.
#include "map_private.h"

#define TOUCH_M 0.0002f
#define OVERLAP_M 0.001f
#define CAUGHT_M 0.003f // deeper into a barrier than rounding can leave a body

// So that a map without barriers gets a loop of its own, and pays nothing for them.
#define INLINED __attribute__((always_inline)) static inline

enum { MAX_ADVANCES = 24, MAX_PUSHES = 8 };

typedef struct gap {
    float distance; // 0 or less where the axis itself enters the shape
    vec3 normal;    // the way in which the distance grows fastest
} gap;

static gap gap_along(vec3 offset, vec3 fallback) {
    float distance = vec3_length(offset);
    return (gap){distance, distance > 1e-9f ? vec3_scale(offset, 1 / distance) : fallback};
}

static gap box_gap(const map_box *b, vec3 centre, float half) {
    bounds grown = {{b->min.x, b->min.y - half, b->min.z}, {b->max.x, b->max.y + half, b->max.z}};
    gap outside = gap_along(vec3_sub(centre, bounds_nearest(grown, centre)), (vec3){0, 1, 0});
    if (outside.distance > 0) return outside;
    const gap faces[] = {
        {centre.y - grown.max.y, {0, 1, 0}},  {centre.x - grown.max.x, {1, 0, 0}},
        {grown.min.x - centre.x, {-1, 0, 0}}, {centre.z - grown.max.z, {0, 0, 1}},
        {grown.min.z - centre.z, {0, 0, -1}}, {grown.min.y - centre.y, {0, -1, 0}},
    };
    gap nearest = faces[0];
    for (size_t i = 1; i < sizeof faces / sizeof *faces; i++)
        if (faces[i].distance > nearest.distance) nearest = faces[i];
    return nearest;
}

static bool over_triangle(const vec3 corners[3], vec3 normal, vec3 point) {
    for (int i = 0; i < 3; i++) {
        vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(point, corners[i])), normal) < 0) return false;
    }
    return true;
}

// Past `enough`, any lower bound on the distance will do, and the plane gives one cheaply.
static gap triangle_gap(const map_triangle *t, vec3 centre, float half, float enough) {
    // From the body's centre, so that a far corner of the map is as exact as the middle.
    const vec3 corners[3] = {vec3_sub(t->a, centre), vec3_sub(t->b, centre),
                             vec3_sub(t->c, centre)};
    vec3 cross = map_triangle_cross(t);
    float height = -vec3_dot(cross, corners[0]);
    float scale = (height < 0 ? -1 : 1) / vec3_length(cross);
    gap face = {.normal = vec3_scale(cross, scale)};
    face.distance = height * scale - half * fabsf(face.normal.y);
    if (face.distance > enough) return face;

    // The point of the axis that is nearest to the plane, or in it.
    vec3 nearest = {0, face.normal.y > 0 ? -half : half, 0};
    if (face.distance < 0) nearest.y = -height * scale / face.normal.y;
    if (over_triangle(corners, cross, nearest)) return face;

    vec3 shortest = {INFINITY, 0, 0};
    for (int i = 0; i < 3; i++) {
        vec3 offset =
            segments_gap((vec3){0, -half, 0}, (vec3){0, half, 0}, corners[i], corners[(i + 1) % 3]);
        if (vec3_length_squared(offset) < vec3_length_squared(shortest)) shortest = offset;
    }
    return gap_along(shortest, face.normal);
}

static inline gap gap_to(const map *m, uint32_t id, vec3 centre, float half, float enough) {
    const map_box *box = map_box_of(m, id);
    return box ? box_gap(box, centre, half)
               : triangle_gap(map_triangle_of(m, id), centre, half, enough);
}

static void start_walk(bvh_walk *walk, const map *m, capsule body, vec3 motion, uint32_t kinds) {
    vec3 extent = {body.radius, body.radius + capsule_half_axis(body), body.radius};
    bvh_walk_start(walk, m->nodes, body.centre, motion, extent, kinds);
}

// Newton's method on the gap. Along a straight path the gap to a convex shape is a convex function,
// so a step never passes the first contact, and against a face the first step is exact.
INLINED bool advance(const map *m, uint32_t id, capsule body, vec3 motion, float limit,
                     map_hit *hit) {
    const float half = capsule_half_axis(body);
    const float touch = float_min(TOUCH_M, body.radius * 0.5f);
    const float grazing = 1e-5f * (fabsf(motion.x) + fabsf(motion.y) + fabsf(motion.z));
    float fraction = 0;
    for (int step = 1;; step++) {
        vec3 centre = vec3_add_scaled(body.centre, motion, fraction);
        gap g = gap_to(m, id, centre, half, body.radius + touch);
        float room = g.distance - body.radius, closing = -vec3_dot(g.normal, motion);
        bool buried = g.distance <= 0;
        if (!buried && closing <= grazing) return false;
        if (buried || room <= touch || step == MAX_ADVANCES) {
            *hit = (map_hit){fraction, g.normal, map_kind_of(m, id), map_barrier_id_of(m, id)};
            return true;
        }
        if (room - touch > closing * (limit - fraction)) return false;
        fraction = float_min(fraction + room / closing, limit);
    }
}

static float distance_to_barrier(const map *m, uint32_t id, capsule body) {
    return box_gap(map_box_of(m, id), body.centre, capsule_half_axis(body)).distance;
}

// Improves on `hit` if one was `found` already. With `lets_out`, it ignores what holds the axis.
INLINED bool sweep_parts(const map *m, capsule body, vec3 motion, uint32_t kinds, bool lets_out,
                         bool found, map_hit *hit) {
    bvh_walk walk;
    start_walk(&walk, m, body, motion, kinds);
    if (found) walk.limit = hit->fraction;
    map_hit next;
    for (uint32_t id; bvh_walk_next(&walk, &id);) {
        if (lets_out && distance_to_barrier(m, id, body) <= 0) continue;
        if (!advance(m, id, body, motion, walk.limit, &next)) continue;
        // Of contacts at the same moment, the most head-on is a face rather than a seam beside it.
        if (found && next.fraction == hit->fraction &&
            vec3_dot(next.normal, motion) >= vec3_dot(hit->normal, motion))
            continue;
        *hit = next;
        walk.limit = next.fraction;
        found = true;
    }
    return found;
}

__attribute__((noinline)) static bool sweep_overlay(const map *m, capsule body, vec3 motion,
                                                    uint32_t kinds, bool lets_out, map_hit *hit) {
    bool found = false;
    for (const map *layer = m; layer; layer = layer->barriers)
        found = sweep_parts(layer, body, motion, kinds, lets_out && layer != m, found, hit);
    return found;
}

bool map_sweep_capsule(const map *m, capsule body, vec3 motion, uint32_t kinds, map_hit *hit) {
    if (m->barriers) return sweep_overlay(m, body, motion, kinds, true, hit);
    return sweep_parts(m, body, motion, kinds, false, false, hit);
}

bool map_sweep_sphere(const map *m, vec3 from, vec3 motion, float radius, uint32_t kinds,
                      map_hit *hit) {
    if (radius < OVERLAP_M) return map_cast_ray(m, from, motion, kinds, hit);
    const capsule ball = {from, radius, 0};
    return m->barriers ? sweep_overlay(m, ball, motion, kinds, false, hit)
                       : map_sweep_capsule(m, ball, motion, kinds, hit);
}

// NOLINTNEXTLINE(misc-no-recursion): barriers have no barriers
uint32_t map_overlaps(const map *m, capsule body, uint32_t kinds) {
    kinds &= m->kinds;
    if (kinds == 0) return 0;
    bvh_walk walk;
    start_walk(&walk, m, body, (vec3){0}, kinds);
    for (uint32_t id; walk.kinds != 0 && bvh_walk_next(&walk, &id);) {
        gap g = gap_to(m, id, body.centre, capsule_half_axis(body), body.radius);
        if (g.distance < body.radius - OVERLAP_M) walk.kinds &= ~(1u << map_kind_of(m, id));
    }
    if (m->barriers) walk.kinds &= ~map_overlaps(m->barriers, body, walk.kinds);
    return (kinds & ~walk.kinds) | map_meshes_around(m, body.centre, walk.kinds);
}

// NOLINTNEXTLINE(misc-no-recursion): barriers have no barriers
bool map_is_clear(const map *m, bounds space, uint32_t kinds) {
    vec3 extent = vec3_scale(vec3_sub(space.max, space.min), 0.5f);
    bvh_walk walk;
    bvh_walk_start(&walk, m->nodes, vec3_add(space.min, extent), (vec3){0}, extent, kinds);
    uint32_t id;
    return !bvh_walk_next(&walk, &id) && (!m->barriers || map_is_clear(m->barriers, space, kinds));
}

// Improves on `deepest`. It ignores what the body was caught in at `start`, unless that is NULL.
INLINED gap deepest_overlap(const map *m, capsule body, const vec3 *start, gap deepest) {
    bvh_walk walk;
    start_walk(&walk, m, body, (vec3){0}, MAP_SOLID);
    for (uint32_t id; bvh_walk_next(&walk, &id);) {
        if (start && distance_to_barrier(m, id, (capsule){*start, body.radius, body.height}) <
                         body.radius - CAUGHT_M)
            continue;
        gap g = gap_to(m, id, body.centre, capsule_half_axis(body), body.radius);
        if (g.distance < deepest.distance) deepest = g;
    }
    return deepest;
}

static bool push_out(const map *m, capsule *body, const vec3 *start) {
    capsule moved = *body;
    for (int push = 0; push <= MAX_PUSHES; push++) {
        gap g = deepest_overlap(m, moved, NULL, (gap){INFINITY, {0, 1, 0}});
        if (m->barriers) g = deepest_overlap(m->barriers, moved, start, g);
        if (g.distance >= moved.radius - OVERLAP_M) {
            *body = moved;
            return true;
        }
        moved.centre =
            vec3_add_scaled(moved.centre, g.normal, moved.radius - g.distance + OVERLAP_M);
    }
    return false;
}

bool map_push_out(const map *m, capsule *body) {
    return push_out(m, body, NULL);
}

bool map_push_out_since(const map *m, capsule *body, vec3 start) {
    return push_out(m, body, &start);
}
