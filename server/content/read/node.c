#include "node.h"

#include <assert.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "math/hash.h"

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
    assert(used_bytes <= p->used_bytes);
    while (p->newest && p->newest->start >= used_bytes) {
        pool_block *older = p->newest->older;
        free(p->newest);
        p->newest = older;
    }
    p->used_bytes = used_bytes;
}

const node_pair *node_find(const node *map, const char *key) {
    if (!map || map->kind != NODE_MAP) return NULL;
    for (uint32_t i = 0; i < map->count; i++) {
        const char *text = map->pairs[i].key->text;
        if (text[0] == key[0] && strcmp(text, key) == 0) return &map->pairs[i];
    }
    return NULL;
}

const node *node_get(const node *map, const char *key) {
    const node_pair *pair = node_find(map, key);
    return pair && pair->value->kind != NODE_NULL ? pair->value : NULL;
}

static const node *child(const node *parent, const char *step) {
    if (parent->kind != NODE_LIST) return node_get(parent, step);
    char *end;
    unsigned long index = strtoul(step, &end, 10);
    if (end != step && !*end) return index < parent->count ? parent->items[index] : NULL;
    for (uint32_t i = 0; i < parent->count; i++) {
        const node *name = node_get(parent->items[i], "name");
        if (name && name->kind == NODE_SCALAR && !strcmp(name->text, step)) return parent->items[i];
    }
    return NULL;
}

const node *node_follow(const node *from, const char *path, bool *reached) {
    *reached = false;
    while (*(path += strspn(path, ".[]"))) {
        char step[KEY_PATH_BYTES];
        size_t length = strcspn(path, ".[]");
        snprintf(step, sizeof step, "%.*s", (int)length, path);
        const node *next = child(from, step);
        if (!next) return from;
        from = next;
        path += length;
    }
    *reached = true;
    return from;
}

// A map in the place of `like`, with no pairs yet and room for `capacity`.
static node *map_like(pool *p, const node *like, size_t capacity, node_pair **pairs) {
    node *map = pool_take(p, sizeof *map);
    *pairs = pool_take(p, capacity * sizeof **pairs);
    if (!map || !*pairs) return NULL;
    *map = (node){.source = like->source, .line = like->line, .kind = NODE_MAP, .pairs = *pairs};
    return map;
}

const node *node_merge(pool *p, const node *lower, const node *upper) {
    if (lower->kind != NODE_MAP) return upper;
    // A heading whose lines are all commented out changes nothing.
    if (upper->kind == NODE_BLANK) return lower;
    if (upper->kind != NODE_MAP) return upper;
    node_pair *pairs;
    node *merged = map_like(p, upper, lower->count + upper->count, &pairs);
    if (!merged) return NULL;
    for (uint32_t i = 0; i < lower->count; i++) pairs[merged->count++] = lower->pairs[i];
    for (uint32_t i = 0; i < upper->count; i++) {
        node_pair pair = upper->pairs[i];
        const node_pair *old = node_find(lower, pair.key->text);
        if (old) pair.value = node_merge(p, old->value, pair.value);
        if (!pair.value) return NULL;
        pairs[old ? (size_t)(old - lower->pairs) : merged->count++] = pair;
    }
    return merged;
}

const node *node_without(pool *p, const node *map, bool (*drop)(const char *, const void *),
                         const void *context) {
    node_pair *pairs;
    node *rest = map_like(p, map, map->count, &pairs);
    for (uint32_t i = 0; rest && i < map->count; i++)
        if (!drop(map->pairs[i].key->text, context)) pairs[rest->count++] = map->pairs[i];
    return rest;
}

uint64_t node_hash(uint64_t hash, const node *n) {
    if (!n) return hash;
    hash = hash_u64(hash_u64(hash, n->kind), n->count);
    if (n->kind == NODE_SCALAR) {
        const char *directory = n->source->directory;
        hash = hash_u64(hash, n->quoted);
        return hash_text(directory ? hash_text(hash, directory) : hash, n->text);
    }
    for (uint32_t i = 0; n->kind == NODE_LIST && i < n->count; i++)
        hash = node_hash(hash, n->items[i]);
    for (uint32_t i = 0; n->kind == NODE_MAP && i < n->count; i++)
        hash = node_hash(hash_text(hash, n->pairs[i].key->text), n->pairs[i].value);
    return hash;
}

const char *node_describe(const node *n, char *out, size_t capacity) {
    static const char *const kinds[] = {[NODE_BLANK] = "an empty value",
                                        [NODE_NULL] = "null",
                                        [NODE_LIST] = "a list",
                                        [NODE_MAP] = "a mapping"};
    if (n->kind == NODE_SCALAR) {
        char start[49];
        bool whole = text_copy(start, sizeof start, n->text);
        snprintf(out, capacity, "\"%s%s\"", start, whole ? "" : "...");
    } else {
        snprintf(out, capacity, "%s", kinds[n->kind]);
    }
    return out;
}

bool node_fail(lockon_error *error, const node *at, const char *path, const char *format, ...) {
    char cause[sizeof error->message], line[16] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (at->line) snprintf(line, sizeof line, ":%u", at->line);
    // The end of a long file name is kept, so that the cause always fits.
    enum { NAME_BYTES = 160 };
    const char *name = at->source->name;
    size_t cut = strlen(name) > NAME_BYTES ? strlen(name) - NAME_BYTES : 0;
    return error_fail(error, "%s%s%s: %s%s%s", cut ? "..." : "", name + cut, line, path,
                      *path ? ": " : "", cause);
}

bool node_file_path(const node *n, const char *path, char *out, size_t capacity,
                    lockon_error *error) {
    const char *directory = n->source->directory;
    if (!directory) return node_fail(error, n, path, "only a settings file can name another file");
    if (!*n->text || path_is_absolute(n->text)) directory = "";
    if ((size_t)snprintf(out, capacity, "%s%s", directory, n->text) < capacity) return true;
    return node_fail(error, n, path, "the path is longer than %zu bytes", capacity - 1);
}
