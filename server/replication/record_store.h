// The encoded records of the snapshot that is being sent, which all recipients of a room draw on.
#ifndef REPLICATION_RECORD_STORE_H
#define REPLICATION_RECORD_STORE_H

#include "schema/records.h"

// This much may be read past the end of a record, so that it can be copied in whole blocks.
enum { RECORD_PADDING_BYTES = 16 };

typedef struct stored_record {
    uint32_t offset;
    uint16_t size; // 0 for none
    uint16_t value_count;
} stored_record;

typedef struct record_store {
    uint8_t *bytes;
    size_t capacity;
    uint32_t size;
    uint32_t tick_rate, snapshot_ticks;
} record_store;

// Both give no record without memory. `baseline` is the row of `age` snapshots ago, and is not read
// for an age of 0.
stored_record store_record(record_store *store, table_id table, uint32_t slot, const int32_t *row,
                           const int32_t *baseline, uint32_t age);
stored_record store_removal(record_store *store, uint32_t slot);

#endif
