#include "scene.h"

#include <stdlib.h>
#include <string.h>

#include "mesh.h"

typedef struct node_facts {
    bool is_child, is_joint, added;
} node_facts;

typedef struct gltf_reader {
    gltf_document document;
    gltf_accessors accessors;
    node_facts *facts; // these two by the file's numbers for its nodes
    affine *to_model;
} gltf_reader;

// Nodes must form trees. One with two parents could double the scene at every level.
static bool find_children(gltf_reader *r, const json_t *node) {
    const gltf_document *d = &r->document;
    const json_t *children = NULL;
    if (!json_is_object(node)) return gltf_damaged(d, "a node is no JSON object");
    if (!gltf_list(d, node, "children", &children)) return false;
    for (size_t i = 0, child; i < json_array_size(children); i++) {
        if (!gltf_item(d, "nodes", json_array_get(children, i), &child)) return false;
        if (r->facts[child].is_child)
            return gltf_damaged(d, "nodes[%zu] has more than one parent", child);
        r->facts[child].is_child = true;
    }
    return true;
}

static bool find_joints(gltf_reader *r, const json_t *skin) {
    const json_t *joints = gltf_field(skin, "joints");
    for (size_t i = 0, node; i < json_array_size(joints); i++) {
        if (!gltf_item(&r->document, "nodes", json_array_get(joints, i), &node)) return false;
        r->facts[node].is_joint = true;
    }
    return true;
}

static bool read_transform(const gltf_document *d, const json_t *node, affine *out) {
    double matrix[16] = {0}, move[] = {0, 0, 0}, turn[] = {0, 0, 0, 1}, scale[] = {1, 1, 1};
    if (!gltf_numbers(d, node, "matrix", matrix, 16) ||
        !gltf_numbers(d, node, "translation", move, 3) ||
        !gltf_numbers(d, node, "rotation", turn, 4) || !gltf_numbers(d, node, "scale", scale, 3))
        return false;
    if (matrix[3] != 0 || matrix[7] != 0 || matrix[11] != 0)
        return gltf_damaged(d, "the matrix of \"%s\" is not stored by columns",
                            gltf_text(node, "name"));
    *out = gltf_field(node, "matrix") ? affine_from_matrix(matrix)
                                      : affine_from_parts(move, turn, scale);
    return true;
}

static node_type type_of(const json_t *node, node_facts facts) {
    if (gltf_field(node, "mesh")) return NODE_MESH;
    if (gltf_field(node, "camera")) return NODE_CAMERA;
    const char *name;
    json_t *value, *extensions = gltf_field(node, "extensions");
    json_object_foreach(extensions, name, value) {
        if (strstr(name, "_lights_")) return NODE_LIGHT;
    }
    return facts.is_joint ? NODE_BONE : NODE_EMPTY;
}

static bool describe_mesh(const gltf_document *d, const model *m, const json_t *entry,
                          model_node *node) {
    const json_t *mesh = gltf_item(d, "meshes", gltf_field(entry, "mesh"), NULL);
    if (!mesh || !gltf_count_copies(d, entry, &node->copies)) return false;
    if (*node->name) return true;
    node->name = gltf_text(mesh, "name");
    if (node->parent != NO_NODE && m->nodes[node->parent].type != NODE_MESH) node->tie = TIE_PIECE;
    return true;
}

static bool add_tree(gltf_reader *r, model *m, size_t source, size_t parent, bool outside_scene,
                     int depth) {
    const gltf_document *d = &r->document;
    if (depth > MAX_MODEL_NESTING)
        return error_fail(d->error, "objects are nested more than %d deep", MAX_MODEL_NESTING);
    const json_t *entry = json_array_get(gltf_field(d->root, "nodes"), source);
    model_node node = {.name = gltf_text(entry, "name"),
                       .parent = parent,
                       .type = type_of(entry, r->facts[source]),
                       .outside_scene = outside_scene,
                       .source = source};
    if (!read_transform(d, entry, &node.to_model)) return false;
    if (parent != NO_NODE)
        node.to_model = affine_compose(&m->nodes[parent].to_model, &node.to_model);
    if (node.type == NODE_MESH && !describe_mesh(d, m, entry, &node)) return false;
    r->to_model[source] = node.to_model;
    r->facts[source].added = true;
    const size_t index = m->node_count;
    if (!model_add_node(m, node, d->error)) return false;
    const json_t *children = gltf_field(entry, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        const size_t child = (size_t)json_number_value(json_array_get(children, i));
        if (!add_tree(r, m, child, index, outside_scene, depth + 1)) return false;
    }
    return true;
}

