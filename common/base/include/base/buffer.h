// Memory that grows: arrays of anything, and bytes that are appended to.
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Makes an array of `old_count` items hold `count`, the new ones zero. `array` points to the
// pointer, which the caller frees. False without memory, with the array as it was.
bool array_grow(void *array, size_t old_count, size_t count, size_t item_size);

// Likewise, but with room to spare, so that adding items one by one is cheap. The new ones are not
// cleared, and so take no resident memory until they are used.
bool array_reserve(void *array, size_t *capacity, size_t count, size_t item_size);

#define ARRAY_RESERVE(items, capacity, count) \
    ((count) <= (capacity) || array_reserve(&(items), &(capacity), count, sizeof *(items)))

// Starts zeroed. `failed` stays set once memory has run out.
typedef struct byte_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} byte_buffer;

// Makes room for `size` more bytes and returns where they go, or NULL. `b->size` is unchanged.
uint8_t *buffer_reserve(byte_buffer *b, size_t size);
void buffer_append(byte_buffer *b, const void *bytes, size_t size);

// Gives back the memory past `capacity`, which must hold the contents and be above 0.
void buffer_shrink(byte_buffer *b, size_t capacity);
void buffer_free(byte_buffer *b);

#endif
