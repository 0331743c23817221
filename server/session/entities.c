#include "entities.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16,
    NEVER = -2 * SNAPSHOT_HISTORY, // a snapshot so long ago that nothing remembers it
    // Twice the largest record, which lets pack_ints skip its checks.
    RECORD_ROOM_BYTES = RECORD_BODY + 2 * MAX_RECORD_BYTES,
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

static int32_t *row_of(const track *t, table_id table, int64_t number) {
    return t->rows + (uint64_t)number % SNAPSHOT_HISTORY * table_layouts[table].field_count;
}

int32_t *track_row(track *t, table_id table, int64_t number) {
    if (!t->rows) {
        t->rows = calloc(SNAPSHOT_HISTORY, table_layouts[table].field_count * sizeof *t->rows);
        t->newest = NEVER;
    }
    return t->rows ? row_of(t, table, number) : NULL;
}

// A client carries a row on along its velocity, so only one without any can be left unsaid.
static bool is_still(const track *t, table_id table, int64_t number) {
    const table_layout *layout = &table_layouts[table];
    const int32_t *row = row_of(t, table, number);
    if (t->newest != number - 1 || layout->countdown >= 0) return false;
    if (layout->velocity_scale &&
        (row[layout->velocity[0]] || row[layout->velocity[1]] || row[layout->velocity[2]]))
        return false;
    return memcmp(row, row_of(t, table, number - 1), layout->field_count * sizeof *row) == 0;
}

void track_commit(track *t, table_id table, int64_t number) {
    if (!is_still(t, table, number))
        t->still_for = 0;
    else if (t->still_for < SNAPSHOT_HISTORY)
        t->still_for++;
    t->newest = number;
    t->encoded = 0;
}

static bool begin_record(record_store *store, pack_writer *w) {
    if (store->size + RECORD_ROOM_BYTES > store->capacity) {
        size_t capacity = 2 * store->capacity + 4 * RECORD_ROOM_BYTES;
        if (!array_grow(&store->bytes, store->capacity, capacity, 1)) return false;
        store->capacity = capacity;
    }
    *w = pack_into(store->bytes + store->size + RECORD_BODY, RECORD_ROOM_BYTES - RECORD_BODY);
    return true;
}

static uint32_t end_record(record_store *store, const pack_writer *w, uint32_t value_count) {
    uint32_t offset = (uint32_t)store->size;
    store->bytes[offset + RECORD_SIZE] = (uint8_t)w->size;
    store->bytes[offset + RECORD_VALUES] = (uint8_t)value_count;
    store->size += RECORD_BODY + w->size;
    return offset;
}

bool track_encode(track *t, table_id table, uint32_t slot, uint32_t age, record_store *store) {
    pack_writer w;
    if (!begin_record(store, &w)) return false;
    int32_t predicted[MAX_RECORD_FIELDS];
    if (age)
        row_predict(table, row_of(t, table, store->number - age),
                    (int32_t)(age * store->snapshot_ticks), store->tick_rate, predicted);
    uint32_t value_count =
        record_write(&w, table, slot, age, row_of(t, table, store->number), age ? predicted : NULL);
    t->records[age] = end_record(store, &w, value_count);
    t->encoded |= 1u << age;
    return true;
}

bool record_removal(uint32_t slot, record_store *store, uint32_t *offset) {
    pack_writer w;
    if (!begin_record(store, &w)) return false;
    uint32_t value_count = record_write_removal(&w, slot);
    *offset = end_record(store, &w, value_count);
    return true;
}

void entities_free(entity_table *t) {
    for (uint32_t slot = 0; slot < t->capacity; slot++) free(t->tracks[slot].rows);
    free(t->tracks);
    free(t->keys);
    free(t->buckets);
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

static bool is_free(const entity_table *t, uint32_t slot, int64_t number) {
    const track *rested = &t->tracks[slot];
    return !rested->rows || number - rested->newest > SNAPSHOT_HISTORY;
}

void entities_begin(entity_table *t, int64_t number) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < t->count; slot++) {
        if (!is_free(t, slot, number))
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
        !array_grow(&t->tracks, t->capacity, capacity, sizeof *t->tracks) ||
        !array_grow(&t->keys, t->capacity, capacity, sizeof *t->keys) ||
        !array_grow(&t->buckets, t->capacity, capacity, sizeof *t->buckets))
        return false;
    t->capacity = capacity;
    for (uint32_t i = 0; i < capacity; i++) t->buckets[i] = NO_SLOT;
    for (uint32_t slot = 0; slot < t->count; slot++)
        if (t->keys[slot].id) link_slot(t, slot);
    return true;
}

int32_t entities_place(entity_table *t, lockon_id id, int64_t number) {
    int32_t found = entities_find(t, id);
    if (found != NO_SLOT) return found;
    while (t->first_free < t->count && !is_free(t, t->first_free, number)) t->first_free++;
    uint32_t slot = t->first_free;
    if ((slot == t->capacity && !grow(t)) || !track_row(&t->tracks[slot], t->table, number))
        return NO_SLOT;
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
