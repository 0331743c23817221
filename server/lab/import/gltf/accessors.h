// A glTF file's arrays as plain numbers, however they were stored: interleaved, quantised, sparse
// or packed by Draco. Each is decoded once.
#ifndef IMPORT_GLTF_ACCESSORS_H
#define IMPORT_GLTF_ACCESSORS_H

#include "buffers.h"

// `count` items of `width` numbers each.
typedef struct gltf_array {
    const double *numbers;
    size_t count, width;
} gltf_array;

// Starts zeroed but for `buffers.document`, and owns all arrays.
typedef struct gltf_accessors {
    gltf_buffers buffers;
    gltf_array *arrays;        // by accessor
    struct draco_view *dracos; // by view
} gltf_accessors;

// The accessor that `reference` numbers, which must be `width` wide: 1, 3, 4 or 16.
bool gltf_accessor(gltf_accessors *a, const json_t *reference, size_t width, gltf_array *out);

// A primitive's attribute or indices. `out->numbers` is NULL if it has none.
bool gltf_attribute(gltf_accessors *a, const json_t *primitive, const char *name, size_t width,
                    gltf_array *out);
bool gltf_indices(gltf_accessors *a, const json_t *primitive, gltf_array *out);

// Its indices are then a list of triangles, whatever its mode.
bool gltf_is_draco(const json_t *primitive);

void gltf_accessors_free(gltf_accessors *a);

#endif
