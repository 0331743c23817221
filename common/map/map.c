// Checking a map's parts and indexing them.
#include <stdlib.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/names.h"
#include "map_private.h"
#include "math/hash.h"

static bool check_count(size_t count, size_t limit, const char *what, lockon_error *error) {
    if (count <= limit) return true;
    return error_fail(error, "the map has %zu %s; the limit is %zu", count, what, limit);
}

static bool check_point(vec3 p, const char *what, size_t index, lockon_error *error) {
    if (!vec3_is_finite(p))
        return error_fail(error, "%s %zu has a coordinate that is NaN or infinite", what,
                          index + 1);
    float farthest = float_max(fabsf(p.x), float_max(fabsf(p.y), fabsf(p.z)));
    if (farthest <= MAX_MAP_EXTENT_M) return true;
    return error_fail(error, "%s %zu reaches %g m from the origin; the limit is %d m", what,
                      index + 1, farthest, MAX_MAP_EXTENT_M);
}

static bool check_kind(lockon_surface kind, const char *what, size_t index, lockon_error *error) {
    if ((uint32_t)kind < surface_names.count) return true;
    return error_fail(error, "%s %zu has the unknown surface kind %u", what, index + 1, kind);
}

static bool check_triangle(const map_triangle *t, size_t i, lockon_error *error) {
    return check_point(t->a, "triangle", i, error) && check_point(t->b, "triangle", i, error) &&
           check_point(t->c, "triangle", i, error) && check_kind(t->kind, "triangle", i, error);
}

static bool check_box(const map_box *b, size_t i, lockon_error *error) {
    if (!check_point(b->min, "box", i, error) || !check_point(b->max, "box", i, error))
        return false;
    if (b->min.x > b->max.x || b->min.y > b->max.y || b->min.z > b->max.z)
        return error_fail(error, "box %zu has a min that is greater than its max", i + 1);
    return check_kind(b->kind, "box", i, error);
}

static bool check_spawn(const map_spawn *s, size_t i, lockon_error *error) {
    if (!isfinite(s->yaw_deg))
        return error_fail(error, "spawn point %zu has a yaw that is NaN or infinite", i + 1);
    if (s->team > MAX_TEAMS)
        return error_fail(error, "spawn point %zu is for team %u; the limit is %d", i + 1, s->team,
                          MAX_TEAMS);
    return check_point(s->position, "spawn point", i, error);
}

static bool check_parts(const map_parts *p, lockon_error *error) {
    for (size_t i = 0; i < p->triangle_count; i++)
        if (!check_triangle(&p->triangles[i], i, error)) return false;
    for (size_t i = 0; i < p->box_count; i++)
        if (!check_box(&p->boxes[i], i, error)) return false;
    for (size_t i = 0; i < p->spawn_count; i++)
        if (!check_spawn(&p->spawns[i], i, error)) return false;
    return true;
}

bool map_triangle_has_area(const map_triangle *t) {
    // Relative to its sides, because rounding gives three points in a line a little area.
    float sides = vec3_length_squared(vec3_sub(t->b, t->a)) * //
                  vec3_length_squared(vec3_sub(t->c, t->a));
    return vec3_length_squared(map_triangle_cross(t)) > float_max(sides * 1e-12f, 1e-16f);
}

static uint64_t hash_parts(const map_parts *p) {
    uint64_t h = hash_u64(hash_u64(HASH_START, p->triangle_count), p->box_count);
    for (size_t i = 0; i < p->triangle_count; i++) {
        const map_triangle *t = &p->triangles[i];
        h = hash_u64(hash_vec3(hash_vec3(hash_vec3(h, t->a), t->b), t->c), t->kind);
    }
    for (size_t i = 0; i < p->box_count; i++)
        h = hash_u64(hash_vec3(hash_vec3(h, p->boxes[i].min), p->boxes[i].max), p->boxes[i].kind);
    for (size_t i = 0; i < p->spawn_count; i++) {
        const map_spawn *s = &p->spawns[i];
        h = hash_u64(hash_float(hash_vec3(h, s->position), s->yaw_deg), s->team);
    }
    return h;
}

