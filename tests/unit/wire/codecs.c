#include <criterion/criterion.h>

#include "math/random.h"
#include "wire/map_package.h"
#include "wire/snapshot.h"

static unpacker *reader;
static uint8_t buffer[4096];

static void create(void) {
    reader = unpacker_create();
}

static void destroy(void) {
    unpacker_destroy(reader);
}

TestSuite(codecs, .init = create, .fini = destroy);

Test(codecs, a_writer_that_overflows_stays_within_its_buffer_and_stays_failed) {
    const int64_t values[] = {1, 70000, -PACK_MAX_INTEGER};
    for (size_t capacity = 0; capacity < 15; capacity++) {
        memset(buffer, 0xaa, 32);
        pack_writer w = pack_into(buffer, capacity);
        pack_ints(&w, values, 3);
        size_t size = w.size;
        pack_nil(&w);
        cr_assert(w.overflowed && w.size == size && size <= capacity && buffer[capacity] == 0xaa);
    }
}

Test(codecs, integers_survive_on_both_sides_of_every_change_of_width) {
    for (int bit = 0; bit < 53; bit++) {
        int64_t edge = INT64_C(1) << bit;
        const int64_t values[] = {edge - 1, edge, -edge, -edge - 1};
        pack_writer w = pack_into(buffer, sizeof buffer);
        pack_array(&w, 4);
        pack_ints(&w, values, 4);
        pack_reader r = unpack(reader, buffer, w.size);
        for (int i = 0; i < 4; i++)
            cr_assert_eq(read_int(&r, -PACK_MAX_INTEGER, PACK_MAX_INTEGER), values[i]);
    }
}

Test(codecs, an_open_array_closes_to_its_shortest_form) {
    for (size_t count = 14; count < 18; count++) {
        pack_writer w = pack_into(buffer, sizeof buffer);
        size_t start = pack_array_open(&w);
        for (size_t i = 0; i < count; i++) pack_int(&w, 1);
        pack_array_close(&w, start, count);
        pack_reader r = unpack(reader, buffer, w.size);
        cr_assert(read_left(&r) == count && w.size == count + (count < 16 ? 1 : 3));
    }
}

Test(codecs, nesting_is_bounded) {
    for (size_t depth = PACK_MAX_DEPTH; depth <= PACK_MAX_DEPTH + 1; depth++) {
        memset(buffer, 0x91, depth);
        buffer[depth] = 0;
        pack_reader r = unpack(reader, buffer, depth + 1);
        cr_assert_eq(read_ok(&r), depth == PACK_MAX_DEPTH);
    }
}

Test(codecs, an_input_that_is_not_finite_or_out_of_range_still_makes_a_valid_message) {
    lockon_input wild = {.move = {50, 0, 0},
                         .aim = {NAN, 0, 0},
                         .camera = {1e9f, -1e9f, 0},
                         .look = INFINITY,
                         .pressed = UINT32_MAX,
                         .weapon = 99};
    lockon_claim claim = {.lock_tick = -4, .view_tick = -5, .view_fraction = 7};
    input_message sent = {.newest = 1, .count = 1, .inputs = {input_quantise(&wild, &claim)}}, got;
    pack_writer w = pack_into(buffer, sizeof buffer);
    input_write(&w, &sent);
    pack_reader r;
    cr_assert_eq(message_open(reader, buffer, w.size, &r), MESSAGE_INPUT);
    cr_assert(input_read(&r, &got));
    lockon_input tame = input_expand(&got.inputs[0]);
    cr_assert(tame.move.x == 1 && vec3_is_finite(tame.aim) && tame.camera.x == 100);
    cr_assert(tame.look == 1 && tame.weapon == MAX_LOADOUT - 1);
    cr_assert_lt(got.inputs[0].claim.view_fraction, 1);
}

Test(codecs, any_row_is_recovered_from_any_baseline) {
    rng random = {1};
    for (int trial = 0; trial < 4000; trial++) {
        table_id table = rng_below(&random, TABLE_COUNT);
        size_t field_count = table_layouts[table].field_count;
        int32_t base[MAX_RECORD_FIELDS], row[MAX_RECORD_FIELDS], predicted[MAX_RECORD_FIELDS];
        for (size_t i = 0; i < field_count; i++) {
            base[i] = (int32_t)rng_next(&random) >> rng_below(&random, 32);
            row[i] = rng_below(&random, 2) ? base[i] : (int32_t)rng_next(&random);
        }
        row_predict(table, base, (int32_t)rng_below(&random, 800), 20 + rng_below(&random, 109),
                    predicted);
        pack_writer w = pack_into(buffer, sizeof buffer);
        size_t start = pack_array_open(&w);
        uint32_t count = record_write(&w, table, 32767, 31, row, predicted);
        cr_assert_leq(w.size - PACK_OPEN_ARRAY_BYTES, MAX_RECORD_BYTES);
        pack_array_close(&w, start, count);
        pack_reader r = unpack(reader, buffer, w.size);
        cr_assert_eq(read_u32(&r), 32767);
        cr_assert_eq(read_u32(&r), 31);
        record_read_values(&r, table, predicted);
        cr_assert(read_ok(&r) && read_left(&r) == 0);
        cr_assert_arr_eq(predicted, row, field_count * sizeof *row);
    }
}

