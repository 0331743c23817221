// The bytes of a glTF file's buffer views: from the file itself, a data URI or a file beside it,
// and unpacked if meshopt packed them. Each is fetched when it is first asked for.
#ifndef IMPORT_GLTF_BUFFERS_H
#define IMPORT_GLTF_BUFFERS_H

#include "document.h"

typedef struct gltf_bytes {
    const uint8_t *data;
    size_t size;
} gltf_bytes;

// Starts zeroed but for `document`.
typedef struct gltf_buffers {
    const gltf_document *document;
    gltf_bytes *buffers, *views; // those that have been fetched
    void **blocks;
    size_t block_count, block_capacity;
    uint64_t held_bytes;
} gltf_buffers;

// The view that `reference` numbers. `stride` is 0 if it states none.
bool gltf_view(gltf_buffers *b, const json_t *reference, gltf_bytes *bytes, size_t *stride);

// Zeroed memory that lasts until gltf_buffers_free, or NULL with the cause. There is one limit on
// all of it, since a few bytes of a model can ask for any amount.
void *gltf_allocate(gltf_buffers *b, size_t count, size_t item_size);

void gltf_buffers_free(gltf_buffers *b);

#endif
