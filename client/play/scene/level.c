#include "level.h"

#include <stdlib.h>

#define CREASE_COSINE 0.9f

static colour surface_colour(lockon_surface kind, vec3 normal) {
    switch (kind) {
    case LOCKON_SURFACE_COVER: return (colour){0.36f, 0.68f, 0.63f, 1};
    case LOCKON_SURFACE_SMOKE: return (colour){0.72f, 0.75f, 0.82f, 0.36f};
    case LOCKON_SURFACE_HAZARD: return colour_faded(RED, 0.5f);
    default:
        return colour_mixed((colour){0.41f, 0.48f, 0.62f, 1}, (colour){0.2f, 0.24f, 0.32f, 1},
                            normal.y * normal.y * normal.y * normal.y);
    }
}

static void add_triangle(level *l, const lockon_triangle *t) {
    const vec3 normal =
        vec3_unit_or(vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a)), (vec3){0, 1, 0});
    const bool is_volume = t->kind == LOCKON_SURFACE_SMOKE || t->kind == LOCKON_SURFACE_HAZARD;
    const vec3 detail = is_volume ? (vec3){0} : normal;
    const colour c = surface_colour(t->kind, normal);
    mesh_add(is_volume ? &l->volumes : &l->solid,
             (vertex[]){{t->a, detail, c}, {t->b, detail, c}, {t->c, detail, c}}, 3);
}

// A side of a triangle, with its ends in an order that its neighbour's has too.
typedef struct edge {
    vec3 ends[2];
    const vertex *face;
} edge;

static int compare_points(vec3 a, vec3 b) {
    const float gap = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (gap > 0) - (gap < 0);
}

static int compare_edges(const void *one, const void *other) {
    const edge *a = one, *b = other;
    const int first = compare_points(a->ends[0], b->ends[0]);
    return first ? first : compare_points(a->ends[1], b->ends[1]);
}

// Lines where faces meet at an angle, without which stairs and ledges vanish from above.
static void add_creases(level *l) {
    const size_t count = l->solid.count;
    edge *edges = count ? malloc(count * sizeof *edges) : NULL;
    if (!edges) return;
    for (size_t i = 0; i < count; i++) {
        const vertex *v = &l->solid.vertices[i], *next = i % 3 == 2 ? v - 2 : v + 1;
        const bool rising = compare_points(v->position, next->position) < 0;
        edges[i] = (edge){{(rising ? v : next)->position, (rising ? next : v)->position}, v};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (const edge *e = edges, *end = edges + count, *other; e < end; e = other) {
        bool sharp = false;
        for (other = e + 1; other < end && compare_edges(e, other) == 0; other++)
            sharp |= fabsf(vec3_dot(e->face->detail, other->face->detail)) < CREASE_COSINE;
        if (!sharp && other > e + 1) continue;
        const colour c = colour_mixed(e->face->colour, WHITE, 0.4f);
        mesh_add(&l->creases, (vertex[]){{e->ends[0], {0, 0, 0}, c}, {e->ends[1], {0, 0, 0}, c}},
                 2);
    }
    free(edges);
}

void level_clear(level *l) {
    mesh_clear(&l->solid);
    mesh_clear(&l->creases);
    mesh_clear(&l->volumes);
    l->map_serial = 0;
}

void level_update(level *l, lockon_client *client) {
    if (l->map_serial == lockon_client_map_serial(client)) return;
    level_clear(l);
    l->map_serial = lockon_client_map_serial(client);
    const lockon_triangle *t;
    for (size_t i = 0; (t = lockon_client_map_triangle(client, i)); i++) add_triangle(l, t);
    add_creases(l);
}

void level_free(level *l) {
    mesh_free(&l->solid);
    mesh_free(&l->creases);
    mesh_free(&l->volumes);
}