Test(codecs, an_actor_arrives_within_half_a_step_and_never_with_no_health) {
    rng random = {2};
    for (int trial = 0; trial < 1000; trial++) {
        lockon_actor a = {.id = UINT32_MAX, .health = 0.001f, .aim = rng_direction(&random)};
        a.facing = rng_direction(&random);
        a.position = vec3_scale(rng_direction(&random), MAX_MAP_EXTENT_M);
        a.velocity = vec3_scale(rng_direction(&random), 600);
        int32_t row[ACTOR_FIELDS];
        actor_quantise(&a, row);
        lockon_actor b = actor_expand(row);
        cr_assert(b.id == a.id && b.health > 0);
        cr_assert_lt(vec3_length(vec3_sub(a.position, b.position)), 0.0071f);
        cr_assert_lt(vec3_length(vec3_sub(a.velocity, b.velocity)), 0.055f);
        cr_assert_lt(vec3_length(vec3_sub(a.aim, b.aim)), 0.0045f);
        cr_assert_lt(vec3_length(vec3_sub(a.facing, b.facing)), 0.0045f);
    }
}

Test(codecs, the_largest_event_of_every_type_fits) {
    lockon_event e = {.player_id = UINT32_MAX, .actor_id = UINT32_MAX, .other_id = UINT32_MAX};
    e.projectile_id = e.lock.target_id = e.lock.switch_seq = e.weapon = e.team = UINT32_MAX;
    e.position = (vec3){0.5f, 0.5f, 0.5f};
    memset(e.name, 'x', LOCKON_NAME_BYTES - 1);
    for (e.type = 0; e.type < NAME_LIST_COUNT(LOCKON_EVENT_TYPES); e.type++) {
        pack_writer w = pack_into(buffer, MAX_EVENT_BYTES);
        event_write_body(&w, &e);
        cr_assert_not(w.overflowed);
    }
}

Test(codecs, a_record_on_a_baseline_that_never_came_is_malformed) {
    const uint8_t bytes[] = {0x98, MESSAGE_SNAPSHOT, 10, 0, 0, 0, 0x90, 0x90, 0x93, 0, 1, 0};
    snapshot_decoder *d = snapshot_decoder_create(60, 1);
    pack_reader r;
    snapshot_header header;
    cr_assert_eq(message_open(reader, bytes, sizeof bytes, &r), MESSAGE_SNAPSHOT);
    cr_assert_eq(snapshot_decode(d, &r, &header), SNAPSHOT_MALFORMED);
    snapshot_decoder_destroy(d);
}

Test(codecs, a_map_package_opens_plain_or_compressed_and_not_once_altered) {
    lockon_error error;
    map *original = map_create_builtin(&error);
    map_package package;
    cr_assert(map_package_create(&package, original, &error));
    for (uint32_t features = 0; features <= FEATURE_ZSTD; features += FEATURE_ZSTD) {
        const uint8_t *bytes;
        map_offer offer = map_package_offer(&package, features, &bytes);
        cr_assert_eq(offer.package_bytes < offer.file_bytes, features != 0);
        map *opened = map_package_open(&offer, bytes, &error);
        cr_assert_eq(map_hash(opened), map_hash(original));
        map_destroy(opened);
        (features ? package.bytes : package.file)[offer.package_bytes / 2] ^= 1;
        cr_assert_null(map_package_open(&offer, bytes, &error));
        cr_assert(strstr(error.message, "the downloaded map is"));
    }
    map_package_destroy(&package);
    map_destroy(original);
}

Test(codecs, a_cause_is_cut_at_255_bytes) {
    const size_t lengths[] = {255, 256, 2550};
    for (size_t i = 0; i < 3; i++) {
        char cause[2551] = "";
        memset(cause, 'w', lengths[i]);
        pack_writer w = pack_into(buffer, sizeof buffer);
        close_write(&w, MESSAGE_REFUSAL, CLOSE_MALFORMED, cause);
        pack_reader r;
        close_message close;
        cr_assert(message_open(reader, buffer, w.size, &r) == MESSAGE_REFUSAL);
        cr_assert(close_read(&r, &close) && strlen(close.cause) == 255);
    }
}
