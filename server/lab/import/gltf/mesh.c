#include "mesh.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { JOINTS_PER_SET = 4, MAX_JOINT_SETS = 8 };

typedef struct morph {
    gltf_array moves;
    double weight;
} morph;

// One copy of a mesh, and the primitive of it that is being read.
typedef struct placing {
    gltf_accessors *accessors;
    const gltf_document *document;
    const affine *node_to_model;
    affine to_model;
    const json_t *morph_weights;
    const json_t *skin_joints;
    gltf_array inverse_binds;
    model_shape *shape;

    gltf_array positions, indices;
    morph *morphs;
    size_t morph_count, morph_capacity;
    gltf_array joints[MAX_JOINT_SETS], joint_weights[MAX_JOINT_SETS];
    size_t joint_set_count;
} placing;

static dvec3 point_at(gltf_array array, size_t i) {
    return (dvec3){array.numbers[3 * i], array.numbers[3 * i + 1], array.numbers[3 * i + 2]};
}

// ---- Instances

static const json_t *instancing(const json_t *node) {
    return gltf_extension(node, "EXT_mesh_gpu_instancing");
}

bool gltf_count_copies(const gltf_document *d, const json_t *node, size_t *copies) {
    *copies = 1;
    if (!instancing(node)) return true;
    json_t *reference, *attributes = gltf_field(instancing(node), "attributes");
    const char *name;
    *copies = 0;
    json_object_foreach(attributes, name, reference) {
        const json_t *accessor = gltf_item(d, "accessors", reference, NULL);
        size_t count = 0;
        if (!accessor || !gltf_size(d, accessor, "count", &count)) return false;
        if (count == 0 || (*copies && count != *copies))
            return gltf_damaged(d, "the instances of \"%s\" have a wrong count of %s",
                                gltf_text(node, "name"), name);
        *copies = count;
    }
    return *copies > 0 ||
           gltf_damaged(d, "the instances of \"%s\" have no attributes", gltf_text(node, "name"));
}

static bool find_instance_part(placing *p, const json_t *node, const char *name, size_t width,
                               size_t copy, const double **part) {
    const json_t *reference = gltf_field(gltf_field(instancing(node), "attributes"), name);
    gltf_array array;
    if (!reference) return true;
    if (!gltf_accessor(p->accessors, reference, width, &array)) return false;
    *part = array.numbers + copy * width;
    return true;
}

static bool place_instance(placing *p, const json_t *node, size_t copy) {
    const double *move = (double[]){0, 0, 0}, *turn = (double[]){0, 0, 0, 1};
    const double *scale = (double[]){1, 1, 1};
    if (!find_instance_part(p, node, "TRANSLATION", 3, copy, &move) ||
        !find_instance_part(p, node, "ROTATION", 4, copy, &turn) ||
        !find_instance_part(p, node, "SCALE", 3, copy, &scale))
        return false;
    const affine instance = affine_from_parts(move, turn, scale);
    p->to_model = affine_compose(&p->to_model, &instance);
    return true;
}

// ---- Morphs and skins

static bool check_per_vertex(const placing *p, gltf_array array, const char *what) {
    return array.count == p->positions.count ||
           gltf_damaged(p->document, "a mesh has %zu vertices and %zu %s", p->positions.count,
                        array.count, what);
}

static bool open_morphs(placing *p, const json_t *primitive) {
    const gltf_document *d = p->document;
    const json_t *targets = NULL;
    p->morph_count = 0;
    if (!gltf_list(d, primitive, "targets", &targets)) return false;
    const size_t count = json_array_size(p->morph_weights) ? json_array_size(targets) : 0;
    if (!shape_count_steps(p->shape, count, d->error)) return false;
    if (!ARRAY_RESERVE(p->morphs, p->morph_capacity, count))
        return error_fail(d->error, "out of memory");
    for (size_t i = 0; i < count; i++) {
        const json_t *weight = json_array_get(p->morph_weights, i);
        const json_t *moves = gltf_field(json_array_get(targets, i), "POSITION");
        if (!json_is_number(weight)) return gltf_damaged(d, "morph target %zu has no weight", i);
        if (!moves || json_number_value(weight) == 0) continue;
        morph *m = &p->morphs[p->morph_count++];
        m->weight = json_number_value(weight);
        if (!gltf_accessor(p->accessors, moves, 3, &m->moves) ||
            !check_per_vertex(p, m->moves, "moves in a morph target"))
            return false;
    }
    return true;
}

