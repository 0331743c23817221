// The rows of a table's slots in each of the last SNAPSHOT_HISTORY snapshots.
//
// Only the newest is kept whole. The fields of motion, which come first in a row, are kept for
// every snapshot. The rest seldom change, so a log of their changes is a fraction of the size.
#ifndef REPLICATION_ROW_HISTORY_H
#define REPLICATION_ROW_HISTORY_H

#include "schema/records.h"

// All zero but the first two is empty.
typedef struct row_history {
    uint32_t field_count, motion_count;
    uint32_t capacity; // in slots
    int32_t *newest;   // [slot][field]
    int32_t *motion; // [snapshot % SNAPSHOT_HISTORY][slot][field], since a tick uses few snapshots
    // Changes are numbered from 1, and lie in a ring. Those up to `expired` are of no more use.
    uint64_t *last_change; // by slot
    struct row_change *changes;
    uint32_t change_capacity; // a power of two
    uint64_t change_count, expired;
    int64_t whole_since; // the oldest snapshot after which no change was lost for want of memory
} row_history;

row_history row_history_for(table_id table);
void row_history_free(row_history *h);

// False without memory, and then it has room for as many slots as before.
bool row_history_grow(row_history *h, uint32_t capacity);

// Call it before the rows of a snapshot are written, with the slots that are in use.
void row_history_begin(row_history *h, int64_t number, uint32_t slot_count);
void row_history_write(row_history *h, int64_t number, uint32_t slot, const int32_t *row);

static inline const int32_t *row_history_newest(const row_history *h, uint32_t slot) {
    return h->newest + (size_t)slot * h->field_count;
}

// The row that was written in that snapshot, which must be no older than `whole_since`.
void row_history_recall(const row_history *h, int64_t number, uint32_t slot, int32_t *row);

#endif
