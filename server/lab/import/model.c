#include "model.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/limits.h"

enum { MAX_STEPS = 4 * MAX_MAP_TRIANGLES };

bool model_add_node(model *m, model_node node, lockon_error *error) {
    assert(node.parent == NO_NODE || m->nodes[node.parent].end == m->node_count);
    if (!ARRAY_RESERVE(m->nodes, m->capacity, m->node_count + 1))
        return error_fail(error, "out of memory");
    m->nodes[m->node_count++] = node;
    for (size_t i = m->node_count - 1; i != NO_NODE; i = m->nodes[i].parent)
        m->nodes[i].end = m->node_count;
    return true;
}

bool model_read_shape(const model *m, size_t node, size_t copy, model_shape *shape,
                      lockon_error *error) {
    assert(m->nodes[node].type == NODE_MESH && copy < m->nodes[node].copies);
    shape->triangle_count = shape->points_and_lines = shape->vertex_count = 0;
    return shape_count_steps(shape, 1, error) &&
           m->read_shape(m->reader, &m->nodes[node], copy, shape, error);
}

const char *model_name_of(const model *m, size_t node) {
    while (!*m->nodes[node].name && m->nodes[node].tie != TIE_OBJECT) node = m->nodes[node].parent;
    return m->nodes[node].name;
}

void model_free(model *m) {
    if (m->reader) m->free_reader(m->reader);
    free(m->nodes);
    free(m->bytes);
    *m = (model){0};
}

bool shape_count_steps(model_shape *shape, size_t steps, lockon_error *error) {
    shape->steps += steps;
    return shape->steps <= MAX_STEPS ||
           error_fail(error,
                      "the model is too large: it has over %d faces and copies, and the limit is "
                      "%d triangles; export a simpler one, or put `ignore` in the names of "
                      "decorations",
                      MAX_STEPS, MAX_MAP_TRIANGLES);
}

bool shape_add_triangle(model_shape *shape, dvec3 a, dvec3 b, dvec3 c, lockon_error *error) {
    if (!shape_count_steps(shape, 1, error)) return false;
    if (!ARRAY_RESERVE(shape->triangles, shape->capacity, shape->triangle_count + 1))
        return error_fail(error, "out of memory");
    memcpy(shape->triangles[shape->triangle_count++], (dvec3[]){a, b, c}, sizeof(dvec3[3]));
    return true;
}

bool model_check_fetched(const char *bytes, lockon_error *error) {
    static const char pointer[] = "version https://git-lfs";
    return strncmp(bytes, pointer, strlen(pointer)) != 0 ||
           error_fail(error, "this is a Git LFS pointer, not the model; run `git lfs pull`");
}
