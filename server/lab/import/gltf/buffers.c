#include "buffers.h"

#include <ctype.h>
#include <limits.h>
#include <meshoptimizer.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "import/model.h"
#include "os/file.h"

enum { MAX_HELD_MIB = 1024, MAX_STRIDE_BYTES = 256 };

// Makes room in `blocks` for one more, of this size.
static bool admit_block(gltf_buffers *b, uint64_t size) {
    b->held_bytes += size;
    if (b->held_bytes > (uint64_t)MAX_HELD_MIB << 20)
        return error_fail(b->document->error,
                          "the model is too large: unpacked, it is past the limit of %d MiB",
                          MAX_HELD_MIB);
    return ARRAY_RESERVE(b->blocks, b->block_capacity, b->block_count + 1) ||
           error_fail(b->document->error, "out of memory");
}

void *gltf_allocate(gltf_buffers *b, size_t count, size_t item_size) {
    if (!admit_block(b, (uint64_t)count * item_size)) return NULL;
    void *block = calloc(count ? count : 1, item_size);
    if (!block) error_set(b->document->error, "out of memory");
    return b->blocks[b->block_count++] = block;
}

void gltf_buffers_free(gltf_buffers *b) {
    for (size_t i = 0; i < b->block_count; i++) free(b->blocks[i]);
    free(b->blocks);
}

// ---- Buffers

static bool decode_data_uri(gltf_buffers *b, const char *uri, gltf_bytes *out) {
    static const char mark[] = ";base64,";
    const char *text = strstr(uri, mark);
    if (!text) return gltf_damaged(b->document, "a buffer's data URI is not in base64");
    text += strlen(mark);
    const size_t length = strlen(text), room = length / 4 * 3 + 3;
    uint8_t *bytes = gltf_allocate(b, room, 1);
    if (!bytes) return false;
    if (sodium_base642bin(bytes, room, text, length, "= \r\n", &out->size, NULL,
                          sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0)
        return error_fail(b->document->error,
                          "the model is damaged or truncated: a buffer's base64 cannot be read");
    out->data = bytes;
    return true;
}

// A URI writes a space as %20, and some exporters on Windows write a slash backwards.
static void unescape(char *uri) {
    char *out = uri;
    for (const char *at = uri; *at; at++) {
        const bool escape =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        const char c = (char)(escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : at[0]);
        *out++ = c == '\\' ? '/' : c;
        if (escape) at += 2;
    }
    *out = '\0';
}

static bool read_beside(gltf_buffers *b, const char *uri, gltf_bytes *out) {
    const gltf_document *d = b->document;
    if (*uri == '/' || strstr(uri, ":/") || strstr(uri, ":\\"))
        return error_fail(d->error, "it needs %s, and only a path relative to the model is read",
                          uri);
    const char *slash = strrchr(d->path, '/');
    const int directory = slash ? (int)(slash + 1 - d->path) : 0;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s", directory, d->path, uri) >= (int)sizeof path)
        return gltf_damaged(d, "the path of a buffer is too long");
    if (access(path, F_OK) != 0) unescape(path + directory);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) // a pipe might never end
        return error_fail(d->error, "it needs %s, which is no ordinary file", path);
    char *bytes = file_read(path, MAX_MODEL_BYTES, &out->size, d->error);
    if (!bytes) return error_fail(d->error, "it needs another file: %s", d->error->message);
    if (!admit_block(b, out->size)) {
        free(bytes);
        return false;
    }
    out->data = b->blocks[b->block_count++] = bytes;
    return model_check_fetched(bytes, d->error) ||
           error_fail(d->error, "%s: %s", path, d->error->message);
}

static bool fetch_buffer(gltf_buffers *b, const json_t *buffer, size_t index, gltf_bytes *out) {
    const gltf_document *d = b->document;
    const char *uri = gltf_text(buffer, "uri");
    const bool is_data = strncasecmp(uri, "data:", 5) == 0;
    if (*uri && !(is_data ? decode_data_uri : read_beside)(b, uri, out)) return false;
    if (!*uri && index == 0) *out = (gltf_bytes){d->binary, d->binary_size};
    if (!out->data) return gltf_damaged(d, "buffers[%zu] has no data", index);
    size_t promised = 0;
    if (!gltf_size(d, buffer, "byteLength", &promised)) return false;
    return promised <= out->size ||
           error_fail(d->error, "the model is truncated: %s has %zu of its %zu bytes",
                      *uri && !is_data ? uri : "a buffer", out->size, promised);
}

