// The rows that a client keeps of one table: those of each slot in the last SNAPSHOT_HISTORY
// snapshots, which are numbered by tick / snapshot_ticks.
#ifndef PROTO_KEPT_ROWS_H
#define PROTO_KEPT_ROWS_H

#include "schema/bits.h"

enum { PREFETCHED_SLOTS = 64 };

typedef struct kept_slot {
    int32_t *rows; // in its block, from the block's first use on; the first slot's is the block
    int64_t newest;
    uint32_t kept; // bit n: there is a row for snapshot newest - n; zero for an empty slot
} kept_slot;

typedef struct kept_table {
    kept_slot *slots;
    uint32_t count, capacity;
    uint32_t field_count, block_slots;
    uint32_t block_fields; // their product
} kept_table;

kept_table kept_table_for(table_id id);
void kept_table_free(kept_table *t);

// Only for speed: asks for the rows that snapshot `number` will probably use, if the client has
// acknowledged the one of that age.
void kept_table_prefetch(const kept_table *t, int64_t number, uint32_t age);

// False without memory.
bool kept_table_make_room(kept_table *t, uint32_t index);

// Counts the slot as having a row in that snapshot, which the caller must then write. The index
// must be below the table's limit. NULL without memory.
static inline kept_slot *kept_table_claim(kept_table *t, uint32_t index, int64_t number) {
    if ((index >= t->count || !t->slots[index].rows) && !kept_table_make_room(t, index))
        return NULL;
    kept_slot *s = &t->slots[index];
    s->kept = bits_aged(s->kept, number - s->newest) | 1;
    s->newest = number;
    return s;
}

static inline void kept_table_remove(kept_table *t, uint32_t index) {
    if (index < t->count) t->slots[index].kept = 0;
}

static inline int32_t *kept_row(const kept_table *t, const kept_slot *s, int64_t number) {
    return s->rows + (uint64_t)number % SNAPSHOT_HISTORY * t->block_fields;
}

#endif
