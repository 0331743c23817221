// The encoded records of the snapshot that is being sent, which all viewers of a room draw on.
#ifndef SESSION_RECORD_STORE_H
#define SESSION_RECORD_STORE_H

#include "proto/records.h"

// Each is its size, its value count and its bytes. At least RECORD_PADDING_BYTES may be read past
// the end of one, so that it can be copied in whole blocks.
enum { RECORD_SIZE, RECORD_VALUES, RECORD_BODY, RECORD_PADDING_BYTES = 16 };

typedef struct record_store {
    uint8_t *bytes;
    uint32_t size, capacity;
    uint32_t tick_rate, snapshot_ticks;
} record_store;

// Both return where in the store the new record is, or NO_RECORD without memory. `baseline` is the
// row of `age` snapshots ago, and is not read for an age of 0.
#define NO_RECORD UINT32_MAX
uint32_t store_record(record_store *store, table_id table, uint32_t slot, const int32_t *row,
                      const int32_t *baseline, uint32_t age);
uint32_t store_removal(record_store *store, uint32_t slot);

#endif
