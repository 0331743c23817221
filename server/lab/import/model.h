// A 3D model, whatever its format: a tree of named nodes, whose triangles are read on demand. What
// a level leaves out is therefore never decoded, and counts towards no limit.
#ifndef IMPORT_MODEL_H
#define IMPORT_MODEL_H

#include "affine.h"
#include "lockon/types.h"

#define NO_NODE SIZE_MAX

enum { MAX_MODEL_BYTES = 256 << 20, MAX_MODEL_NESTING = 256 };

typedef enum node_type {
    NODE_EMPTY,   // a place and nothing else
    NODE_HEADING, // a name with no place, which only OBJ has
    NODE_MESH,
    NODE_LIGHT,
    NODE_CAMERA,
    NODE_BONE,
} node_type;

// What a node is to its parent.
typedef enum node_tie {
    TIE_OBJECT, // an object of its own
    TIE_PIECE,  // the parent's mesh, which an optimiser has moved to a child with no name
    TIE_GROUP,  // a `g` within an OBJ file's `o`
} node_tie;

typedef struct model_node {
    const char *name;
    size_t parent; // or NO_NODE
    size_t end;    // its descendants follow it, up to this index
    node_type type;
    node_tie tie;
    bool outside_scene;
    size_t copies; // how many times its mesh is placed
    affine to_model;
    size_t source; // its index in the file
} model_node;

// One copy of a node's mesh, in the model's space. Starts zeroed, and is reused for every mesh.
typedef struct model_shape {
    dvec3 (*triangles)[3];
    size_t triangle_count, capacity;
    size_t points_and_lines;
    size_t vertex_count;
    dvec3 first_vertex;
    size_t steps; // of work, over all meshes so far
} model_shape;

typedef struct model {
    model_node *nodes;
    size_t node_count, capacity;
    bool names_are_unique; // nodes of one name are parts of one object
    const char *warning;   // or NULL
    char *bytes;           // of the file
    void *reader;          // the format's own state, which holds the names
    bool (*read_shape)(void *reader, const model_node *node, size_t copy, model_shape *shape,
                       lockon_error *error);
    void (*free_reader)(void *reader);
} model;

// Appends a node, which must be the last descendant of its parent so far.
bool model_add_node(model *m, model_node node, lockon_error *error);

// Replaces what `shape` holds.
bool model_read_shape(const model *m, size_t node, size_t copy, model_shape *shape,
                      lockon_error *error);

// A piece goes by the name of its object.
const char *model_name_of(const model *m, size_t node);

void model_free(model *m);

// A few bytes of instances can ask for any amount of work, so readers count theirs. This fails
// once there has been more than any map within the limits needs.
bool shape_count_steps(model_shape *shape, size_t steps, lockon_error *error);

// Counts one step.
bool shape_add_triangle(model_shape *shape, dvec3 a, dvec3 b, dvec3 c, lockon_error *error);

// Fails if a file of the model is only the placeholder that Git LFS leaves.
bool model_check_fetched(const char *bytes, lockon_error *error);

#endif
