#include "draft.h"

#include <assert.h>

enum {
    ENVELOPE_BYTES = 5, // of a compact snapshot: the array, the type and the length of the bytes
    // What is never cut may overdraw a budget.
    MOST_DRAFT_BYTES = 2 * MAX_SNAPSHOT_BYTES + 2 * MAX_COMPACT_RECORD_BYTES + MOST_LISTS_BITS / 8,
};

_Static_assert(MAX_OWN_LISTS_BYTES <= MOST_LISTS_BITS / 8, "the lists fit in either coding");

static inline bool is_empty(offers o) {
    return o.first == o.end;
}

static baseline_ages reference_of(const draft *d) {
    return d->tables[TABLE_OWN].first->record.ages;
}

// ---- Plain

static size_t frame_plain(draft *d, snapshot_header *header, const own_lists *lists) {
    header->has_objects = d->has_objects = !is_empty(d->tables[TABLE_OBJECTS]);
    pack_writer w = pack_into(d->header.bytes, sizeof d->header.bytes);
    snapshot_write_header(&w, header);
    assert(!w.overflowed);
    d->header.bits = 8 * (uint32_t)w.size;
    w = pack_into(d->lists.bytes, sizeof d->lists.bytes);
    snapshot_write_own_lists(&w, header, lists->marks, lists->effects);
    d->lists.bits = 8 * (uint32_t)w.size;
    return (size_t)8 * PACK_OPEN_ARRAY_BYTES * (LEADING_TABLES + d->has_objects);
}

// Most records are one block long, and copying a whole block needs no call and no branch on size.
static inline void write_plain_table(const draft *d, table_id table, pack_writer *w) {
    const uint8_t *store = d->store->bytes;
    const offers o = d->tables[table];
    size_t value_count = 0;
    for (const candidate *it = o.first; it < o.end; it++) value_count += it->record.value_count;
    pack_array(w, value_count);
    uint8_t *to = pack_reserve(w, o.bits / 8);
    for (const candidate *it = o.first; to && it < o.end; it++) {
        size_t offset = it->record.offset, size = it->record.bits / 8;
        for (size_t at = 0; at < size; at += RECORD_PADDING_BYTES)
            memcpy(to + at, store + offset + at, RECORD_PADDING_BYTES);
        to += size;
    }
}

static void write_plain(const draft *d, pack_writer *w) {
    pack_raw(w, d->header.bytes, d->header.bits / 8);
    for (uint32_t table = 0; table < LEADING_TABLES; table++) write_plain_table(d, table, w);
    pack_raw(w, d->events.bytes, d->events.bits / 8);
    pack_raw(w, d->lists.bytes, d->lists.bits / 8);
    if (d->has_objects) write_plain_table(d, TABLE_OBJECTS, w);
}

// ---- Compact

static size_t frame_compact(draft *d, const snapshot_header *header, int64_t reference_applied,
                            const own_lists *lists, lockon_id actor_id) {
    compact_header compact = {
        .reference = reference_of(d),
        .number = header->tick / d->store->snapshot_ticks,
        .applied = header->input_applied,
        .waiting = (uint32_t)(header->input_received - header->input_applied),
        .slack = header->input_slack,
    };
    if (compact.reference.age)
        compact.applied -=
            reference_applied + (int64_t)compact.reference.age * d->store->snapshot_ticks;
    bit_writer w = bit_writer_at(d->header.bytes);
    compact_write_header(&w, &compact);
    d->header.bits = (uint32_t)bits_written(&w);
    w = bit_writer_at(d->lists.bytes);
    d->contents = compact_write_lists(&w, lists, actor_id);
    d->lists.bits = (uint32_t)bits_written(&w);
    size_t symbols = 1; // the contents, and the end of each table
    for (const headed_table *t = headed_tables; t < headed_tables + HEADED_TABLES; t++)
        symbols += !t->bit || !is_empty(d->tables[t->table]);
    return (size_t)8 * ENVELOPE_BYTES + symbols * LONGEST_CODE_BITS;
}

static inline void write_compact_table(const draft *d, table_id table, bit_writer *w) {
    const uint8_t *store = d->store->bytes;
    const offers o = d->tables[table];
    head_cursor cursor = head_cursor_for(table, reference_of(d));
    for (const candidate *it = o.first; it < o.end; it++) {
        stored_record record = it->record;
        bit_word head = compact_head(&cursor, it->slot, record.ages);
        if (head.count + record.bits <= MOST_BITS_AT_ONCE) {
            uint64_t body = high_bits(load_big_endian(store + record.offset), record.bits);
            put_word(w, words_joined(head, (bit_word){body, record.bits}));
        } else {
            put_word(w, head);
            put_string(w, store + record.offset, record.bits);
        }
    }
    put_word(w, compact_table_end(&cursor));
}

static void write_compact(const draft *d, pack_writer *out) {
    uint32_t contents = d->contents | (d->events.bits ? CONTENTS_EVENTS : 0u);
    for (const headed_table *t = headed_tables; t < headed_tables + HEADED_TABLES; t++)
        contents |= is_empty(d->tables[t->table]) ? 0 : t->bit;
    uint8_t bytes[MOST_DRAFT_BYTES];
    bit_writer w = bit_writer_at(bytes);
    put_string(&w, d->header.bytes, d->header.bits);
    put_word(&w, symbol_word(CODE_CONTENTS, contents));
    for (const headed_table *t = headed_tables; t < headed_tables + HEADED_TABLES; t++)
        if (!t->bit || contents & t->bit) write_compact_table(d, t->table, &w);
    stored_record own = d->tables[TABLE_OWN].first->record;
    put_string(&w, d->store->bytes + own.offset, own.bits);
    if (d->lists.bits) put_string(&w, d->lists.bytes, d->lists.bits);
    if (d->events.bits) put_string(&w, d->events.bytes, d->events.bits);
    message_begin(out, MESSAGE_SNAPSHOT, 1);
    pack_bytes(out, bytes, bytes_for(bits_written(&w)));
}

// ---- Either

size_t draft_frame(draft *d, snapshot_header *header, int64_t reference_applied,
                   const own_lists *lists, lockon_id actor_id) {
    header->mark_count = lists->mark_count;
    header->effect_count = lists->effect_count;
    size_t bits = d->coding == CODING_PLAIN
                      ? frame_plain(d, header, lists)
                      : frame_compact(d, header, reference_applied, lists, actor_id);
    return bits + d->header.bits + d->lists.bits;
}

size_t draft_bound(const draft *d) {
    size_t bits = 0, head_bits = d->coding == CODING_COMPACT ? MOST_HEAD_BITS : 0;
    for (const offers *o = d->tables; o < d->tables + TABLE_COUNT; o++)
        bits += o->bits + head_bits * (size_t)(o->end - o->first);
    return bits;
}

size_t draft_measure(draft *d) {
    if (d->coding == CODING_PLAIN) return draft_bound(d);
    size_t bits = d->tables[TABLE_OWN].bits;
    for (const headed_table *t = headed_tables; t < headed_tables + HEADED_TABLES; t++) {
        const offers o = d->tables[t->table];
        head_cursor cursor = head_cursor_for(t->table, reference_of(d));
        for (candidate *it = o.first; it < o.end; it++) {
            it->head_bits = (uint8_t)compact_head(&cursor, it->slot, it->record.ages).count;
            bits += candidate_bits(it);
        }
    }
    return bits;
}

void draft_write(const draft *d, pack_writer *w) {
    assert(!d->store->failed);
    if (d->coding == CODING_PLAIN)
        write_plain(d, w);
    else
        write_compact(d, w);
}
