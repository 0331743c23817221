// A tick apart, nothing is still in the cache, and waiting for memory one line at a time would be
// much of a server's cost. Asking for lines together, ahead of their use, lets those waits overlap.
#ifndef COMMON_PREFETCH_H
#define COMMON_PREFETCH_H

#include <stddef.h>

// Has no effect but on speed.
static inline void prefetch(const void *memory, size_t size) {
#if defined(__GNUC__)
    enum { LINE_BYTES = 64, TO_SECOND_LEVEL = 2 };
    if (size == 0) return;
    const char *bytes = memory;
    for (size_t at = 0; at < size; at += LINE_BYTES)
        __builtin_prefetch(bytes + at, 0, TO_SECOND_LEVEL);
    __builtin_prefetch(bytes + size - 1, 0, TO_SECOND_LEVEL);
    __asm__ volatile(""); // or gcc finds that the function does nothing, and drops every call
#else
    (void)memory, (void)size;
#endif
}

#endif
