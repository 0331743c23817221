#include "record_store.h"

#include "base/buffer.h"

// Twice the largest plain record, which lets pack_ints skip its checks.
enum { ROOM_BYTES = 2 * MAX_RECORD_BYTES };

_Static_assert(ROOM_BYTES >= MAX_COMPACT_RECORD_BYTES + RECORD_PADDING_BYTES,
               "the spare room is the padding");

void store_begin(record_store *store, lockon_tick tick) {
    store->size = 0;
    store->failed = false;
    store->tick = tick;
}

// NULL without memory.
static uint8_t *make_room(record_store *store) {
    if (ARRAY_RESERVE(store->bytes, store->capacity, (size_t)store->size + ROOM_BYTES))
        return store->bytes + store->size;
    store->failed = true;
    return NULL;
}

static stored_record keep_plain(record_store *store, const pack_writer *w, uint32_t value_count) {
    stored_record record = {store->size, (uint16_t)(8 * w->size),
                            .value_count = (uint16_t)value_count};
    store->size += (uint32_t)w->size;
    return record;
}

static stored_record keep_compact(record_store *store, const bit_writer *w, baseline_ages ages) {
    stored_record record = {store->size, (uint16_t)bits_written(w), .ages = ages};
    store->size += (uint32_t)bytes_for(record.bits);
    return record;
}

stored_record store_record(record_store *store, snapshot_coding coding, table_id table,
                           uint32_t slot, baseline_ages ages, const record_rows *rows) {
    uint8_t *room = make_room(store);
    if (!room) return (stored_record){0};
    if (coding == CODING_PLAIN) {
        int32_t predicted[MAX_RECORD_FIELDS];
        if (ages.age)
            row_predict(table, rows->first, (int32_t)(ages.age * store->snapshot_ticks),
                        store->tick_rate, predicted);
        pack_writer w = pack_into(room, ROOM_BYTES);
        uint32_t value_count =
            record_write(&w, table, slot, ages.age, rows->row, ages.age ? predicted : NULL);
        return keep_plain(store, &w, value_count);
    }
    if (ages.age && !same_ages(ages, store->timing.ages))
        store->timing = record_timing_of(ages, store->tick_rate, store->snapshot_ticks);
    record_basis basis = {ages.age ? rows->first : NULL, ages.gap ? rows->second : rows->first,
                          rows->actor, store->timing, store->tick};
    bit_writer w = bit_writer_at(room);
    compact_write_record(&w, table, &basis, rows->row);
    return keep_compact(store, &w, ages);
}

stored_record store_removal(record_store *store, snapshot_coding coding, uint32_t slot) {
    if (coding == CODING_COMPACT) return (stored_record){.ages.age = AGE_OF_REMOVAL};
    uint8_t *room = make_room(store);
    if (!room) return (stored_record){0};
    pack_writer w = pack_into(room, ROOM_BYTES);
    uint32_t value_count = record_write_removal(&w, slot);
    return keep_plain(store, &w, value_count);
}

stored_record store_foreseen_loadout(record_store *store, uint32_t age) {
    uint8_t *room = make_room(store);
    if (!room) return (stored_record){0};
    bit_writer w = bit_writer_at(room);
    put_word(&w, compact_foreseen_loadout());
    return keep_compact(store, &w, (baseline_ages){.age = (uint8_t)age});
}
