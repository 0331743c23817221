// Draco's decoder, which is C++, for C.
#ifndef IMPORT_GLTF_DRACO_H
#define IMPORT_GLTF_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

// NULL if the bytes are no mesh, or one too large for memory.
draco_mesh *draco_decode(const uint8_t *bytes, size_t size);
void draco_free(draco_mesh *mesh);

size_t draco_vertex_count(const draco_mesh *mesh);
size_t draco_index_count(const draco_mesh *mesh);

// Three for each triangle.
void draco_read_indices(const draco_mesh *mesh, double *out);

// `width` numbers for each vertex. False if there is no such attribute of that width.
bool draco_read_attribute(draco_mesh *mesh, uint32_t id, size_t width, bool normalized,
                          double *out);

#ifdef __cplusplus
}
#endif

#endif
