// The compact coding: its model, its vectors, and that it loses nothing of any row or event.
#include <criterion/criterion.h>
#include <jansson.h>
#include <sodium.h>

#include "math/random.h"
#include "wire/snapshot.h"

static unpacker *reader;
static json_t *vectors;

static void load(void) {
    compact_prepare_writing();
    compact_prepare_reading();
    reader = unpacker_create();
    vectors = json_load_file(LOCKON_SOURCE_DIR "/proto/vectors/compact.json", 0, NULL);
    cr_assert(reader && vectors);
}

static void unload(void) {
    unpacker_destroy(reader);
    json_decref(vectors);
}

TestSuite(compact, .init = load, .fini = unload);

static int64_t integer_at(const json_t *array, size_t index) {
    return json_integer_value(json_array_get(array, index));
}

// tests/e2e/test_compact.py pins that file.
Test(compact, the_model_is_the_published_one) {
    json_t *model = json_load_file(LOCKON_SOURCE_DIR "/proto/vectors/compact-model.json", 0, NULL);
#define FAMILY(NAME, name, codes, symbols) {name, CODE_##NAME, codes, symbols},
    const struct {
        const char *name;
        size_t first, codes, symbols;
    } families[] = {CODE_FAMILIES(FAMILY)};
    cr_assert_eq(json_object_size(model), sizeof families / sizeof *families);
    for (size_t f = 0; f < json_object_size(model); f++) {
        const json_t *codes = json_object_get(model, families[f].name);
        cr_assert_eq(json_array_size(codes), families[f].codes);
        for (size_t i = 0; i < families[f].codes; i++) {
            const char *lengths = compact_model[families[f].first + i];
            cr_assert_str_eq(lengths, json_string_value(json_array_get(codes, i)));
            cr_assert_eq(strlen(lengths), families[f].symbols);
        }
    }
    json_decref(model);
}

// ---- Vectors

static const char *const table_names[TABLE_COUNT] = {"own", "loadout", "actors", "projectiles",
                                                     "objects"};

static void check_rows(const snapshot_decoder *d, const json_t *step) {
    const json_t *records = json_object_get(step, "records");
    size_t record_count = 0;
    for (table_id table = 0; table < TABLE_COUNT; table++) {
        const json_t *slots = json_object_get(json_object_get(step, "slots"), table_names[table]);
        size_t slot_count = 0;
        for (uint32_t slot = 0; slot < snapshot_slot_count(d, table); slot++) {
            lockon_tick tick;
            const int32_t *row = snapshot_row(d, table, slot, &tick);
            if (row) cr_assert_eq(integer_at(slots, slot_count++), slot);
            if (!row || tick != snapshot_acknowledgement(d).seen_tick) continue;
            const json_t *record = json_array_get(records, record_count++);
            const json_t *fields = json_array_get(record, 2);
            cr_assert_str_eq(json_string_value(json_array_get(record, 0)), table_names[table]);
            cr_assert_eq(integer_at(record, 1), slot);
            for (size_t i = 0; i < json_array_size(fields); i++)
                cr_assert_eq(row[i], integer_at(fields, i), "%s %u, field %zu", table_names[table],
                             slot, i);
        }
        cr_assert_eq(slot_count, json_array_size(slots));
    }
    cr_assert_eq(record_count, json_array_size(records));
}

static void check_lists(const snapshot_decoder *d, const json_t *step) {
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(step, "marks"), i, entry) {
        const lockon_mark *m = snapshot_mark(d, i);
        cr_assert(m && m->target_id == integer_at(entry, 0) && m->phase == integer_at(entry, 1));
        cr_assert_eq(m->progress, (float)integer_at(entry, 2) / 100);
    }
    cr_assert_null(snapshot_mark(d, i));
    json_array_foreach(json_object_get(step, "effects"), i, entry) {
        const lockon_active_effect *e = snapshot_effect(d, i);
        cr_assert(e && e->effect == integer_at(entry, 0) && e->ticks_left == integer_at(entry, 1));
        cr_assert_eq(e->source_id, integer_at(entry, 2));
        cr_assert_eq(e->shield, json_number_value(json_array_get(entry, 3)));
    }
    cr_assert_null(snapshot_effect(d, i));
}

// Values past the end of either are zero, or from a later release.
static void check_values(pack_reader *r, const json_t *expected, size_t first) {
    for (size_t i = first; read_left(r); i++) {
        const json_t *value = json_array_get(expected, i);
        if (json_is_array(value)) {
            pack_reader inner = read_array(r);
            check_values(&inner, value, 0);
            continue;
        }
        lockon_value got = read_scalar(r);
        if (json_is_string(value))
            cr_assert_str_eq(got.text, json_string_value(value));
        else
            cr_assert_eq(got.number, json_number_value(value) + json_is_true(value));
    }
}

