// Arrays that grow.
#ifndef LIST_H
#define LIST_H

#include <stdbool.h>
#include <stdlib.h>

// The array with room for `count` items; or, without memory, as it was, with `capacity` unchanged.
static inline void *list_grow(void *items, size_t *capacity, size_t count, size_t item_size) {
    size_t wanted = count + count / 2;
    void *grown = realloc(items, wanted * item_size);
    if (!grown) return items;
    *capacity = wanted;
    return grown;
}

// Makes room for `count` items. False without memory.
#define LIST_RESERVE(items, capacity, count) \
    ((count) <= (capacity) || \
     ((items) = list_grow(items, &(capacity), count, sizeof *(items)), (count) <= (capacity)))

#endif
