// Memory that is freed all at once, or back to an earlier size.
#ifndef CONTENT_POOL_H
#define CONTENT_POOL_H

#include <stddef.h>

// All zero is an empty pool.
typedef struct pool {
    struct pool_block *newest;
    size_t used_bytes;
} pool;

// Zeroed and aligned for anything. NULL without memory, or past the pool's own limit.
void *pool_take(pool *p, size_t size);

// A copy of `size` bytes, with a NUL after them.
char *pool_text(pool *p, const char *text, size_t size);

// Frees what was taken since `used_bytes` had this value; 0 frees everything.
void pool_rewind(pool *p, size_t used_bytes);

#endif
