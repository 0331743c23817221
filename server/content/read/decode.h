// Filling a struct from a tree, by its table.
#ifndef CONTENT_DECODE_H
#define CONTENT_DECODE_H

#include "content/keys.h"
#include "node.h"

typedef struct decode_plan {
    pool *pool;
    const node *root;
    const key_table *const *tables; // all that share the top level; ends with NULL
} decode_plan;

// Refuses a top-level key that none of the tables has, then reads the keys of `table`, which is one
// of them, into the zeroed `out`.
bool decode_root(const decode_plan *plan, const key_table *table, void *out, lockon_error *error);

#endif
