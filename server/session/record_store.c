#include "record_store.h"

#include <stdlib.h>

// Twice the largest record, which lets pack_ints skip its checks.
enum { ROOM_BYTES = RECORD_BODY + 2 * MAX_RECORD_BYTES };

_Static_assert((int)MAX_RECORD_BYTES >= RECORD_PADDING_BYTES, "the spare room is the padding");

static bool begin(record_store *store, pack_writer *w) {
    if (store->size + ROOM_BYTES > store->capacity) {
        uint32_t capacity = 2 * store->capacity + 4 * ROOM_BYTES;
        uint8_t *bytes = realloc(store->bytes, capacity);
        if (!bytes) return false;
        store->bytes = bytes;
        store->capacity = capacity;
    }
    *w = pack_into(store->bytes + store->size + RECORD_BODY, ROOM_BYTES - RECORD_BODY);
    return true;
}

static uint32_t end(record_store *store, const pack_writer *w, uint32_t value_count) {
    uint32_t offset = store->size;
    store->bytes[offset + RECORD_SIZE] = (uint8_t)w->size;
    store->bytes[offset + RECORD_VALUES] = (uint8_t)value_count;
    store->size += RECORD_BODY + (uint32_t)w->size;
    return offset;
}

uint32_t store_record(record_store *store, table_id table, uint32_t slot, const int32_t *row,
                      const int32_t *baseline, uint32_t age) {
    pack_writer w;
    if (!begin(store, &w)) return NO_RECORD;
    int32_t predicted[MAX_RECORD_FIELDS];
    if (age)
        row_predict(table, baseline, (int32_t)(age * store->snapshot_ticks), store->tick_rate,
                    predicted);
    uint32_t value_count = record_write(&w, table, slot, age, row, age ? predicted : NULL);
    return end(store, &w, value_count);
}

uint32_t store_removal(record_store *store, uint32_t slot) {
    pack_writer w;
    if (!begin(store, &w)) return NO_RECORD;
    uint32_t value_count = record_write_removal(&w, slot);
    return end(store, &w, value_count);
}
