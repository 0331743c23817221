#include "entities.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"

enum {
    FIRST_CAPACITY = 16,
    LEAST_GROWTH = 4,
    USUAL_AGES = 3,                // of the records that a tick makes, on good links
    NEVER = -2 * SNAPSHOT_HISTORY, // a snapshot so long ago that nothing remembers it
};

// A client carries a row on along its velocity, so only one without any can be left unsaid.
static bool is_still(const entity_table *t, uint32_t slot, audience to, const int32_t *row) {
    const table_layout *layout = &table_layouts[t->table];
    return layout->countdown < 0 && entities_continues(t, slot) &&
           !(row[layout->velocity[0]] | row[layout->velocity[1]] | row[layout->velocity[2]]) &&
           memcmp(row, entities_row(t, slot, to), layout->field_count * sizeof *row) == 0;
}

// Nothing is encoded before every row is written, so records need not be kept.
static bool grow_records(entity_table *t, audience of, uint32_t capacity) {
    stored_record *records =
        malloc((size_t)CODING_COUNT * SNAPSHOT_HISTORY * capacity * sizeof *records);
    if (!records) return false;
    free(t->records[of]);
    t->records[of] = records;
    return true;
}

static bool make_room_for(entity_table *t, audience of, uint32_t slot) {
    if (slot < t->rows[of].capacity) return true;
    if (!t->rows[of].field_count) t->rows[of] = row_history_for(t->table);
    // In small steps, since a history is the largest thing that a room has.
    return (t->records[of] || grow_records(t, of, t->capacity)) &&
           row_history_grow(&t->rows[of], slot + slot / 8 + LEAST_GROWTH);
}

void entities_commit(entity_table *t, uint32_t slot, const int32_t *row, const int32_t *veiled) {
    assert(slot < t->count);
    if (veiled && !make_room_for(t, ENEMIES, slot)) {
        row = veiled;
        veiled = NULL;
    }
    track *it = &t->tracks[slot];
    for (audience to = FRIENDS; to < AUDIENCE_COUNT; to++) {
        uint16_t longer = it->still_for[to] + (it->still_for[to] < SNAPSHOT_HISTORY);
        it->still_for[to] = is_still(t, slot, to, to && veiled ? veiled : row) ? longer : 0;
    }
    row_history_write(&t->rows[FRIENDS], t->number, slot, row);
    if (veiled) row_history_write(&t->rows[ENEMIES], t->number, slot, veiled);
    it->veiled = bits_aged(it->veiled, t->number - it->newest) | (veiled != NULL);
    it->newest = t->number;
    memset(it->encoded, 0, sizeof it->encoded);
}

// The row as that audience got it. False if it has been lost.
static bool recall(const entity_table *t, uint32_t slot, uint32_t age, audience to, int32_t *row) {
    const row_history *h = &t->rows[to & t->tracks[slot].veiled >> age];
    if (t->number - age < h->whole_since) return false;
    row_history_recall(h, t->number - age, slot, row);
    return true;
}

stored_record entities_encode(const entity_table *t, uint32_t slot, baseline_ages ages, audience to,
                              snapshot_coding coding, record_store *store) {
    int32_t first[MAX_RECORD_FIELDS], second[MAX_RECORD_FIELDS];
    if (ages.age && !recall(t, slot, ages.age, to, first)) ages = (baseline_ages){0};
    if (ages.gap && !recall(t, slot, ages.age + ages.gap, to, second)) ages.gap = 0;
    record_rows rows = {.row = entities_row(t, slot, to), .first = first, .second = second};
    return store_record(store, coding, t->table, slot, ages, &rows);
}

void entities_free(entity_table *t) {
    free(t->details);
    free(t->tracks);
    free(t->keys);
    free(t->buckets);
    for (audience of = FRIENDS; of < AUDIENCE_COUNT; of++) {
        row_history_free(&t->rows[of]);
        free(t->records[of]);
    }
}