// The one that the file names, or else its first.
static bool add_scene(gltf_reader *r, model *m) {
    const gltf_document *d = &r->document;
    const json_t *chosen = gltf_field(d->root, "scene"), *roots = NULL;
    const json_t *scene = chosen ? gltf_item(d, "scenes", chosen, NULL)
                                 : json_array_get(gltf_field(d->root, "scenes"), 0);
    if ((chosen && !scene) || !gltf_list(d, scene, "nodes", &roots)) return false;
    for (size_t i = 0, root; i < json_array_size(roots); i++) {
        if (!gltf_item(d, "nodes", json_array_get(roots, i), &root)) return false;
        if (r->facts[root].added) continue;
        if (r->facts[root].is_child)
            return gltf_damaged(d, "nodes[%zu] is both a root of the scene and a child", root);
        if (!add_tree(r, m, root, NO_NODE, false, 1)) return false;
    }
    return true;
}

static bool add_nodes(gltf_reader *r, model *m) {
    const gltf_document *d = &r->document;
    const size_t count = gltf_count(d, "nodes");
    r->facts = gltf_allocate(&r->accessors.buffers, count, sizeof *r->facts);
    r->to_model = gltf_allocate(&r->accessors.buffers, count, sizeof *r->to_model);
    if (!r->facts || !r->to_model) return false;
    for (size_t i = 0; i < count; i++)
        if (!find_children(r, json_array_get(gltf_field(d->root, "nodes"), i))) return false;
    for (size_t i = 0; i < gltf_count(d, "skins"); i++)
        if (!find_joints(r, json_array_get(gltf_field(d->root, "skins"), i))) return false;
    if (!add_scene(r, m)) return false;
    // The rest are added to be listed, unless there is no scene for them to be outside of.
    for (size_t i = 0; i < count; i++)
        if (!r->facts[i].added && !r->facts[i].is_child &&
            !add_tree(r, m, i, NO_NODE, gltf_count(d, "scenes") > 0, 1))
            return false;
    return m->node_count == count || gltf_damaged(d, "a node is its own ancestor");
}

static bool lost_its_names(const gltf_document *d, const model *m) {
    for (size_t i = 0; i < m->node_count; i++)
        if (*m->nodes[i].name) return false;
    return strstr(gltf_text(gltf_field(d->root, "asset"), "generator"), "gltfpack");
}

static bool read_shape(void *reader, const model_node *node, size_t copy, model_shape *shape,
                       lockon_error *error) {
    gltf_reader *r = reader;
    r->document.error = error;
    return gltf_read_mesh(&r->accessors, r->to_model, node->source, copy, shape);
}

static void free_reader(void *reader) {
    gltf_reader *r = reader;
    gltf_accessors_free(&r->accessors);
    json_decref(r->document.root);
    free(r);
}

bool gltf_read(model *m, size_t size, const char *path, bool is_glb, lockon_error *error) {
    gltf_reader *r = m->reader = calloc(1, sizeof *r);
    if (!r) return error_fail(error, "out of memory");
    m->read_shape = read_shape;
    m->free_reader = free_reader;
    r->document = (gltf_document){.path = path, .error = error};
    r->accessors.buffers.document = &r->document;
    if (!gltf_parse(&r->document, m->bytes, size, is_glb) || !add_nodes(r, m)) return false;
    if (lost_its_names(&r->document, m))
        m->warning = "gltfpack dropped the objects' names, so all are walls; its -kn keeps them";
    return true;
}
