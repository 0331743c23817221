// The world's actors or projectiles as rows in slots, with their recent history. Every viewer of a
// room shares them, and shares each record that is encoded from them.
#ifndef SESSION_ENTITIES_H
#define SESSION_ENTITIES_H

#include "bits.h"

enum { NO_SLOT = -1 };

// The rows of one slot. Snapshots are numbered by tick / snapshot_ticks.
typedef struct track {
    int32_t *rows;      // snapshot n is at n % SNAPSHOT_HISTORY
    int64_t newest;     // the last snapshot that it was in
    uint32_t still_for; // snapshots since it last changed or moved, up to SNAPSHOT_HISTORY
    uint32_t encoded;   // bit n: `records` has this snapshot's record from a baseline of age n
    uint32_t records[SNAPSHOT_HISTORY];
} track;

// The records of the snapshot that is being sent, each as its size, its value count and its bytes.
typedef struct record_store {
    uint8_t *bytes;
    size_t size, capacity;
    int64_t number;
    uint32_t tick_rate, snapshot_ticks;
} record_store;

enum { RECORD_SIZE, RECORD_VALUES, RECORD_BODY };

// The place for the row of snapshot `number`; fill it, then call track_commit. NULL without memory.
int32_t *track_row(track *t, table_id table, int64_t number);
void track_commit(track *t, table_id table, int64_t number);

// Encodes the newest row against a baseline of that age, or in full for 0. False without memory.
bool track_encode(track *t, table_id table, uint32_t slot, uint32_t age, record_store *store);

// Where in the store that record is.
static inline bool track_record(track *t, table_id table, uint32_t slot, uint32_t age,
                                record_store *store, uint32_t *offset) {
    if (!(t->encoded >> age & 1) && !track_encode(t, table, slot, age, store)) return false;
    *offset = t->records[age];
    return true;
}

// Where in the store a new record of the slot's removal is.
bool record_removal(uint32_t slot, record_store *store, uint32_t *offset);

typedef struct entity_key {
    lockon_id id; // 0 for a slot that cannot be found
    int32_t next; // in its bucket
} entity_key;

// All zero but `table` is empty.
typedef struct entity_table {
    table_id table;
    uint32_t count;      // slots from here on are free
    uint32_t capacity;   // a power of two, and the number of buckets
    uint32_t first_free; // no slot below this is
    track *tracks;
    entity_key *keys;
    int32_t *buckets;
} entity_table;

void entities_free(entity_table *t);

// Call it before the entities of a snapshot are placed. It frees the slots that have been empty
// for so long that every client has forgotten them.
void entities_begin(entity_table *t, int64_t number);

// An entity's slot can be found until it is freed.
int32_t entities_find(const entity_table *t, lockon_id id);

// Its slot, or the lowest free one. NO_SLOT at the table's limit, or without memory.
int32_t entities_place(entity_table *t, lockon_id id, int64_t number);

// For a new match, whose ids start again.
void entities_forget_ids(entity_table *t);

// Makes an array of `old_count` items hold `count`, the new ones zero. `array` points to the
// pointer. False without memory, with the array as it was.
bool array_grow(void *array, size_t old_count, size_t count, size_t item_size);

#endif
