// One row as bits: whole, or as the ways in which it misses what one or two baselines predict.
#ifndef PROTO_COMPACT_RECORD_H
#define PROTO_COMPACT_RECORD_H

#include "schema/records.h"
#include "wire/compact/codes.h"

// With its padding.
enum {
    MAX_COMPACT_RECORD_BYTES =
        (MAX_RECORD_FIELDS + 1) * (2 * LONGEST_CODE_BITS + NUMBER_MOST_BITS) / 8 + BIT_PADDING_BYTES
};

// In snapshots. An `age` of 0 is no baseline, and a `gap` of 0 no second one, which is otherwise
// that much older than the first. Their sum is below SNAPSHOT_HISTORY.
typedef struct baseline_ages {
    uint8_t age, gap;
} baseline_ages;

static inline bool same_ages(baseline_ages a, baseline_ages b) {
    return (a.age == b.age) & (a.gap == b.gap);
}

// What predictions need to know of the ages. It takes divisions, so records share it.
typedef struct record_timing {
    baseline_ages ages;
    int32_t ticks;       // since the first baseline
    uint32_t span;       // which of the SPANS that is
    int32_t seconds_q16; // the same time, in 1/65536 s
    int32_t gap_q16;     // between the baselines, likewise
    int32_t tick_q16;    // one tick, likewise
    int32_t stretch_q8;  // age / gap in 1/256, or 0 without a second baseline
} record_timing;

record_timing record_timing_of(baseline_ages ages, uint32_t tick_rate, uint32_t snapshot_ticks);

typedef struct record_basis {
    const int32_t *first;  // NULL for a whole record, which needs nothing else but the tick
    const int32_t *second; // the first again, if there is none
    // For the own table: the row that this snapshot has for the actor that `first` names, or NULL.
    const int32_t *actor;
    record_timing timing;
    lockon_tick tick;
} record_basis;

void compact_write_record(bit_writer *w, table_id table, const record_basis *basis,
                          const int32_t *row);

// Safe on any bits and any rows. `row` must be none of those in `basis`.
void compact_read_record(bit_reader *r, table_id table, const record_basis *basis, int32_t *row);

// A loadout row after that many ticks, if nothing is done with its weapon.
void compact_predict_loadout(const int32_t *from, int32_t ticks, int32_t *predicted);

// The record of a loadout row that is just as predicted.
bit_word compact_foreseen_loadout(void);

#endif
