// What clients borrow from their client_shared. Maps and summaries are counted: each find or add
// is matched by a release.
#ifndef SHARED_H
#define SHARED_H

#include "sdk/core.h"

unpacker *shared_unpacker(client_shared *shared);

// Room for the body of one message, until the next call. NULL without memory.
uint8_t *shared_scratch(client_shared *shared, size_t size);

const map *shared_find_map(client_shared *shared, const uint8_t hash[MAP_HASH_BYTES]);

// Both take over `m` or `summary`, which came from malloc, and may free it at once. NULL without
// memory.
const map *shared_add_map(client_shared *shared, const uint8_t hash[MAP_HASH_BYTES], map *m);
const arena_summary *shared_add_summary(client_shared *shared, arena_summary *summary);

void shared_release(client_shared *shared, const void *item); // takes NULL

#endif
