// A tick apart, nothing is still in the cache, and waiting for memory one line at a time would be
// most of a session's cost. Asking for a player's lines together lets those waits overlap.
#ifndef SESSION_PREFETCH_H
#define SESSION_PREFETCH_H

#include <stddef.h>

static inline void prefetch(const void *memory, size_t size) {
    enum { LINE_BYTES = 64, TO_SECOND_LEVEL = 2 };
    if (size == 0) return;
    const char *bytes = memory;
    for (size_t at = 0; at < size; at += LINE_BYTES)
        __builtin_prefetch(bytes + at, 0, TO_SECOND_LEVEL);
    __builtin_prefetch(bytes + size - 1, 0, TO_SECOND_LEVEL);
}

#endif
