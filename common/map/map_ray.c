// Rays against a map: sight, thin shots, and whether a point is inside a mesh.
#include "base/limits.h"
#include "map_private.h"

// The part of a line that is within a box, in fractions of the motion.
typedef struct span {
    float enter, leave;
    vec3 normal;
} span;

static bool narrow(span *s, float from, float motion, float low, float high, vec3 axis) {
    // A ray that runs in a face counts as within, or it could slip between two boxes that touch.
    if (motion == 0) return from >= low && from <= high;
    float at_low = (low - from) / motion, at_high = (high - from) / motion;
    float enter = float_min(at_low, at_high);
    if (enter > s->enter) {
        s->enter = enter;
        s->normal = vec3_scale(axis, motion > 0 ? -1 : 1);
    }
    s->leave = float_min(s->leave, float_max(at_low, at_high));
    return true;
}

static inline bool ray_meets_box(vec3 from, vec3 motion, const map_box *b, map_hit *hit) {
    span s = {-INFINITY, INFINITY, {0, 1, 0}};
    if (!narrow(&s, from.x, motion.x, b->min.x, b->max.x, (vec3){1, 0, 0}) ||
        !narrow(&s, from.y, motion.y, b->min.y, b->max.y, (vec3){0, 1, 0}) ||
        !narrow(&s, from.z, motion.z, b->min.z, b->max.z, (vec3){0, 0, 1}))
        return false;
    if (s.enter > s.leave || s.enter > 1 || s.leave <= 0) return false;
    *hit = (map_hit){float_max(s.enter, 0), s.normal, .kind = b->kind};
    return true;
}

// On which side of the edge from `p` to `q` the ray passes. Swapping them negates it exactly, so
// no ray slips between two triangles that share an edge.
static inline float side_of_edge(vec3 motion, vec3 p, vec3 q) {
    return vec3_dot(vec3_cross(motion, vec3_sub(q, p)), vec3_add(p, q));
}

// The normal is the triangle's own, and not of unit length.
static inline bool ray_meets_triangle(vec3 from, vec3 motion, const map_triangle *t, map_hit *hit) {
    vec3 a = vec3_sub(t->a, from), b = vec3_sub(t->b, from), c = vec3_sub(t->c, from);
    float u = side_of_edge(motion, a, b), v = side_of_edge(motion, b, c);
    float w = side_of_edge(motion, c, a);
    if (float_min(u, float_min(v, w)) < 0 && float_max(u, float_max(v, w)) > 0) return false;
    vec3 normal = map_triangle_cross(t);
    float closing = vec3_dot(normal, motion);
    if (closing == 0) return false;
    float fraction = vec3_dot(normal, a) / closing;
    if (!(fraction >= 0 && fraction <= 1)) return false;
    *hit = (map_hit){fraction, normal, .kind = t->kind};
    return true;
}

static inline bool ray_meets(const map *m, uint32_t id, vec3 from, vec3 motion, map_hit *hit) {
    const map_box *box = map_box_of(m, id);
    return box ? ray_meets_box(from, motion, box, hit)
               : ray_meets_triangle(from, motion, map_triangle_of(m, id), hit);
}

// NOLINTNEXTLINE(misc-no-recursion): barriers have no barriers
bool map_cast_ray(const map *m, vec3 from, vec3 motion, uint32_t kinds, map_hit *hit) {
    bvh_walk walk;
    bvh_walk_start(&walk, m->nodes, from, motion, (vec3){0}, kinds);
    map_hit first = {.fraction = INFINITY}, next;
    for (uint32_t id; bvh_walk_next(&walk, &id);) {
        if (!ray_meets(m, id, from, motion, &next) || next.fraction >= first.fraction) continue;
        first = next;
        first.barrier_id = map_barrier_id_of(m, id);
        walk.limit = next.fraction;
    }
    if (m->barriers && map_cast_ray(m->barriers, from, motion, kinds, &next) &&
        next.fraction < first.fraction)
        first = next;
    if (first.fraction > 1) return false;
    float towards = vec3_dot(first.normal, motion) > 0 ? -1 : 1;
    first.normal = vec3_scale(first.normal, towards / vec3_length(first.normal));
    *hit = first;
    return true;
}

