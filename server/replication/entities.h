// One kind of entity as rows in slots, with their recent history. Every recipient of a room shares
// them, and shares each record that is encoded from them.
#ifndef REPLICATION_ENTITIES_H
#define REPLICATION_ENTITIES_H

#include "base/buffer.h"
#include "record_store.h"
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
    uint32_t encoded[AUDIENCE_COUNT];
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
    // One snapshot's rows lie together, as do the records of one age, since a tick uses few of
    // each.
    // Those for enemies are NULL until the first row has such a version.
    int32_t *rows[AUDIENCE_COUNT];          // [snapshot % SNAPSHOT_HISTORY][slot][field]
    stored_record *records[AUDIENCE_COUNT]; // [age][slot]
} entity_table;

void entities_free(entity_table *t);

// Call it before the entities of a snapshot are placed. It frees the slots that have been empty
// for so long that every client has forgotten them.
void entities_begin(entity_table *t, int64_t number);

// Where one version of a slot's row of that many snapshots ago is kept.
static inline int32_t *entities_version(const entity_table *t, uint32_t slot, uint32_t age,
                                        audience of) {
    size_t frame = (uint64_t)(t->number - age) % SNAPSHOT_HISTORY;
    return t->rows[of] + (frame * t->capacity + slot) * table_layouts[t->table].field_count;
}

// Where to write this snapshot's row. Without memory for a version for enemies, friends get it too.
int32_t *entities_draft(entity_table *t, uint32_t slot, audience of);

// Call it once the row is written and, if `veiled`, its version for enemies too.
void entities_commit(entity_table *t, uint32_t slot, bool veiled);

// The row as that audience got it.
static inline const int32_t *entities_row(const entity_table *t, uint32_t slot, uint32_t age,
                                          audience to) {
    return entities_version(t, slot, age, to & t->tracks[slot].veiled >> age);
}

// The newest row against the baseline of that age, as store_record gives it, but encoded once.
static inline stored_record entities_record(entity_table *t, uint32_t slot, uint32_t age,
                                            audience to, record_store *store) {
    track *it = &t->tracks[slot];
    to &= it->veiled | it->veiled >> age; // if neither row is veiled, one record serves both
    stored_record *record = &t->records[to][age * t->capacity + slot];
    if (it->encoded[to] >> age & 1) return *record;
    it->encoded[to] |= 1u << age;
    return *record = store_record(store, t->table, slot, entities_row(t, slot, 0, to),
                                  entities_row(t, slot, age, to), age);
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