// Ids rise one by one, so their low bits spread evenly.
static int32_t *bucket_of(const entity_table *t, lockon_id id) {
    return &t->buckets[id & (t->capacity - 1)];
}

static void link_slot(entity_table *t, uint32_t slot) {
    int32_t *bucket = bucket_of(t, t->keys[slot].id);
    t->keys[slot].next = *bucket;
    *bucket = (int32_t)slot;
}

static void unlink_slot(entity_table *t, uint32_t slot) {
    int32_t *link = bucket_of(t, t->keys[slot].id);
    while (*link != (int32_t)slot) link = &t->keys[*link].next;
    *link = t->keys[slot].next;
    t->keys[slot].id = 0;
}

static bool is_free(const entity_table *t, uint32_t slot) {
    return t->number - t->tracks[slot].newest > SNAPSHOT_HISTORY;
}

void entities_begin(entity_table *t, int64_t number) {
    assert(!t->count || number > t->number);
    t->number = number;
    if (t->count) {
        prefetch(t->tracks, t->count * sizeof *t->tracks);
        prefetch(t->keys, t->count * sizeof *t->keys);
        prefetch(t->buckets, t->capacity * sizeof *t->buckets);
        const stored_record *compact =
            &t->records[FRIENDS][(size_t)CODING_COMPACT * SNAPSHOT_HISTORY * t->capacity];
        for (size_t age = 1; age < USUAL_AGES; age++)
            prefetch(compact + age * t->capacity, t->count * sizeof *compact);
    }
    for (audience of = FRIENDS; of < AUDIENCE_COUNT; of++)
        row_history_begin(&t->rows[of], number, t->count);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < t->count; slot++) {
        if (!is_free(t, slot))
            count = slot + 1;
        else if (t->keys[slot].id)
            unlink_slot(t, slot);
    }
    t->count = count;
    t->first_free = 0;
}

int32_t entities_find(const entity_table *t, lockon_id id) {
    if (!id || !t->capacity) return NO_SLOT;
    int32_t slot = *bucket_of(t, id);
    while (slot != NO_SLOT && t->keys[slot].id != id) slot = t->keys[slot].next;
    return slot;
}

static bool grow(entity_table *t) {
    uint32_t capacity = t->capacity ? 2 * t->capacity : FIRST_CAPACITY;
    if (capacity > table_layouts[t->table].slot_limit ||
        !array_grow(&t->details, t->capacity, capacity, t->detail_bytes) ||
        !array_grow(&t->tracks, t->capacity, capacity, sizeof *t->tracks) ||
        !array_grow(&t->keys, t->capacity, capacity, sizeof *t->keys) ||
        !array_grow(&t->buckets, t->capacity, capacity, sizeof *t->buckets) ||
        !grow_records(t, FRIENDS, capacity) ||
        (t->records[ENEMIES] && !grow_records(t, ENEMIES, capacity)))
        return false;
    for (uint32_t slot = t->capacity; slot < capacity; slot++) t->tracks[slot].newest = NEVER;
    t->capacity = capacity;
    for (uint32_t i = 0; i < capacity; i++) t->buckets[i] = NO_SLOT;
    for (uint32_t slot = 0; slot < t->count; slot++)
        if (t->keys[slot].id) link_slot(t, slot);
    return true;
}

int32_t entities_place(entity_table *t, lockon_id id) {
    int32_t found = entities_find(t, id);
    if (found != NO_SLOT) return found;
    while (t->first_free < t->count && !is_free(t, t->first_free)) t->first_free++;
    uint32_t slot = t->first_free;
    if ((slot == t->capacity && !grow(t)) || !make_room_for(t, FRIENDS, slot)) return NO_SLOT;
    t->first_free++;
    if (slot >= t->count) t->count = slot + 1;
    t->keys[slot].id = id;
    link_slot(t, slot);
    return (int32_t)slot;
}

void entities_forget_ids(entity_table *t) {
    for (uint32_t slot = 0; slot < t->count; slot++)
        if (t->keys[slot].id) unlink_slot(t, slot);
}