static bool open_skin(placing *p, const json_t *node) {
    const gltf_document *d = p->document;
    if (!gltf_field(node, "skin")) return true;
    if (instancing(node))
        return error_fail(d->error,
                          "it has both a skin and instances, which glTF gives no meaning");
    const json_t *skin = gltf_item(d, "skins", gltf_field(node, "skin"), NULL);
    if (!skin || !gltf_list(d, skin, "joints", &p->skin_joints)) return false;
    if (!p->skin_joints) return gltf_damaged(d, "a skin has no joints");
    const json_t *binds = gltf_field(skin, "inverseBindMatrices");
    if (!binds) return true;
    return gltf_accessor(p->accessors, binds, 16, &p->inverse_binds) &&
           (p->inverse_binds.count >= json_array_size(p->skin_joints) ||
            gltf_damaged(d, "a skin has fewer matrices than joints"));
}

static bool open_joint_sets(placing *p, const json_t *primitive) {
    for (p->joint_set_count = 0; p->skin_joints; p->joint_set_count++) {
        const size_t set = p->joint_set_count;
        char joints[32], weights[32];
        snprintf(joints, sizeof joints, "JOINTS_%zu", set);
        snprintf(weights, sizeof weights, "WEIGHTS_%zu", set);
        if (!gltf_field(gltf_field(primitive, "attributes"), joints)) break;
        if (set == MAX_JOINT_SETS)
            return error_fail(p->document->error, "a vertex has more than %d joints",
                              MAX_JOINT_SETS * JOINTS_PER_SET);
        if (!gltf_attribute(p->accessors, primitive, joints, JOINTS_PER_SET, &p->joints[set]) ||
            !gltf_attribute(p->accessors, primitive, weights, JOINTS_PER_SET,
                            &p->joint_weights[set]) ||
            !check_per_vertex(p, p->joints[set], joints) ||
            !check_per_vertex(p, p->joint_weights[set], weights))
            return false;
    }
    return true;
}

static bool find_joint(const placing *p, double number, affine *to_model) {
    if (!(number >= 0 && number < (double)json_array_size(p->skin_joints)))
        return gltf_damaged(p->document, "a vertex has a joint that its skin lacks");
    const size_t joint = (size_t)number;
    size_t node;
    if (!gltf_item(p->document, "nodes", json_array_get(p->skin_joints, joint), &node))
        return false;
    const affine bind = p->inverse_binds.numbers
                            ? affine_from_matrix(p->inverse_binds.numbers + 16 * joint)
                            : AFFINE_IDENTITY;
    *to_model = affine_compose(&p->node_to_model[node], &bind);
    return true;
}

// Only its joints place a skinned vertex; the transform of its own node does not count.
static bool skin_vertex(const placing *p, size_t vertex, dvec3 *at) {
    dvec3 sum = {0};
    double total = 0; // not quite 1 where weights are quantised
    for (size_t set = 0; set < p->joint_set_count; set++)
        for (size_t i = JOINTS_PER_SET * vertex; i < JOINTS_PER_SET * (vertex + 1); i++) {
            const double weight = p->joint_weights[set].numbers[i];
            affine joint;
            if (weight == 0) continue;
            if (!find_joint(p, p->joints[set].numbers[i], &joint)) return false;
            sum = dvec3_add_scaled(sum, affine_apply(&joint, *at), weight);
            total += weight;
        }
    if (total == 0) return gltf_damaged(p->document, "a skinned vertex has no weights");
    *at = dvec3_scale(sum, 1 / total);
    return true;
}

// ---- Primitives

