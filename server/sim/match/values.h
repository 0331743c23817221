// The values that the host has published. They last for the match, and no rule reads them.
#ifndef SIM_VALUES_H
#define SIM_VALUES_H

#include "world/state.h"

typedef struct published published;

published *published_create(void); // free() destroys it
void published_copy(published *to, const published *from);
uint64_t published_hash(uint64_t hash, const published *p);
const char *published_fault(const published *p); // for world_validate

// What is wrong with an entry, such as text that is not UTF-8, or NULL.
const char *named_value_fault(const lockon_named_value *entry);

// Sends `value` if that is a change. A new key is ignored once there are MAX_PUBLISHED.
void published_put(world *w, const lockon_named_value *entry);

#endif
