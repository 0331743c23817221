#include "checkpoint.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the names of the sanitizers and of the linker

// Not every compiler has the headers for these.
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
void __asan_poison_memory_region(const volatile void *start, size_t size);
void __asan_unpoison_memory_region(const volatile void *start, size_t size);
void __real_free(void *start);
void *__real_realloc(void *start, size_t size);

enum { MAX_BLOCKS = 256, LEAST_BLANK_BYTES = 64 << 10 };

typedef struct block {
    void *start, *copy;
    size_t size;
    size_t blank_at, blank_end; // whole pages of zeros, which are not copied
    bool freed;
} block;

struct checkpoint {
    size_t count;
    block blocks[MAX_BLOCKS];
};

static checkpoint *recording, *restored;

static block *find(checkpoint *c, const volatile void *start) {
    for (size_t i = 0; c && i < c->count; i++)
        if (c->blocks[i].start == start) return &c->blocks[i];
    return NULL;
}

static void note_malloc(const volatile void *start, size_t size) {
    if (!recording) return;
    REQUIRE(recording->count < MAX_BLOCKS);
    recording->blocks[recording->count++] = (block){(void *)start, .size = size};
}

static void note_free(const volatile void *start) {
    block *b = find(recording, start);
    if (b) *b = recording->blocks[--recording->count];
}

void checkpoint_begin(void) {
    static int hooked;
    if (!hooked) hooked = __sanitizer_install_malloc_and_free_hooks(note_malloc, note_free);
    recording = calloc(1, sizeof *recording);
    REQUIRE(hooked && recording);
}

// A world sets aside megabytes that it seldom touches.
static void find_blank(block *b) {
    const uint8_t *bytes = b->start;
    size_t page = (size_t)getpagesize(), end = b->size - ((uintptr_t)bytes + b->size) % page;
    if (b->size < LEAST_BLANK_BYTES) return;
    size_t at = end;
    while (at >= page && !bytes[at - 1] &&
           !memcmp(bytes + at - page, bytes + at - page + 1, page - 1))
        at -= page;
    if (end - at < LEAST_BLANK_BYTES) return;
    b->blank_at = at;
    b->blank_end = end;
}

static void copy_around_blank(const block *b, void *to, const void *from) {
    memcpy(to, from, b->blank_at);
    memcpy((char *)to + b->blank_end, (const char *)from + b->blank_end, b->size - b->blank_end);
}

checkpoint *checkpoint_end(void) {
    checkpoint *c = recording;
    recording = NULL;
    for (block *b = c->blocks; b < c->blocks + c->count; b++) {
        REQUIRE((b->copy = malloc(b->size)));
        find_blank(b);
        copy_around_blank(b, b->copy, b->start);
    }
    return c;
}

void checkpoint_restore(checkpoint *c) {
    restored = c;
    for (block *b = c->blocks; b < c->blocks + c->count; b++) {
        __asan_unpoison_memory_region(b->start, b->size);
        copy_around_blank(b, b->start, b->copy);
        if (b->blank_end)
            REQUIRE(!madvise((char *)b->start + b->blank_at, b->blank_end - b->blank_at,
                             MADV_DONTNEED));
        b->freed = false;
    }
}

void checkpoint_require_freed(void) {
    for (size_t i = 0; i < restored->count; i++) REQUIRE(restored->blocks[i].freed);
    restored = NULL;
}

static void retire(block *b) {
    REQUIRE(!b->freed);
    b->freed = true;
    __asan_poison_memory_region(b->start, b->size);
}

void __wrap_free(void *start) {
    block *b = find(restored, start);
    if (b)
        retire(b);
    else
        __real_free(start);
}

void *__wrap_realloc(void *start, size_t size) {
    block *b = find(restored, start);
    if (!b) return __real_realloc(start, size);
    void *moved = malloc(size);
    REQUIRE(moved);
    memcpy(moved, start, size < b->size ? size : b->size);
    retire(b);
    return moved;
}

// NOLINTEND(bugprone-reserved-identifier)