static bool place_corner(const placing *p, size_t corner, dvec3 *at) {
    const double index = p->indices.numbers ? p->indices.numbers[corner] : (double)corner;
    if (!(index >= 0 && index < (double)p->positions.count && index == floor(index)))
        return gltf_damaged(p->document, "index out of range: there is no vertex %.0f", index);
    const size_t vertex = (size_t)index;
    *at = point_at(p->positions, vertex);
    for (size_t i = 0; i < p->morph_count; i++)
        *at = dvec3_add_scaled(*at, point_at(p->morphs[i].moves, vertex), p->morphs[i].weight);
    if (p->joint_set_count > 0) return skin_vertex(p, vertex, at);
    *at = affine_apply(&p->to_model, *at);
    return true;
}

static bool add_triangles(const placing *p, size_t mode, size_t corner_count) {
    if (mode == TRIANGLES && corner_count % 3 != 0)
        return gltf_damaged(p->document, "a list of triangles has %zu corners", corner_count);
    const bool mirrored = affine_determinant(&p->to_model) < 0;
    for (size_t i = 0; i + 2 < corner_count; i += mode == TRIANGLES ? 3 : 1) {
        const bool backwards = mirrored != (mode == TRIANGLE_STRIP && i % 2 == 1);
        dvec3 a, b, c;
        if (!place_corner(p, mode == TRIANGLE_FAN ? 0 : i, &a) ||
            !place_corner(p, i + 1 + backwards, &b) || !place_corner(p, i + 2 - backwards, &c) ||
            !shape_add_triangle(p->shape, a, b, c, p->document->error))
            return false;
    }
    return true;
}

static bool add_primitive(placing *p, const json_t *primitive) {
    const gltf_document *d = p->document;
    size_t mode = TRIANGLES;
    if (!json_is_object(gltf_field(primitive, "attributes")))
        return gltf_damaged(d, "a primitive has no attributes");
    if (!shape_count_steps(p->shape, 1, d->error) || !gltf_size(d, primitive, "mode", &mode) ||
        !gltf_attribute(p->accessors, primitive, "POSITION", 3, &p->positions))
        return false;
    if (mode > TRIANGLE_FAN) return gltf_damaged(d, "%zu is no primitive's `mode`", mode);
    if (!p->positions.numbers) return true; // a viewer draws nothing for it either
    if (!gltf_indices(p->accessors, primitive, &p->indices) || !open_morphs(p, primitive) ||
        !open_joint_sets(p, primitive))
        return false;
    const size_t count = p->indices.numbers ? p->indices.count : p->positions.count;
    if (count == 0) return true;
    if (p->shape->vertex_count == 0 && !place_corner(p, 0, &p->shape->first_vertex)) return false;
    p->shape->vertex_count += count;
    if (mode >= TRIANGLES)
        return add_triangles(p, gltf_is_draco(primitive) ? TRIANGLES : mode, count);
    p->shape->points_and_lines += mode == LINES ? count / 2 : count - (mode == LINE_STRIP);
    return true;
}

bool gltf_read_mesh(gltf_accessors *a, const affine *to_model, size_t node, size_t copy,
                    model_shape *shape) {
    const gltf_document *d = a->buffers.document;
    placing p = {.accessors = a,
                 .document = d,
                 .node_to_model = to_model,
                 .to_model = to_model[node],
                 .shape = shape};
    const json_t *entry = json_array_get(gltf_field(d->root, "nodes"), node), *primitives = NULL;
    const json_t *mesh = gltf_item(d, "meshes", gltf_field(entry, "mesh"), NULL);
    bool read = mesh && gltf_list(d, mesh, "primitives", &primitives) &&
                gltf_list(d, mesh, "weights", &p.morph_weights) &&
                gltf_list(d, entry, "weights", &p.morph_weights) && open_skin(&p, entry) &&
                place_instance(&p, entry, copy);
    for (size_t i = 0; read && i < json_array_size(primitives); i++)
        read = add_primitive(&p, json_array_get(primitives, i));
    free(p.morphs);
    return read;
}
