#include "pool.h"

#include <stdint.h>
#include <stdlib.h>

enum { CLASS_COUNT = 3, CLASS_BYTES = 2 << 20 };
static const size_t block_bytes[CLASS_COUNT] = {128, 512, 1408};

typedef struct free_block {
    struct free_block *next;
} free_block;

// A block's address tells its class, so it needs no header. Only pages that were used are resident.
static _Alignas(64) unsigned char memory[CLASS_COUNT][CLASS_BYTES];
static size_t used_bytes[CLASS_COUNT];
static free_block *free_lists[CLASS_COUNT];

void *pool_allocate(size_t size) {
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        if (size > block_bytes[i]) continue;
        free_block *block = free_lists[i];
        if (block) {
            free_lists[i] = block->next;
            return block;
        }
        if (used_bytes[i] + block_bytes[i] > CLASS_BYTES) break;
        used_bytes[i] += block_bytes[i];
        return &memory[i][used_bytes[i] - block_bytes[i]];
    }
    return malloc(size);
}

void pool_free(void *block) {
    uintptr_t offset = (uintptr_t)block - (uintptr_t)memory;
    if (offset >= sizeof memory) {
        free(block);
        return;
    }
    free_block *freed = block;
    freed->next = free_lists[offset / CLASS_BYTES];
    free_lists[offset / CLASS_BYTES] = freed;
}
