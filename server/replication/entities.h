// One kind of entity as rows in slots, with their recent history. Every recipient of a room shares
// them, and shares each record that is encoded from them.
#ifndef REPLICATION_ENTITIES_H
#define REPLICATION_ENTITIES_H

#include "base/buffer.h"
#include "record_store.h"
#include "row_history.h"
#include "schema/bits.h"

enum { NO_SLOT = -1 };

// A row has a second version while its enemies may not know all of it.
typedef enum audience { FRIENDS, ENEMIES, AUDIENCE_COUNT } audience;

// Snapshots are numbered by tick / snapshot_ticks.
typedef struct track {
    int64_t newest;  // the last snapshot that it was in
    uint32_t veiled; // bit n: the row of n snapshots before that has a version for enemies
    // Snapshots since it last changed or moved, up to SNAPSHOT_HISTORY.
    uint16_t still_for[AUDIENCE_COUNT];
    // Bit n: this snapshot's record from a baseline of age n is in the store.
    uint32_t encoded[CODING_COUNT][AUDIENCE_COUNT];
} track;

typedef struct entity_key {
    lockon_id id; // 0 for a slot that cannot be found
    int32_t next; // in its bucket
} entity_key;

// All zero but the first two is empty.
typedef struct entity_table {
    table_id table;
    uint32_t detail_bytes;
    uint32_t count;      // slots from here on are free
    uint32_t capacity;   // a power of two, and the number of buckets
    uint32_t first_free; // no slot below this is
    int64_t number;      // of the newest snapshot
    void *details;       // what the owner keeps beside each row; zero at first
    track *tracks;
    entity_key *keys;
    int32_t *buckets;
    // Those for enemies are empty until the first row has such a version.
    row_history rows[AUDIENCE_COUNT];
    stored_record *records[AUDIENCE_COUNT]; // [coding][age][slot], since a tick uses few ages
} entity_table;

void entities_free(entity_table *t);

// Call it before the entities of a snapshot are placed. It frees the slots that have been empty
// for so long that every client has forgotten them.
void entities_begin(entity_table *t, int64_t number);

// Gives the slot its row in this snapshot. `veiled` is its version for enemies, or NULL if they may
// know all of it. Without memory for two versions, friends get that one too.
void entities_commit(entity_table *t, uint32_t slot, const int32_t *row, const int32_t *veiled);

// The newest row as that audience gets it.
static inline const int32_t *entities_row(const entity_table *t, uint32_t slot, audience to) {
    return row_history_newest(&t->rows[to & t->tracks[slot].veiled], slot);
}

// What entities_record does the first time.
stored_record entities_encode(const entity_table *t, uint32_t slot, baseline_ages ages, audience to,
                              snapshot_coding coding, record_store *store);

// The newest row against those baselines, as store_record gives it, but encoded once.
static inline stored_record entities_record(entity_table *t, uint32_t slot, baseline_ages ages,
                                            audience to, snapshot_coding coding,
                                            record_store *store) {
    track *it = &t->tracks[slot];
    // If none of the rows is veiled, one record serves both.
    to &= it->veiled | it->veiled >> ages.age | it->veiled >> (ages.age + ages.gap);
    stored_record *record =
        &t->records[to][((size_t)coding * SNAPSHOT_HISTORY + ages.age) * t->capacity + slot];
    if (it->encoded[coding][to] >> ages.age & 1 &&
        (coding == CODING_PLAIN || record->ages.gap == ages.gap))
        return *record;
    it->encoded[coding][to] |= 1u << ages.age;
    return *record = entities_encode(t, slot, ages, to, coding, store);
}

// Whether the slot was in the snapshot before. Ask before entities_commit.
static inline bool entities_continues(const entity_table *t, uint32_t slot) {
    return t->tracks[slot].newest == t->number - 1;
}

// An entity's slot can be found until it is freed.
int32_t entities_find(const entity_table *t, lockon_id id);

// Its slot, or the lowest free one. NO_SLOT at the table's limit, or without memory.
int32_t entities_place(entity_table *t, lockon_id id);

// For a new match, whose ids start again.
void entities_forget_ids(entity_table *t);

#endif
