// GLU's tessellator does the work. It sweeps a line across the face, so corners that lie on a
// diagonal or on each other, which defeat ear clipping, are ordinary to it. It needs no display.
#include "polygon.h"

#include <GL/glu.h>
#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/error.h"

// The sweep can take time by the square of the corners, and crossings can be as many.
enum { MAX_CORNERS = 1 << 16, MAX_CROSSINGS = 1 << 16 };

typedef struct tessellation {
    model_shape *shape;
    dvec3 triangle[3];
    size_t corner_count; // of that triangle, so far
    dvec3 *crossings;    // never moved, since GLU points into it
    size_t crossing_count;
    bool failed;
    jmp_buf stop;
    lockon_error *error;
} tessellation;

static double length(dvec3 p) {
    return sqrt(dvec3_dot(p, p));
}

// The sum over a fan is the best plane for a bent face. The halves of a bow tie cancel in it, and
// then the fan's largest triangle serves.
static dvec3 face_normal(const dvec3 *corners, size_t count) {
    dvec3 sum = {0}, largest = {0};
    for (size_t i = 2; i < count; i++) {
        const dvec3 normal = dvec3_normal(corners[0], corners[i - 1], corners[i]);
        sum = dvec3_add_scaled(sum, normal, 1);
        if (length(normal) > length(largest)) largest = normal;
    }
    if (length(sum) > 1e-3 * length(largest)) return sum;
    return dvec3_scale(largest, dvec3_dot(largest, sum) < 0 ? -1 : 1);
}

// Flattens along `normal` onto the nearest plane of two axes, which keeps a grid exact. A face
// that runs anticlockwise about the normal does so in the result.
static void flatten(dvec3 p, dvec3 normal, GLdouble flat[3]) {
    const double at[] = {p.x, p.y, p.z}, n[] = {normal.x, normal.y, normal.z};
    int w = fabs(n[0]) > fabs(n[1]) ? 0 : 1;
    if (fabs(n[2]) > fabs(n[w])) w = 2;
    const int u = (w + (n[w] > 0 ? 1 : 2)) % 3, v = 3 - w - u;
    const double height = dvec3_dot(p, normal) / dvec3_dot(normal, normal);
    flat[0] = at[u] - height * n[u];
    flat[1] = at[v] - height * n[v];
    flat[2] = 0;
}

static void on_vertex(void *corner, void *context) {
    tessellation *t = context;
    const dvec3 *p = t->triangle;
    t->triangle[t->corner_count++] = *(const dvec3 *)corner;
    if (t->corner_count < 3) return;
    t->corner_count = 0;
    // Corners in a line give triangles of no area, which are no fault of the model.
    if (!t->failed && length(dvec3_normal(p[0], p[1], p[2])) > 0)
        t->failed = !shape_add_triangle(t->shape, p[0], p[1], p[2], t->error);
}

static void on_crossing(GLdouble flat[3], void *ends[4], GLfloat weights[4], void **corner,
                        void *context) {
    (void)flat;
    tessellation *t = context;
    if (!t->crossings) t->crossings = malloc(MAX_CROSSINGS * sizeof *t->crossings);
    if (!t->crossings || t->crossing_count == MAX_CROSSINGS) {
        error_set(t->error, "a face crosses itself more than %d times", MAX_CROSSINGS);
        longjmp(t->stop, 1); // GLU has no way to cancel, and leaks its work
    }
    const dvec3 first = *(const dvec3 *)ends[0];
    dvec3 *crossing = *corner = &t->crossings[t->crossing_count++];
    *crossing = first;
    for (int i = 1; i < 4; i++)
        if (ends[i] && isfinite(weights[i]))
            *crossing =
                dvec3_add_scaled(*crossing, dvec3_sub(*(const dvec3 *)ends[i], first), weights[i]);
}

// With this callback set, GLU gives plain triangles and no strips or fans.
static void on_edge(GLboolean outer) {
    (void)outer;
}

static void on_error(GLenum code, void *context) {
    tessellation *t = context;
    t->failed = true;
    error_set(t->error, "a face cannot be cut into triangles: %s", gluErrorString(code));
}

static bool sweep(tessellation *t, GLUtesselator *glu, const dvec3 *corners, size_t count,
                  dvec3 normal) {
    gluTessCallback(glu, GLU_TESS_VERTEX_DATA, (void (*)(void))on_vertex);
    gluTessCallback(glu, GLU_TESS_COMBINE_DATA, (void (*)(void))on_crossing);
    gluTessCallback(glu, GLU_TESS_EDGE_FLAG, (void (*)(void))on_edge);
    gluTessCallback(glu, GLU_TESS_ERROR_DATA, (void (*)(void))on_error);
    gluTessProperty(glu, GLU_TESS_WINDING_RULE, GLU_TESS_WINDING_ODD);
    gluTessNormal(glu, 0, 0, 1);
    gluTessBeginPolygon(glu, t);
    gluTessBeginContour(glu);
    for (size_t i = 0; i < count; i++) {
        GLdouble flat[3];
        flatten(dvec3_sub(corners[i], corners[0]), normal, flat);
        gluTessVertex(glu, flat, (void *)&corners[i]);
    }
    gluTessEndContour(glu);
    if (setjmp(t->stop)) return false;
    gluTessEndPolygon(glu);
    return !t->failed;
}

static bool tessellate(const dvec3 *corners, size_t count, dvec3 normal, model_shape *shape,
                       lockon_error *error) {
    GLUtesselator *glu = gluNewTess();
    if (!glu) return error_fail(error, "out of memory");
    tessellation t = {.shape = shape, .error = error};
    const bool done = sweep(&t, glu, corners, count, normal);
    gluDeleteTess(glu);
    free(t.crossings);
    return done;
}

// A bent quad's shape depends on its diagonal, and modelling programs draw the one from its first
// corner whenever that lies inside.
static bool splits_at_first_corner(const dvec3 *c, dvec3 normal) {
    return dvec3_dot(dvec3_normal(c[0], c[1], c[2]), normal) > 0 &&
           dvec3_dot(dvec3_normal(c[0], c[2], c[3]), normal) > 0;
}

bool polygon_triangulate(const dvec3 *corners, size_t count, model_shape *shape,
                         lockon_error *error) {
    assert(count >= 3);
    const dvec3 *c = corners;
    if (count == 3) return shape_add_triangle(shape, c[0], c[1], c[2], error);
    if (count > MAX_CORNERS)
        return error_fail(error, "a face has %zu corners, and the limit is %d", count, MAX_CORNERS);
    const dvec3 normal = face_normal(c, count);
    if (count == 4 && splits_at_first_corner(c, normal))
        return shape_add_triangle(shape, c[0], c[1], c[2], error) &&
               shape_add_triangle(shape, c[0], c[2], c[3], error);
    const size_t before = shape->triangle_count;
    if (length(normal) > 0 && !tessellate(c, count, normal, shape, error)) return false;
    return shape->triangle_count > before || shape_add_triangle(shape, c[0], c[0], c[0], error);
}