// The bytes that a view, or its meshopt extension, picks out of a buffer.
static bool slice(gltf_buffers *b, const json_t *range, gltf_bytes *out) {
    const gltf_document *d = b->document;
    size_t index, offset = 0, size = 0;
    const json_t *buffer = gltf_item(d, "buffers", gltf_field(range, "buffer"), &index);
    if (!buffer || !gltf_size(d, range, "byteOffset", &offset) ||
        !gltf_size(d, range, "byteLength", &size))
        return false;
    if (!b->buffers) b->buffers = gltf_allocate(b, gltf_count(d, "buffers"), sizeof *b->buffers);
    if (!b->buffers) return false;
    gltf_bytes *whole = &b->buffers[index];
    if (!whole->data && !fetch_buffer(b, buffer, index, whole)) return false;
    if (offset + size > whole->size)
        return gltf_damaged(d, "a view runs past the end of buffers[%zu]", index);
    *out = (gltf_bytes){whole->data + offset, size};
    return true;
}

// ---- meshopt, whose library asserts what is checked here

static bool decode_meshopt(const char *mode, uint8_t *out, size_t count, size_t stride,
                           gltf_bytes in) {
    const bool of_indices = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer(out, count, stride, in.data, in.size) == 0;
    if (strcmp(mode, "TRIANGLES") == 0 && of_indices && count % 3 == 0)
        return meshopt_decodeIndexBuffer(out, count, stride, in.data, in.size) == 0;
    return strcmp(mode, "INDICES") == 0 && of_indices &&
           meshopt_decodeIndexSequence(out, count, stride, in.data, in.size) == 0;
}

static bool undo_filter(const char *filter, uint8_t *bytes, size_t count, size_t stride) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

static bool unpack(gltf_buffers *b, const json_t *packing, gltf_bytes *out) {
    enum { SECOND_VERTEX_FORMAT = 0xa1 };
    const gltf_document *d = b->document;
    gltf_bytes packed;
    size_t count = 0, stride = 0;
    if (!slice(b, packing, &packed) || !gltf_size(d, packing, "count", &count) ||
        !gltf_size(d, packing, "byteStride", &stride))
        return false;
    if (stride == 0 || stride > MAX_STRIDE_BYTES || packed.size == 0)
        return gltf_damaged(d, "a view that meshopt packed has no bytes or a wrong stride");
    // Older releases of the library filter four items at a time.
    const size_t padded_count = (count + 3) / 4 * 4;
    uint8_t *bytes = gltf_allocate(b, padded_count, stride);
    if (!bytes) return false;
    if (decode_meshopt(gltf_text(packing, "mode"), bytes, count, stride, packed) &&
        undo_filter(gltf_text(packing, "filter"), bytes, padded_count, stride)) {
        *out = (gltf_bytes){bytes, count * stride};
        return true;
    }
    if (packed.data[0] == SECOND_VERTEX_FORMAT && MESHOPTIMIZER_VERSION < 230)
        return error_fail(d->error, "its KHR_meshopt_compression is newer than this system's "
                                    "meshoptimizer; pack it with EXT_meshopt_compression");
    return gltf_damaged(d, "a view that meshopt packed cannot be unpacked");
}

bool gltf_view(gltf_buffers *b, const json_t *reference, gltf_bytes *bytes, size_t *stride) {
    const gltf_document *d = b->document;
    size_t index;
    const json_t *view = gltf_item(d, "bufferViews", reference, &index);
    *stride = 0;
    if (!view || !gltf_size(d, view, "byteStride", stride)) return false;
    const json_t *packing = gltf_extension(view, "EXT_meshopt_compression");
    if (!packing) packing = gltf_extension(view, "KHR_meshopt_compression");
    if (!packing) return slice(b, view, bytes);
    if (!b->views) b->views = gltf_allocate(b, gltf_count(d, "bufferViews"), sizeof *b->views);
    if (!b->views || (!b->views[index].data && !unpack(b, packing, &b->views[index]))) return false;
    *bytes = b->views[index];
    return true;
}
