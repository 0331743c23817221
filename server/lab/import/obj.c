#include "obj.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/error.h"
#include "polygon.h"

static const char blanks[] = " \t\r\v\f";

// A face, a line or points. Those of a node follow each other, from the node's `source` on.
typedef struct element {
    uint32_t node, line;
    uint32_t first_corner, corner_count;
    bool is_face;
} element;

typedef struct obj_file {
    dvec3 *vertices, *face;
    uint32_t *corners;
    element *elements;
    size_t vertex_count, corner_count, element_count;
    size_t vertex_capacity, face_capacity, corner_capacity, element_capacity;
} obj_file;

typedef struct parser {
    model *model;
    obj_file *file;
    size_t line;
    size_t object;     // the node of the last `o`, or NO_NODE
    size_t node;       // the one that takes elements; NO_NODE until a `g` has any
    const char *group; // the name of the last `g` in this object
    size_t vertices_before_name, elements_before_name;
    lockon_error *error;
} parser;

static bool add_node(parser *p, const char *name, size_t parent) {
    p->node = p->model->node_count;
    const model_node node = {.name = name,
                             .parent = parent,
                             .type = NODE_HEADING,
                             .tie = parent == NO_NODE ? TIE_OBJECT : TIE_GROUP,
                             .copies = 1,
                             .to_model = AFFINE_IDENTITY,
                             .source = p->file->element_count};
    return model_add_node(p->model, node, p->error);
}

static bool add_corner(parser *p, size_t vertex) {
    obj_file *f = p->file;
    if (!ARRAY_RESERVE(f->corners, f->corner_capacity, f->corner_count + 1))
        return error_fail(p->error, "out of memory");
    f->corners[f->corner_count++] = (uint32_t)vertex;
    return true;
}

// Of the last `count` corners.
static bool add_element(parser *p, size_t count, bool is_face) {
    obj_file *f = p->file;
    if (p->node == NO_NODE && !add_node(p, p->group, p->object)) return false;
    if (!ARRAY_RESERVE(f->elements, f->element_capacity, f->element_count + 1))
        return error_fail(p->error, "out of memory");
    p->model->nodes[p->node].type = NODE_MESH;
    f->elements[f->element_count++] =
        (element){(uint32_t)p->node, (uint32_t)p->line, (uint32_t)(f->corner_count - count),
                  (uint32_t)count, is_face};
    return true;
}

// OBJ has no empty objects, so a vertex alone under a name is how it marks a place.
static bool end_name(parser *p) {
    const obj_file *f = p->file;
    const bool lone = f->element_count == p->elements_before_name &&
                      f->vertex_count == p->vertices_before_name + 1;
    if (lone && !(add_corner(p, f->vertex_count - 1) && add_element(p, 1, false))) return false;
    p->vertices_before_name = f->vertex_count;
    p->elements_before_name = f->element_count;
    return true;
}

static bool take_name(parser *p, bool is_object, char *name) {
    name += strspn(name, blanks);
    for (char *end = name + strlen(name); end > name && strchr(blanks, end[-1]);) *--end = '\0';
    if (!end_name(p)) return false;
    p->group = is_object ? "" : name;
    p->node = NO_NODE;
    if (!is_object) return true;
    p->object = p->model->node_count;
    return add_node(p, name, NO_NODE);
}

static bool take_vertex(parser *p, char *rest) {
    double position[3];
    for (int axis = 0; axis < 3; axis++) {
        char *word = strtok_r(NULL, blanks, &rest), *end;
        if (!word) return error_fail(p->error, "a vertex has %d of its 3 numbers", axis);
        char *comma = strchr(word, ','); // as some exporters write in their user's locale
        if (comma && comma[1]) *comma = '.';
        position[axis] = strtod(word, &end);
        // Older Windows programs write 1.#QNAN and 1.#INF.
        if (!(fabs(position[axis]) <= FLT_MAX) || *end == '#')
            return error_fail(p->error, "object \"%s\" has a vertex that is NaN or infinite",
                              p->object == NO_NODE ? p->group : p->model->nodes[p->object].name);
        if (*end) return error_fail(p->error, "\"%s\" is not a number", word);
    }
    obj_file *f = p->file;
    if (!ARRAY_RESERVE(f->vertices, f->vertex_capacity, f->vertex_count + 1))
        return error_fail(p->error, "out of memory");
    f->vertices[f->vertex_count++] = (dvec3){position[0], position[1], position[2]};
    return true;
}

static bool take_element(parser *p, bool is_face, char *rest) {
    size_t count = 0;
    for (char *word, *end; (word = strtok_r(NULL, blanks, &rest)); count++) {
        const long long number = strtoll(word, &end, 10);
        if (number == 0 || (*end && *end != '/'))
            return error_fail(p->error, "\"%s\" is not the number of a vertex", word);
        const long long vertex = number + (number < 0 ? (long long)p->file->vertex_count : -1);
        if (vertex < 0 || vertex > UINT32_MAX)
            return error_fail(p->error, "index out of range: there is no vertex %lld", number);
        if (!add_corner(p, (size_t)vertex)) return false;
    }
    if (is_face && count < 3)
        return error_fail(p->error, "a face has %zu of at least 3 corners", count);
    return count == 0 || add_element(p, count, is_face);
}

