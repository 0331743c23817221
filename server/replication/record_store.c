#include "record_store.h"

#include "base/buffer.h"

// Twice the largest record, which lets pack_ints skip its checks.
enum { ROOM_BYTES = 2 * MAX_RECORD_BYTES };

_Static_assert((int)MAX_RECORD_BYTES >= RECORD_PADDING_BYTES, "the spare room is the padding");

static bool make_room(record_store *store) {
    return ARRAY_RESERVE(store->bytes, store->capacity, (size_t)store->size + ROOM_BYTES);
}

static stored_record keep(record_store *store, const pack_writer *w, uint32_t value_count) {
    stored_record record = {store->size, (uint16_t)w->size, (uint16_t)value_count};
    store->size += record.size;
    return record;
}

stored_record store_record(record_store *store, table_id table, uint32_t slot, const int32_t *row,
                           const int32_t *baseline, uint32_t age) {
    if (!make_room(store)) return (stored_record){0};
    int32_t predicted[MAX_RECORD_FIELDS];
    if (age)
        row_predict(table, baseline, (int32_t)(age * store->snapshot_ticks), store->tick_rate,
                    predicted);
    pack_writer w = {.bytes = store->bytes + store->size, .capacity = ROOM_BYTES};
    uint32_t value_count = record_write(&w, table, slot, age, row, age ? predicted : NULL);
    return keep(store, &w, value_count);
}

stored_record store_removal(record_store *store, uint32_t slot) {
    if (!make_room(store)) return (stored_record){0};
    pack_writer w = pack_into(store->bytes + store->size, ROOM_BYTES);
    uint32_t value_count = record_write_removal(&w, slot);
    return keep(store, &w, value_count);
}