// Whether a ray out of the map leaves meshes of one kind more often than it enters them.
static bool leaves_mesh(const map *m, vec3 point, vec3 motion, uint32_t kind) {
    bvh_walk walk;
    bvh_walk_start(&walk, m->nodes, point, motion, (vec3){0}, kind);
    int exits = 0;
    map_hit hit;
    for (uint32_t id; bvh_walk_next(&walk, &id);) {
        if (map_box_of(m, id) || !ray_meets(m, id, point, motion, &hit)) continue;
        exits += vec3_dot(hit.normal, motion) > 0 ? 1 : -1;
    }
    return exits > 0;
}

uint32_t map_meshes_around(const map *m, vec3 point, uint32_t kinds) {
    // Askew, so as not to run through the edges of shapes on a grid, where a crossing counts twice.
    const vec3 up = vec3_scale((vec3){0.01371f, 1, 0.02953f}, 4 * MAX_MAP_EXTENT_M);
    uint32_t around = 0;
    kinds &= m->mesh_volume_kinds;
    for (uint32_t kind = 1; kind <= kinds; kind <<= 1) {
        // Both ways, or an open sheet would hold all that is below it.
        if (kinds & kind && leaves_mesh(m, point, up, kind) &&
            leaves_mesh(m, point, vec3_scale(up, -1), kind))
            around |= kind;
    }
    return around;
}

static uint32_t first_barrier_part(const map *m) {
    return (uint32_t)(m->parts.box_count + m->parts.triangle_count);
}

// With `first`, stops at the first part that it finds, and names it there.
// NOLINTNEXTLINE(misc-no-recursion): barriers have no barriers
static uint32_t find_crossed(const map *m, vec3 from, vec3 to, uint32_t kinds, uint32_t *first) {
    kinds &= m->kinds;
    if (kinds == 0) return 0;
    vec3 motion = vec3_sub(to, from);
    bvh_walk walk;
    bvh_walk_start(&walk, m->nodes, from, motion, (vec3){0}, kinds);
    map_hit hit;
    for (uint32_t id; bvh_walk_next(&walk, &id);) {
        // A point that lies on a surface can be seen.
        if (!ray_meets(m, id, from, motion, &hit) || hit.fraction == 1) continue;
        walk.kinds &= ~(1u << hit.kind);
        if (first) *first = id;
        if (first || walk.kinds == 0) return kinds & ~walk.kinds;
    }
    uint32_t barrier = 0;
    if (m->barriers && find_crossed(m->barriers, from, to, walk.kinds, &barrier)) {
        walk.kinds &= ~(uint32_t)MAP_WALL;
        if (first) *first = first_barrier_part(m) + barrier;
    }
    uint32_t crossed = kinds & ~walk.kinds;
    if (walk.kinds & m->mesh_volume_kinds) crossed |= map_meshes_around(m, from, walk.kinds);
    return crossed;
}

bool map_blocked(const map *m, vec3 from, vec3 to, uint32_t kinds) {
    uint32_t part;
    return find_crossed(m, from, to, kinds, &part) != 0;
}

const map_box *map_part_box(const map *m, uint32_t part) {
    if (part < first_barrier_part(m)) return map_box_of(m, part);
    return m->barriers ? map_box_of(m->barriers, part - first_barrier_part(m)) : NULL;
}

bool map_part_blocks(const map *m, uint32_t part, vec3 from, vec3 to, uint32_t kinds) {
    const map_box *box = map_part_box(m, part);
    if (!box && part >= first_barrier_part(m)) return false;
    vec3 motion = vec3_sub(to, from);
    map_hit hit;
    // Not through ray_meets: inlined here, the work for a normal drops out.
    bool met = box ? ray_meets_box(from, motion, box, &hit)
                   : ray_meets_triangle(from, motion, map_triangle_of(m, part), &hit) &&
                         map_triangle_has_area(map_triangle_of(m, part));
    return met && hit.fraction != 1 && kinds >> hit.kind & 1;
}

bool map_find_blocker(const map *m, vec3 from, vec3 to, uint32_t kinds, uint32_t *part) {
    if (map_part_blocks(m, *part, from, to, kinds)) return true;
    *part = MAP_NO_PART;
    return find_crossed(m, from, to, kinds, part) != 0;
}

uint32_t map_crossed(const map *m, vec3 from, vec3 to, uint32_t kinds) {
    return find_crossed(m, from, to, kinds, NULL);
}
