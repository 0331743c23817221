// The values that a game's rules have published, as both ends keep them: a short list, in the order
// in which the keys first came.
#ifndef COMMON_VALUES_H
#define COMMON_VALUES_H

#include "base/limits.h"
#include "lockon/types.h"

bool value_equals(const lockon_value *a, const lockon_value *b);

// NULL if the list has no such key.
const lockon_named_value *values_find(const lockon_named_value *list, size_t count,
                                      const char *key);

// Whether putting the entry would keep the list within MAX_PUBLISHED.
bool values_admit(const lockon_named_value *list, size_t count, const lockon_named_value *entry);

// Adds or replaces the entry, or removes its key if its kind is none. The list must have room for a
// new key. Returns whether anything changed.
bool values_put(lockon_named_value *list, size_t *count, const lockon_named_value *entry);

#endif
