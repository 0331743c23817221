// The input as a run of compact snapshots from a hostile server: a tick rate, the ticks between
// snapshots, and then each one's bytes after their length. Whatever rows come of them must also
// survive being written and read again.
#include <stdlib.h>

#include "wire/snapshot.h"

static void require(bool condition) {
    if (!condition) abort();
}

// Against the two rows that were checked before it, whoever's they were.
static void check_round_trip(table_id table, const int32_t *row, const record_timing *timing,
                             int32_t earlier[2][MAX_RECORD_FIELDS]) {
    size_t row_bytes = table_layouts[table].field_count * sizeof *row;
    uint8_t bytes[MAX_COMPACT_RECORD_BYTES];
    int32_t read[MAX_RECORD_FIELDS];
    record_basis basis = {timing->ages.age ? earlier[0] : NULL, earlier[timing->ages.gap > 0],
                          .timing = *timing, .tick = row[0]};
    bit_writer w = bit_writer_at(bytes);
    compact_write_record(&w, table, &basis, row);
    bit_reader r = {bytes, .end = bits_written(&w)};
    compact_read_record(&r, table, &basis, read);
    require(r.at == r.end && memcmp(read, row, row_bytes) == 0);
    memcpy(earlier[1], earlier[0], row_bytes);
    memcpy(earlier[0], row, row_bytes);
}

static void check_view(snapshot_decoder *d, const snapshot_header *header, record_timing timing) {
    own_state own;
    require(snapshot_own(d, &own) && header->input_applied >= 0);
    size_t events = 0;
    for (lockon_event event; snapshot_next_event(d, &event); events++)
        require(event.tick >= 0 && event.tick <= header->tick && vec3_is_finite(event.position));
    require(events <= (size_t)8 * MAX_COMPACT_BYTES);
    require(!snapshot_mark(d, MAX_MARKS) && !snapshot_effect(d, MAX_CARRIED_EFFECTS));
    for (table_id table = 0; table < TABLE_COUNT; table++) {
        int32_t earlier[2][MAX_RECORD_FIELDS] = {0};
        require(snapshot_slot_count(d, table) <= table_layouts[table].slot_limit);
        for (uint32_t slot = 0; slot < snapshot_slot_count(d, table) && slot < 64; slot++) {
            const int32_t *row = snapshot_row(d, table, slot, NULL);
            if (row) check_round_trip(table, row, &timing, earlier);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    compact_prepare_writing();
    uint32_t tick_rate = 1u + bytes[0] % MAX_TICK_RATE, ticks = 1u + bytes[1] % MAX_TICK_RATE;
    unpacker *u = unpacker_create();
    snapshot_decoder *d = snapshot_decoder_create(tick_rate, ticks);
    for (size_t at = 2, length; at + 2 <= size; at += length) {
        static uint8_t message[UINT16_MAX + 8];
        length = (size_t)bytes[at] << 8 | bytes[at + 1];
        at += 2;
        if (length > size - at) length = size - at;
        pack_writer w = pack_into(message, sizeof message);
        message_begin(&w, MESSAGE_SNAPSHOT, 1);
        pack_bytes(&w, bytes + at, length);
        pack_reader r;
        snapshot_header header;
        require(message_open(u, message, w.size, &r) == MESSAGE_SNAPSHOT);
        snapshot_result result = snapshot_decode(d, &r, &header);
        if (result == SNAPSHOT_MALFORMED) break; // as a client does
        baseline_ages ages = {(uint8_t)(length % 16), (uint8_t)(length / 16 % 4)};
        if (result == SNAPSHOT_APPLIED)
            check_view(d, &header, record_timing_of(ages, tick_rate, ticks));
    }
    snapshot_decoder_destroy(d);
    unpacker_destroy(u);
    return 0;
}