static void drop_comment(char *line) {
    char *at = strchr(line, '#');
    while (at && at > line && !strchr(blanks, at[-1])) at = strchr(at + 1, '#');
    if (at) *at = '\0';
}

// Normals, materials and exporters' own statements are passed over, unless they hold geometry or
// look like a spoilt vertex or face.
static bool pass_over(parser *p, const char *keyword) {
    if (strcasecmp(keyword, "surf") == 0)
        return error_fail(p->error, "free-form surfaces are not read; export them as polygons");
    if (strcasecmp(keyword, "call") == 0)
        return error_fail(p->error, "`call` is not followed; export the level as one file");
    const unsigned char *k = (const unsigned char *)keyword;
    const bool spoilt = !isascii(k[0]) || (strchr("vVfFoOgG", k[0]) && !isalpha(k[1]));
    return !spoilt || error_fail(p->error, "\"%s\" is no OBJ statement", keyword);
}

static bool take_line(parser *p, char *line) {
    drop_comment(line);
    char *rest;
    const char *keyword = strtok_r(line, blanks, &rest);
    if (!keyword) return true;
    if (strcasecmp(keyword, "fo") == 0) return take_element(p, true, rest); // the old spelling
    switch (keyword[1] ? 0 : tolower((unsigned char)*keyword)) {
    case 'v': return take_vertex(p, rest);
    case 'f': return take_element(p, true, rest);
    case 'l':
    case 'p': return take_element(p, false, rest);
    case 'o': return take_name(p, true, rest);
    case 'g': return take_name(p, false, rest);
    default: return pass_over(p, keyword);
    }
}

// Ends the line at `text`, with those that a backslash joins to it. Returns the next, or NULL.
static char *cut_line(char *text, size_t *number) {
    const bool is_comment = text[strspn(text, " \t")] == '#';
    for (char *end = text; *(end += strcspn(end, "\r\n")); end++) {
        const bool two = end[0] == '\r' && end[1] == '\n';
        if (end == text || end[-1] != '\\' || is_comment) {
            *end = '\0';
            return end + 1 + two;
        }
        memset(end - 1, ' ', 2 + two);
        ++*number;
    }
    return NULL;
}

static bool take_lines(parser *p, char *text) {
    for (char *line = text, *next; line; line = next) {
        p->line++;
        next = cut_line(line, &p->line);
        // OBJ has no length or end mark, so a cut shows only where it leaves a line incomplete.
        if (!take_line(p, line))
            return error_fail(p->error, "%sline %zu: %s", next ? "" : "the model is truncated at ",
                              p->line, p->error->message);
    }
    return end_name(p);
}

// Left until the end, because a face may come before its vertices.
static bool check_elements(const obj_file *f, lockon_error *error) {
    if (f->element_count == 0)
        return error_fail(error, "the model is %s: it has %zu vertices and no faces",
                          f->vertex_count ? "truncated" : "empty", f->vertex_count);
    for (const element *e = f->elements; e < f->elements + f->element_count; e++)
        for (size_t i = e->first_corner; i < e->first_corner + e->corner_count; i++)
            if (f->corners[i] >= f->vertex_count)
                return error_fail(error, "line %u: index out of range: there is no vertex %llu",
                                  e->line, f->corners[i] + 1ull);
    return true;
}

static bool add_face(obj_file *f, const element *e, model_shape *shape, lockon_error *error) {
    if (!ARRAY_RESERVE(f->face, f->face_capacity, e->corner_count))
        return error_fail(error, "out of memory");
    for (size_t i = 0; i < e->corner_count; i++)
        f->face[i] = f->vertices[f->corners[e->first_corner + i]];
    return polygon_triangulate(f->face, e->corner_count, shape, error) ||
           error_fail(error, "line %u: %s", e->line, error->message);
}

static bool read_shape(void *reader, const model_node *node, size_t copy, model_shape *shape,
                       lockon_error *error) {
    (void)copy;
    obj_file *f = reader;
    const element *first = &f->elements[node->source], *end = f->elements + f->element_count;
    shape->first_vertex = f->vertices[f->corners[first->first_corner]];
    for (const element *e = first; e < end && e->node == first->node; e++) {
        shape->vertex_count += e->corner_count;
        shape->points_and_lines += !e->is_face;
        if (e->is_face && !add_face(f, e, shape, error)) return false;
    }
    return true;
}

static void free_reader(void *reader) {
    obj_file *f = reader;
    free(f->vertices);
    free(f->face);
    free(f->corners);
    free(f->elements);
    free(f);
}

bool obj_read(model *m, size_t size, lockon_error *error) {
    if (memchr(m->bytes, '\0', size))
        return error_fail(error, "the model is damaged, or not an OBJ file: it is not text");
    obj_file *f = m->reader = calloc(1, sizeof *f);
    if (!f) return error_fail(error, "out of memory");
    m->read_shape = read_shape;
    m->free_reader = free_reader;
    m->names_are_unique = true;
    parser p = {
        .model = m, .file = f, .object = NO_NODE, .node = NO_NODE, .group = "", .error = error};
    return take_lines(&p, m->bytes) && check_elements(f, error);
}
