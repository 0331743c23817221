#include "base/buffer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Returns the items in their new place, or NULL with nothing changed.
static char *resize(void *array, size_t count, size_t item_size) {
    void *items;
    memcpy(&items, array, sizeof items);
    items = count <= SIZE_MAX / item_size ? realloc(items, count * item_size) : NULL;
    if (items) memcpy(array, &items, sizeof items);
    return items;
}

bool array_grow(void *array, size_t old_count, size_t count, size_t item_size) {
    if (count <= old_count) return true;
    char *items = resize(array, count, item_size);
    if (items) memset(items + old_count * item_size, 0, (count - old_count) * item_size);
    return items != NULL;
}

bool array_reserve(void *array, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity) return true;
    size_t wanted = count <= SIZE_MAX / 2 ? count + count / 2 : count;
    if (!resize(array, wanted, item_size)) return false;
    *capacity = wanted;
    return true;
}

uint8_t *buffer_reserve(byte_buffer *b, size_t size) {
    enum { LEAST_BYTES = 64 };
    size_t needed = b->size + size < LEAST_BYTES ? LEAST_BYTES : b->size + size;
    bool fits = size <= SIZE_MAX - b->size && ARRAY_RESERVE(b->data, b->capacity, needed);
    b->failed |= !fits;
    return fits ? b->data + b->size : NULL;
}

void buffer_append(byte_buffer *b, const void *bytes, size_t size) {
    uint8_t *end = size ? buffer_reserve(b, size) : NULL;
    if (!end) return;
    memcpy(end, bytes, size);
    b->size += size;
}

void buffer_shrink(byte_buffer *b, size_t capacity) {
    assert(capacity > 0 && capacity >= b->size);
    if (capacity < b->capacity && resize(&b->data, capacity, 1)) b->capacity = capacity;
}

void buffer_free(byte_buffer *b) {
    free(b->data);
    *b = (byte_buffer){0};
}