static void check_events(snapshot_decoder *d, const json_t *step) {
    size_t i;
    const json_t *expected;
    lockon_event event;
    json_array_foreach(json_object_get(step, "events"), i, expected) {
        if (integer_at(expected, 1) >= EVENT_TYPES) continue;
        cr_assert(snapshot_next_event(d, &event));
        cr_assert_eq(event.tick, integer_at(expected, 0));
        uint8_t bytes[PACK_OPEN_ARRAY_BYTES + MAX_EVENT_BYTES];
        pack_writer w = pack_into(bytes, sizeof bytes);
        size_t start = pack_array_open(&w);
        pack_array_close(&w, start, event_write_body(&w, &event));
        pack_reader r = unpack(reader, bytes, w.size);
        check_values(&r, expected, 1);
    }
    cr_assert_not(snapshot_next_event(d, &event));
}

static snapshot_decoder *decoder_for(const json_t *run) {
    return snapshot_decoder_create(
        (uint32_t)json_integer_value(json_object_get(run, "tickRate")),
        (uint32_t)json_integer_value(json_object_get(run, "snapshotTicks")));
}

static pack_reader open_step(const json_t *step) {
    static uint8_t bytes[MAX_COMPACT_BYTES];
    const char *digits = json_string_value(json_object_get(step, "bytes"));
    size_t size;
    cr_assert_eq(sodium_hex2bin(bytes, sizeof bytes, digits, strlen(digits), NULL, &size, NULL), 0);
    pack_reader r;
    cr_assert_eq(message_open(reader, bytes, size, &r), MESSAGE_SNAPSHOT);
    return r;
}

// Returns how many were stale.
static size_t check_run(const json_t *run) {
    snapshot_decoder *d = decoder_for(run);
    size_t i, stale = 0;
    const json_t *step;
    json_array_foreach(json_object_get(run, "snapshots"), i, step) {
        pack_reader r = open_step(step);
        snapshot_header h;
        snapshot_result result = snapshot_decode(d, &r, &h);
        cr_assert_neq(result, SNAPSHOT_MALFORMED, "snapshot %zu", i);
        stale += result == SNAPSHOT_STALE;
        const json_t *header = json_object_get(step, "header");
        cr_assert(result == SNAPSHOT_STALE ||
                  (h.tick == integer_at(header, 0) && h.input_applied == integer_at(header, 1) &&
                   h.input_received == h.input_applied + integer_at(header, 2) &&
                   h.input_slack == integer_at(header, 3)));
        check_rows(d, step);
        check_lists(d, step);
        check_events(d, step);
        const json_t *expected = json_object_get(step, "acknowledgement");
        acknowledgement ack = snapshot_acknowledgement(d);
        cr_assert(ack.seen_tick == integer_at(expected, 0) && ack.kept == integer_at(expected, 1) &&
                  ack.events == integer_at(expected, 2));
    }
    cr_assert_gt(i, 50);
    snapshot_decoder_destroy(d);
    return stale;
}

Test(compact, a_played_run_gives_the_published_view) {
    cr_assert_eq(check_run(json_object_get(vectors, "played")), 0);
}

Test(compact, so_does_one_of_rare_symbols_and_of_what_later_releases_may_add) {
    cr_assert_eq(check_run(json_object_get(vectors, "drawn")), 1);
}

Test(compact, a_snapshot_that_is_cut_short_or_lacks_its_baselines_is_malformed) {
    const json_t *run = json_object_get(vectors, "played");
    const json_t *steps = json_object_get(run, "snapshots");
    uint8_t message[32];
    snapshot_header header;
    for (size_t size = 0; size < 24; size++) {
        pack_reader r = open_step(json_array_get(steps, 0));
        pack_writer w = pack_into(message, sizeof message);
        message_begin(&w, MESSAGE_SNAPSHOT, 1);
        pack_bytes(&w, read_bytes(&r, MAX_COMPACT_BYTES).bytes, size);
        message_open(reader, message, w.size, &r);
        snapshot_decoder *d = decoder_for(run);
        cr_assert_eq(snapshot_decode(d, &r, &header), SNAPSHOT_MALFORMED);
        snapshot_decoder_destroy(d);
    }
    snapshot_decoder *d = decoder_for(run);
    pack_reader r = open_step(json_array_get(steps, 0));
    cr_assert_eq(snapshot_decode(d, &r, &header), SNAPSHOT_APPLIED);
    r = open_step(json_array_get(steps, 12));
    cr_assert_eq(snapshot_decode(d, &r, &header), SNAPSHOT_MALFORMED);
    snapshot_decoder_destroy(d);
}

// ---- Round trips

// Often the same or near, and otherwise of any size.
static int32_t draw_near(rng *r, int32_t value) {
    const int32_t edges[] = {0, INT32_MIN, INT32_MAX, 512, -512, 65535, -65536, 1200};
    switch (rng_below(r, 6)) {
    case 0: return plus(value, (int32_t)rng_next(r) >> rng_below(r, 32));
    case 1: return edges[rng_below(r, sizeof edges / sizeof *edges)];
    case 2: return plus(value, (int32_t)rng_below(r, 7) - 3);
    default: return value;
    }
}

