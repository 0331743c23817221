// The encoded records of the snapshot that is being sent, which all recipients of a room draw on.
#ifndef REPLICATION_RECORD_STORE_H
#define REPLICATION_RECORD_STORE_H

#include "wire/snapshot.h"

// This much may be read past the end of a record, so that it can be copied in whole blocks.
enum { RECORD_PADDING_BYTES = 16 };

// A plain record is whole bytes, and includes its slot and its age. A compact one has neither.
typedef struct stored_record {
    uint32_t offset;
    uint16_t bits;
    union {
        uint16_t value_count; // plain
        baseline_ages ages;   // compact
    };
} stored_record;

typedef struct record_store {
    uint8_t *bytes;
    size_t capacity;
    uint32_t size;
    bool failed; // memory ran out, so a record of this snapshot is missing
    uint32_t tick_rate, snapshot_ticks;
    lockon_tick tick;
    record_timing timing; // the last that was needed
} record_store;

void store_begin(record_store *store, lockon_tick tick);

// The rows that a record is made from. Those that its ages do not call for are not read, and the
// plain coding never reads the last two.
typedef struct record_rows {
    const int32_t *row, *first, *second;
    const int32_t *actor; // see record_basis
} record_rows;

stored_record store_record(record_store *store, snapshot_coding coding, table_id table,
                           uint32_t slot, baseline_ages ages, const record_rows *rows);
stored_record store_removal(record_store *store, snapshot_coding coding, uint32_t slot);

// A compact record of a loadout row that is just what the baseline of that age predicts.
stored_record store_foreseen_loadout(record_store *store, uint32_t age);

#endif
