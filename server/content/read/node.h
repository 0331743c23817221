// The tree of a settings file. Nodes never change once made, so trees share them freely.
#ifndef CONTENT_NODE_H
#define CONTENT_NODE_H

#include <stddef.h>

#include "base/error.h"

// Holds the nodes, and is freed all at once or back to an earlier size. All zero is empty.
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

enum { KEY_PATH_BYTES = 256, FILE_PATH_BYTES = 4096 };

typedef struct source {
    const char *name;
    const char *directory; // "" or with a final slash; NULL if this source may name no file
} source;

typedef enum node_kind {
    NODE_BLANK, // `key:` and nothing
    NODE_NULL,  // `key: null`, which takes back what a lower layer said
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} node_kind;

typedef struct node node;

typedef struct node_pair {
    const node *key, *value;
} node_pair;

struct node {
    const source *source;
    union {
        const char *text;
        const node *const *items;
        const node_pair *pairs;
    };
    uint32_t count; // of items or pairs
    uint32_t line;  // from 1; 0 for what came from no file
    node_kind kind;
    bool quoted; // only free-form data tells "1" from 1
};

// The pair of that key, or NULL. Anything but a map, NULL included, has none.
const node_pair *node_find(const node *map, const char *key);

// The value of that key, or NULL if it is absent or null.
const node *node_get(const node *map, const char *key);

// Follows a dotted path of keys and list indices; an element with a `name` also answers to that.
// Returns the last node that exists on the way, and says whether that is the end.
const node *node_follow(const node *from, const char *path, bool *reached);

// `upper` laid over `lower`: maps merge key by key, and anything else replaces. New keys come after
// the old. Returns NULL without memory.
const node *node_merge(pool *p, const node *lower, const node *upper);

// A copy of `map` without the keys that `drop` picks. Returns NULL without memory.
const node *node_without(pool *p, const node *map, bool (*drop)(const char *, const void *),
                         const void *context);

// Over all that the tree says and the directories that its paths start from, but not its lines.
// NULL is a tree too.
uint64_t node_hash(uint64_t hash, const node *n);

// "a list", "\"text\"" and so on, for messages. Returns `out`.
const char *node_describe(const node *n, char *out, size_t capacity);

// Writes "file:line: path: cause" and returns false.
bool node_fail(lockon_error *error, const node *at, const char *path, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Resolves the scalar `n` against the directory of its source.
bool node_file_path(const node *n, const char *path, char *out, size_t capacity,
                    lockon_error *error);

#endif
