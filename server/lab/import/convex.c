#include "convex.h"

#include <libqhull_r/qhull_ra.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

typedef dvec3 triangle[3];

// ---- One hull

typedef struct extent {
    double area, volume; // in any unit
} extent;

static extent measure(triangle *all, size_t count) {
    extent e = {0};
    for (triangle *t = all; t < all + count; t++) {
        const dvec3 normal = dvec3_normal((*t)[0], (*t)[1], (*t)[2]);
        e.area += sqrt(dvec3_dot(normal, normal));
        e.volume += dvec3_dot(dvec3_sub((*t)[0], all[0][0]), normal);
    }
    return e;
}

static bool is_as_large(extent mesh, extent hull) {
    return fabs(mesh.area - hull.area) <= 1e-6 * hull.area &&
           fabs(fabs(mesh.volume) - hull.volume) <= 1e-6 * hull.volume;
}

static bool add_unchanged(model_shape *out, triangle *all, size_t count, lockon_error *error) {
    for (triangle *t = all; t < all + count; t++)
        if (!shape_add_triangle(out, (*t)[0], (*t)[1], (*t)[2], error)) return false;
    return true;
}

static bool add_facets(model_shape *out, const qhT *qh, lockon_error *error) {
    for (const facetT *f = qh->facet_list; f && f->next; f = f->next) {
        triangle t;
        for (int i = 0; i < 3; i++) {
            const pointT *p = ((const vertexT *)SETelem_(f->vertices, i))->point;
            t[i] = (dvec3){p[0], p[1], p[2]};
        }
        const dvec3 outwards = {f->normal[0], f->normal[1], f->normal[2]};
        const bool turned = dvec3_dot(dvec3_normal(t[0], t[1], t[2]), outwards) < 0;
        if (!shape_add_triangle(out, t[0], t[1 + turned], t[2 - turned], error)) return false;
    }
    return true;
}

static bool add_hull(model_shape *out, triangle *all, size_t count, lockon_error *error) {
    FILE *chatter = fopen("/dev/null", "w");
    if (!chatter) return error_fail(error, "cannot open /dev/null");
    char options[] = "qhull Qt Pp";
    qhT qh;
    qh_zero(&qh, chatter);
    const int code =
        qh_new_qhull(&qh, 3, (int)(3 * count), (coordT *)all, False, options, NULL, chatter);
    const size_t first = out->triangle_count;
    const bool flat = code == qh_ERRsingular || code == qh_ERRinput;
    const bool made = code == qh_ERRnone
                          ? add_facets(out, &qh, error)
                          : flat || error_fail(error, "its convex hull cannot be found");
    int blocks_left, bytes_left;
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &blocks_left, &bytes_left);
    fclose(chatter);
    if (!made) return false;
    if (!flat && !is_as_large(measure(all, count),
                              measure(out->triangles + first, out->triangle_count - first)))
        return true;
    out->triangle_count = first;
    return add_unchanged(out, all, count, error);
}

// ---- Parts

typedef struct edge {
    dvec3 ends[2]; // in order
    size_t triangle;
} edge;

typedef struct member {
    size_t part, triangle; // a part goes by its first triangle
} member;

static int compare_points(dvec3 a, dvec3 b) {
    const double gap = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (gap > 0) - (gap < 0);
}

static int compare_edges(const void *one, const void *other) {
    const edge *a = one, *b = other;
    const int order = compare_points(a->ends[0], b->ends[0]);
    return order ? order : compare_points(a->ends[1], b->ends[1]);
}

static int compare_members(const void *one, const void *other) {
    const member *a = one, *b = other;
    if (a->part != b->part) return a->part < b->part ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static size_t find_part(member *members, size_t i) {
    for (; members[i].part != i; i = members[i].part)
        members[i].part = members[members[i].part].part;
    return i;
}

static void join_parts(member *members, size_t one, size_t other) {
    const size_t a = find_part(members, one), b = find_part(members, other);
    members[a > b ? a : b].part = a > b ? b : a;
}

// An edge of more than two triangles is where two solids touch, as a lintel does its post. It joins
// nothing, or their one hull would close the doorway.
static void sort_into_parts(const model_shape *shape, edge *edges, member *members) {
    const size_t count = shape->triangle_count;
    for (size_t i = 0; i < count; i++) members[i] = (member){i, i};
    for (size_t i = 0; i < 3 * count; i++) {
        const dvec3 a = shape->triangles[i / 3][i % 3], b = shape->triangles[i / 3][(i + 1) % 3];
        edges[i] = compare_points(a, b) < 0 ? (edge){{a, b}, i / 3} : (edge){{b, a}, i / 3};
    }
    qsort(edges, 3 * count, sizeof *edges, compare_edges);
    for (size_t i = 0, end = 0; i < 3 * count; i = end) {
        while (end < 3 * count && compare_edges(&edges[i], &edges[end]) == 0) end++;
        if (end - i == 2) join_parts(members, edges[i].triangle, edges[i + 1].triangle);
    }
    for (size_t i = 0; i < count; i++) members[i].part = find_part(members, i);
    qsort(members, count, sizeof *members, compare_members);
}

static bool add_hulls_of_parts(model_shape *out, const model_shape *shape, lockon_error *error) {
    const size_t count = shape->triangle_count;
    edge *edges = malloc(3 * count * sizeof *edges);
    member *members = calloc(count, sizeof *members);
    triangle *part = malloc(count * sizeof *part);
    bool made = edges && members && part;
    if (made)
        sort_into_parts(shape, edges, members);
    else
        error_set(error, "out of memory");
    for (size_t i = 0, end = 0; made && i < count; i = end) {
        for (; end < count && members[end].part == members[i].part; end++)
            memcpy(part[end - i], shape->triangles[members[end].triangle], sizeof *part);
        made = add_hull(out, part, end - i, error);
    }
    free(edges);
    free(members);
    free(part);
    return made;
}

static bool is_finite(const model_shape *shape) {
    for (triangle *t = shape->triangles; t < shape->triangles + shape->triangle_count; t++)
        for (int i = 0; i < 3; i++)
            if (!isfinite((*t)[i].x + (*t)[i].y + (*t)[i].z)) return false;
    return true;
}

bool convex_wrap(model_shape *shape, convex_rule rule, lockon_error *error) {
    if (rule == CONVEX_NOT || shape->triangle_count == 0) return true;
    if (!is_finite(shape)) return error_fail(error, "it has a vertex that is NaN or infinite");
    model_shape out = {0};
    const bool made = rule == CONVEX_WHOLE
                          ? add_hull(&out, shape->triangles, shape->triangle_count, error)
                          : add_hulls_of_parts(&out, shape, error);
    free(shape->triangles);
    shape->triangles = out.triangles;
    shape->triangle_count = out.triangle_count;
    shape->capacity = out.capacity;
    return made;
}
