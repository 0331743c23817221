#include "pool.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 << 10, POOL_LIMIT_BYTES = 256 << 20 };

typedef struct pool_block {
    struct pool_block *older;
    size_t start, capacity; // `start` is the pool's used_bytes at the first byte
    max_align_t bytes[];
} pool_block;

void *pool_take(pool *p, size_t size) {
    if (size >= POOL_LIMIT_BYTES - p->used_bytes) return NULL;
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    pool_block *block = p->newest;
    if (!block || p->used_bytes + size > block->start + block->capacity) {
        size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = malloc(sizeof *block + capacity);
        if (!block) return NULL;
        *block = (pool_block){.older = p->newest, .start = p->used_bytes, .capacity = capacity};
        p->newest = block;
    }
    char *memory = (char *)block->bytes + (p->used_bytes - block->start);
    p->used_bytes += size;
    return memset(memory, 0, size);
}

char *pool_text(pool *p, const char *text, size_t size) {
    char *copy = pool_take(p, size + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void pool_rewind(pool *p, size_t used_bytes) {
    while (p->newest && p->newest->start >= used_bytes) {
        pool_block *older = p->newest->older;
        free(p->newest);
        p->newest = older;
    }
    p->used_bytes = used_bytes;
}
