#include "entities.h"

#include <stdlib.h>
#include <string.h>

#include "common/prefetch.h"

enum {
    FIRST_CAPACITY = 16,
    USUAL_AGES = 3,                // of the rows that a tick touches, on good links
    NEVER = -2 * SNAPSHOT_HISTORY, // a snapshot so long ago that nothing remembers it
};

bool array_grow(void *array, size_t old_count, size_t count, size_t item_size) {
    if (count <= old_count) return true;
    void *items;
    memcpy(&items, array, sizeof items);
    items = realloc(items, count * item_size);
    if (!items) return false;
    memset((char *)items + old_count * item_size, 0, (count - old_count) * item_size);
    memcpy(array, &items, sizeof items);
    return true;
}

// A client carries a row on along its velocity, so only one without any can be left unsaid.
static bool is_still(const entity_table *t, uint32_t slot) {
    const table_layout *layout = &table_layouts[t->table];
    const int32_t *row = entities_row(t, slot, 0);
    return layout->countdown < 0 && entities_continues(t, slot) &&
           !(row[layout->velocity[0]] | row[layout->velocity[1]] | row[layout->velocity[2]]) &&
           memcmp(row, entities_row(t, slot, 1), layout->field_count * sizeof *row) == 0;
}

void entities_commit(entity_table *t, uint32_t slot) {
    track *it = &t->tracks[slot];
    it->still_for = is_still(t, slot) ? it->still_for + (it->still_for < SNAPSHOT_HISTORY) : 0;
    it->newest = t->number;
    it->encoded = 0;
}

void entities_free(entity_table *t) {
    free(t->tracks);
    free(t->keys);
    free(t->buckets);
    free(t->rows);
    free(t->records);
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

static size_t frame_bytes(const entity_table *t, uint32_t slot_count) {
    return (size_t)slot_count * table_layouts[t->table].field_count * sizeof *t->rows;
}

void entities_begin(entity_table *t, int64_t number) {
    t->number = number;
    if (t->count) {
        prefetch(t->tracks, t->count * sizeof *t->tracks);
        prefetch(t->keys, t->count * sizeof *t->keys);
        prefetch(t->buckets, t->capacity * sizeof *t->buckets);
        for (uint32_t age = 0; age < USUAL_AGES; age++) {
            prefetch(entities_row(t, 0, age), frame_bytes(t, t->count));
            prefetch(&t->records[age * t->capacity], t->count * sizeof *t->records);
        }
    }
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

static bool grow_rows(entity_table *t, uint32_t capacity) {
    size_t old_bytes = frame_bytes(t, t->capacity), bytes = frame_bytes(t, capacity);
    char *rows = calloc(SNAPSHOT_HISTORY, bytes);
    if (!rows) return false;
    for (size_t frame = 0; old_bytes && frame < SNAPSHOT_HISTORY; frame++)
        memcpy(rows + frame * bytes, (char *)t->rows + frame * old_bytes, old_bytes);
    free(t->rows);
    t->rows = (int32_t *)rows;
    return true;
}

// No record has been encoded yet, so those need not move.
static bool grow(entity_table *t) {
    uint32_t capacity = t->capacity ? 2 * t->capacity : FIRST_CAPACITY;
    if (capacity > table_layouts[t->table].slot_limit ||
        !array_grow(&t->tracks, t->capacity, capacity, sizeof *t->tracks) ||
        !array_grow(&t->keys, t->capacity, capacity, sizeof *t->keys) ||
        !array_grow(&t->buckets, t->capacity, capacity, sizeof *t->buckets) ||
        !array_grow(&t->records, t->capacity, capacity, SNAPSHOT_HISTORY * sizeof *t->records) ||
        !grow_rows(t, capacity))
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
    if (slot == t->capacity && !grow(t)) return NO_SLOT;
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
