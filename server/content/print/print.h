// Writing a struct as YAML, by its table.
#ifndef CONTENT_PRINT_H
#define CONTENT_PRINT_H

#include "content/keys.h"
#include "phrase.h"

struct settings;

// Adds the keys of `table` at the top level. References are named from `arena`, or from `owner`.
void print_root(phrase *out, const key_table *table, const void *owner,
                const struct settings *arena);

#endif