static bool index_parts(map *m) {
    const map_parts *p = &m->parts;
    bvh_item *items = malloc((p->box_count + p->triangle_count + 1) * sizeof *items);
    if (!items) return false;
    size_t count = 0;
    for (uint32_t i = 0; i < p->box_count; i++)
        items[count++] = (bvh_item){{p->boxes[i].min, p->boxes[i].max}, i, 1u << p->boxes[i].kind};
    for (uint32_t i = 0; i < p->triangle_count; i++) {
        const map_triangle *t = &p->triangles[i];
        if (!map_triangle_has_area(t)) continue;
        bounds box = {vec3_min(t->a, vec3_min(t->b, t->c)), vec3_max(t->a, vec3_max(t->b, t->c))};
        items[count++] = (bvh_item){box, (uint32_t)p->box_count + i, 1u << t->kind};
        m->mesh_volume_kinds |= 1u << t->kind & ~(uint32_t)MAP_SOLID;
    }
    for (size_t i = 0; i < count; i++) {
        m->extent = i == 0 ? items[i].box : bounds_union(m->extent, items[i].box);
        m->kinds |= items[i].kinds;
    }
    m->nodes = bvh_build(items, count);
    free(items);
    return m->nodes != NULL;
}

static void *concatenate(const void *a, size_t a_count, const void *b, size_t b_count,
                         size_t size) {
    char *both = malloc((a_count + b_count + 1) * size);
    if (both && a_count > 0) memcpy(both, a, a_count * size);
    if (both && b_count > 0) memcpy(both + a_count * size, b, b_count * size);
    return both;
}

// `a` is already checked.
static map *create_from(const map_parts *a, const map_parts *b, lockon_error *error) {
    map_parts p = {.triangle_count = a->triangle_count + b->triangle_count,
                   .box_count = a->box_count + b->box_count,
                   .spawn_count = a->spawn_count + b->spawn_count};
    if (!check_count(p.triangle_count, MAX_MAP_TRIANGLES, "triangles", error) ||
        !check_count(p.box_count, MAX_MAP_BOXES, "boxes", error) ||
        !check_count(p.spawn_count, MAX_MAP_SPAWNS, "spawn points", error) ||
        !check_parts(b, error))
        return NULL;
    map *m = calloc(1, sizeof *m);
    if (m) {
        p.triangles = concatenate(a->triangles, a->triangle_count, b->triangles, b->triangle_count,
                                  sizeof *p.triangles);
        p.boxes = concatenate(a->boxes, a->box_count, b->boxes, b->box_count, sizeof *p.boxes);
        p.spawns =
            concatenate(a->spawns, a->spawn_count, b->spawns, b->spawn_count, sizeof *p.spawns);
        m->parts = p;
    }
    if (!m || !p.triangles || !p.boxes || !p.spawns || !index_parts(m)) {
        map_destroy(m);
        error_set(error, "out of memory for a map of %zu triangles", p.triangle_count);
        return NULL;
    }
    m->hash = hash_parts(&p);
    return m;
}

map *map_create(const map_parts *parts, lockon_error *error) {
    return create_from(&(map_parts){0}, parts, error);
}

map *map_extend(const map *base, const map_parts *more, lockon_error *error) {
    return create_from(&base->parts, more, error);
}

void map_destroy(map *m) {
    if (!m) return;
    if (m->base) {
        map_destroy_overlay(m);
        return;
    }
    free((void *)m->parts.triangles);
    free((void *)m->parts.boxes);
    free((void *)m->parts.spawns);
    free(m->nodes);
    free(m);
}

const map_parts *map_get_parts(const map *m) {
    return &m->parts;
}

bounds map_bounds(const map *m) {
    return m->extent;
}

uint32_t map_kinds(const map *m) {
    return m->kinds;
}

uint64_t map_hash(const map *m) {
    return m->hash;
}
