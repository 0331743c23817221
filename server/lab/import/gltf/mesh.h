// The triangles of a glTF node's mesh, as a viewer shows them before any animation: morphed by
// the default weights, and then skinned or placed.
#ifndef IMPORT_GLTF_MESH_H
#define IMPORT_GLTF_MESH_H

#include "accessors.h"
#include "import/model.h"

// How many times a node places its mesh: once, or as often as it has GPU instances.
bool gltf_count_copies(const gltf_document *d, const json_t *node, size_t *copies);

// Adds one copy to `shape`. `to_model` holds the transform of every node of the file.
bool gltf_read_mesh(gltf_accessors *a, const affine *to_model, size_t node, size_t copy,
                    model_shape *shape);

#endif
