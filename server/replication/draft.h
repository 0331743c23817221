// One player's snapshot between being chosen and being sent: its size and its bytes, in either
// coding.
#ifndef REPLICATION_DRAFT_H
#define REPLICATION_DRAFT_H

#include "record_store.h"

// A record that could go into a snapshot.
typedef struct candidate {
    stored_record record;
    uint16_t slot;
    uint8_t priority;
    uint8_t head_bits; // what goes before a compact record, as draft_measure last found it
} candidate;

static inline uint32_t candidate_bits(const candidate *it) {
    return (uint32_t)it->record.bits + it->head_bits;
}

// The records of one table, by rising slot. Loops hold it by value, which keeps it in registers.
typedef struct offers {
    candidate *first, *end;
    uint32_t bits; // of the records alone
} offers;

// Bits or whole bytes, with their padding.
#define DRAFT_PART(most_bytes) \
    struct { \
        uint32_t bits; \
        uint8_t bytes[(most_bytes) + BIT_PADDING_BYTES]; \
    }

typedef struct draft {
    snapshot_coding coding;
    const record_store *store;
    offers tables[TABLE_COUNT]; // the own table has one record
    uint32_t contents;          // compact: which lists it has
    bool has_objects;           // plain: it ends with that table
    DRAFT_PART(MOST_HEADER_BITS / 8) header;
    DRAFT_PART(MOST_LISTS_BITS / 8) lists;
    DRAFT_PART(MAX_SNAPSHOT_BYTES) events; // as event_queue_write leaves them
} draft;

// Call it once the records are there. `reference_applied` is the `input_applied` of the snapshot
// that the own record's baseline is from. Returns the most bits that the message takes beside its
// events, its records and their heads.
size_t draft_frame(draft *d, snapshot_header *header, int64_t reference_applied,
                   const own_lists *lists, lockon_id actor_id);

// The bits of the records and their heads: at most, which is quick, and exactly.
size_t draft_bound(const draft *d);
size_t draft_measure(draft *d);

// The writer needs RECORD_PADDING_BYTES of room past its capacity.
void draft_write(const draft *d, pack_writer *w);

#endif