Test(compact, any_row_survives_against_any_baselines) {
    rng r = {1};
    for (int i = 0; i < 50000; i++) {
        table_id table = rng_below(&r, TABLE_COUNT);
        int32_t rows[4][MAX_RECORD_FIELDS], read[MAX_RECORD_FIELDS];
        for (size_t f = 0; f < MAX_RECORD_FIELDS; f++)
            for (size_t k = 0; k < 4; k++) rows[k][f] = draw_near(&r, k ? rows[k - 1][f] : 0);
        baseline_ages ages = {(uint8_t)rng_below(&r, 16), (uint8_t)rng_below(&r, 4)};
        uint32_t rate = i % 2 ? 60 : 1 + rng_below(&r, MAX_TICK_RATE);
        record_basis basis = {ages.age ? rows[1] : NULL, rows[!ages.gap], i % 3 ? rows[3] : NULL,
                              record_timing_of(ages, rate, i % 5 ? 1 : MAX_TICK_RATE),
                              (lockon_tick)(rng_next(&r) >> 11)};
        uint8_t bytes[MAX_COMPACT_RECORD_BYTES];
        bit_writer w = bit_writer_at(bytes);
        compact_write_record(&w, table, &basis, rows[2]);
        bit_reader in = {bytes, .end = bits_written(&w)};
        compact_read_record(&in, table, &basis, read);
        if (in.at != in.end ||
            memcmp(read, rows[2], table_layouts[table].field_count * sizeof *read) != 0)
            cr_assert_fail("case %d, table %d", i, table);
    }
}

static void draw_event(rng *r, lockon_event_type type, lockon_event *event) {
    *event = (lockon_event){.type = type};
    const schema *parts = &event_schemas[type];
    for (size_t i = 0; i < parts->count; i++) {
        const schema_member *m = schema_member_at(parts, i);
        char *at = (char *)event + m->offset;
        if (m->kind == MEMBER_TEXT || m->kind == MEMBER_VALUE) continue;
        if (m->kind == MEMBER_BOOL) *(bool *)at = rng_below(r, 2);
        for (size_t offset = 0; offset + sizeof(int32_t) <= m->size; offset += sizeof(int32_t)) {
            int32_t word = m->kind == MEMBER_ENUM ? (int32_t)rng_below(r, 256) : draw_near(r, 0);
            if (m->kind != MEMBER_ENUM && rng_below(r, 2))
                word = (int32_t)bits_of_float(rng_below(r, 2) ? 12 : rng_between(r, -90, 90));
            memcpy(at + offset, &word, sizeof word);
        }
    }
}

Test(compact, any_event_comes_out_as_its_plain_form_does) {
    static event_memory written, read;
    rng r = {2};
    for (int i = 0; i < 20000; i++) {
        lockon_event event, got;
        draw_event(&r, (lockon_event_type)rng_below(&r, EVENT_TYPES), &event);
        uint8_t plain[2][MAX_EVENT_BYTES], bytes[2 * MAX_COMPACT_EVENT_BYTES];
        pack_writer truly = pack_into(plain[0], MAX_EVENT_BYTES);
        uint32_t value_count = event_write_body(&truly, &event);
        flat_event flat;
        event_flatten(&event, &flat);
        bit_writer w = bit_writer_at(bytes);
        put_word(&w, compact_event_head(&(event_cursor){0}, flat.form, (uint32_t)i % 3));
        size_t head_bits = bits_written(&w);
        if (flat.form == FORM_PLAIN)
            compact_write_plain_event(&w, (byte_span){plain[0], truly.size}, value_count);
        else
            compact_write_event(&w, &written, &flat);
        bit_reader in = {bytes, .end = bits_written(&w)}, skipped = in;
        compact_read_event(&skipped, &(event_cursor){0}, NULL, 0, NULL);
        bool taken = compact_read_event(&in, &(event_cursor){0}, &read, 9, &got) == EVENT_TAKEN;
        pack_writer again = pack_into(plain[1], MAX_EVENT_BYTES);
        if (taken) event_write_body(&again, &got);
        if (!taken || got.tick != 9 - i % 3 || in.at != in.end || skipped.at != in.end ||
            bytes_for(in.end - head_bits) > MAX_COMPACT_EVENT_BYTES || again.size != truly.size ||
            memcmp(plain[0], plain[1], truly.size) != 0)
            cr_assert_fail("case %d, type %d", i, event.type);
    }
}

Test(compact, the_first_event_is_found_from_any_count_that_the_client_may_have) {
    const int64_t least = (INT64_C(1) << 32) - 20;
    for (int64_t most = least; most < least + 40; most++) {
        for (int64_t first = least; first <= most; first++) {
            uint8_t bytes[32];
            bit_writer w = bit_writer_at(bytes);
            compact_write_first_event(&w, first, least, most);
            for (int64_t count = least; count <= most; count++) {
                bit_reader r = {bytes, .end = bits_written(&w)};
                if (compact_read_first_event(&r, count) != first) cr_assert_fail();
            }
        }
    }
}
