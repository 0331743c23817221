// The JSON of a glTF 2.0 or GLB file, and checked access to it. A field of the wrong type is an
// error, because its default would give another level.
#ifndef IMPORT_GLTF_DOCUMENT_H
#define IMPORT_GLTF_DOCUMENT_H

#include <jansson.h>

#include "base/error.h"

typedef struct gltf_document {
    json_t *root;
    const char *path;
    const uint8_t *binary; // a GLB file's own buffer, or NULL
    size_t binary_size;
    lockon_error *error; // where every function that is given the document reports
} gltf_document;

#define gltf_damaged(d, ...) error_fail((d)->error, "the model is damaged: " __VA_ARGS__)

// Fills in `root`, for json_decref, and `binary`, which points into `bytes`. Refuses a file that
// requires an extension which may change its geometry and is not understood.
bool gltf_parse(gltf_document *d, const char *bytes, size_t size, bool is_glb);

// NULL if the field is absent or null.
json_t *gltf_field(const json_t *object, const char *key);
json_t *gltf_extension(const json_t *object, const char *name);

// "" if the field is no text.
const char *gltf_text(const json_t *object, const char *key);

// How many items a top-level list has, such as "nodes".
size_t gltf_count(const gltf_document *d, const char *list);

// The item of a top-level list that `reference` numbers, or NULL with the cause. `index` may be
// NULL.
json_t *gltf_item(const gltf_document *d, const char *list, const json_t *reference, size_t *index);

// These leave `out` alone if the field is absent. A size is at most 2^30.
bool gltf_size(const gltf_document *d, const json_t *object, const char *key, size_t *out);
bool gltf_numbers(const gltf_document *d, const json_t *object, const char *key, double *out,
                  size_t count);
bool gltf_list(const gltf_document *d, const json_t *object, const char *key, const json_t **out);

#endif
