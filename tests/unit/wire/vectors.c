// The vectors were computed in Python from docs/protocol.md, not with this code.
#include <criterion/criterion.h>
#include <float.h>
#include <jansson.h>
#include <sodium.h>

#include "rewrite.h"
#include "wire/snapshot.h"
#include "wire/welcome.h"

typedef struct blob {
    uint8_t bytes[1024];
    size_t size;
} blob;

static unpacker *reader;
static json_t *messages, *snapshots;

static void load(void) {
    reader = unpacker_create();
    messages = json_load_file(LOCKON_SOURCE_DIR "/proto/vectors/messages.json", 0, NULL);
    snapshots = json_load_file(LOCKON_SOURCE_DIR "/proto/vectors/snapshots.json", 0, NULL);
    cr_assert(reader && messages && snapshots);
}

static void unload(void) {
    unpacker_destroy(reader);
    json_decref(messages);
    json_decref(snapshots);
}

TestSuite(vectors, .init = load, .fini = unload);

static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static int64_t integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static blob hex(const json_t *object, const char *key) {
    blob b;
    const char *digits = text(object, key);
    cr_assert_eq(
        sodium_hex2bin(b.bytes, sizeof b.bytes, digits, strlen(digits), NULL, &b.size, NULL), 0);
    return b;
}

static void pack_json(pack_writer *w, const json_t *value) {
    if (json_is_array(value)) {
        pack_array(w, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++) pack_json(w, json_array_get(value, i));
    } else if (json_is_object(value)) {
        blob bin = hex(value, "hex");
        pack_bytes(w, bin.bytes, bin.size);
    } else if (json_is_string(value)) {
        pack_text(w, json_string_value(value));
    } else if (json_is_boolean(value)) {
        pack_bool(w, json_is_true(value));
    } else if (json_is_integer(value)) {
        pack_int(w, json_integer_value(value));
    } else {
        pack_float(w, (float)json_real_value(value));
    }
}

static bool wrote(const pack_writer *w, const uint8_t *bytes, size_t size) {
    return w->size == size && memcmp(w->bytes, bytes, size) == 0;
}

static bool wrote_json(const pack_writer *w, const json_t *values) {
    blob b;
    pack_writer expected = pack_into(b.bytes, sizeof b.bytes);
    pack_json(&expected, values);
    return wrote(w, b.bytes, expected.size);
}

// The cursor lasts until the next call.
static pack_reader *open_vector(const char *name) {
    static blob b;
    static pack_reader r;
    size_t i;
    json_t *vector;
    json_array_foreach(json_object_get(messages, "messages"), i, vector) {
        if (strcmp(text(vector, "name"), name) == 0) b = hex(vector, "bytes");
    }
    cr_assert_str_eq(name_of(&message_type_names, message_open(reader, b.bytes, b.size, &r)), name);
    return &r;
}

Test(vectors, every_message_is_read_and_written_again_as_published) {
    size_t i;
    json_t *vector;
    json_array_foreach(json_object_get(messages, "messages"), i, vector) {
        const char *name = text(vector, "name");
        blob given = hex(vector, "bytes"), made;
        blob expected = text(vector, "sameAs") ? hex(vector, "sameAs") : given;
        pack_writer w = pack_into(made.bytes, sizeof made.bytes);
        bool readable = rewrite_message(reader, given.bytes, given.size, &w);
        cr_assert_eq(readable, !json_object_get(vector, "malformed"), "%s", name);
        if (readable) cr_assert(wrote(&w, expected.bytes, expected.size), "%s", name);
        const json_t *values = json_object_get(vector, "values");
        if (values) cr_assert(wrote_json(&w, values), "%s", name);
    }
}

Test(vectors, every_type_of_message_has_one) {
    for (uint32_t type = 0; type < MESSAGE_UNKNOWN; type++)
        if (type != MESSAGE_SNAPSHOT)
            cr_assert(read_ok(open_vector(message_type_names.names[type])));
}

Test(vectors, a_message_that_is_cut_short_anywhere_is_malformed) {
    size_t i;
    json_t *vector;
    json_array_foreach(json_object_get(messages, "messages"), i, vector) {
        blob b = hex(vector, "bytes");
        for (size_t size = 0; json_object_get(vector, "values") && size < b.size; size++) {
            pack_reader r = unpack(reader, b.bytes, size);
            cr_assert_not(read_ok(&r));
        }
    }
}

Test(vectors, an_input_means_what_the_page_says) {
    input_message m;
    cr_assert(input_read(open_vector("input"), &m));
    cr_assert(m.ack.seen_tick == 1200 && m.ack.kept == 0xfffffffb && m.ack.events == 9);
    cr_assert(m.newest == 301 && m.count == 3);
    lockon_input second = input_expand(&m.inputs[1]), third = input_expand(&m.inputs[2]);
    cr_assert_eq(second.held, LOCKON_BUTTON_BLOCK);
    cr_assert_float_eq(second.move.x, 0.8944, 1e-3);
    cr_assert_float_eq(second.move.z, -0.4472, 1e-3);
    cr_assert_float_eq(second.aim.z, 0.9659, 1e-3);
    cr_assert_float_eq(second.aim.y, -0.2588, 1e-3);
    cr_assert(third.weapon == 2 && third.look == 0.4f && third.move.y < 0);
    cr_assert(third.camera.x == -3 && third.camera.y == 0.5f && third.camera.z == 0.75f);
    lockon_claim c = m.inputs[2].claim;
    cr_assert(c.lock_target_id == 12 && c.switch_seq == 5 && c.lock_tick == 1198);
    cr_assert(c.view_tick == 1193 && c.view_fraction == 0.5f);
}

Test(vectors, a_welcome_means_what_the_page_says) {
    static arena_summary s;
    welcome_message m;
    cr_assert(welcome_read(open_vector("welcome"), &m, &s));
    cr_assert(m.arena == 2 && m.player_id == 7 && m.tick_rate == 60 && m.snapshot_ticks == 2);
    cr_assert(m.map.file_bytes == 40000 && m.map.package_bytes == 17000);
    cr_assert(s.devices_differ && s.max_rewind_ticks == 15 && s.max_interpolation_ticks == 6);
    cr_assert(s.classes[0].body.eye == 0.75f && s.classes[0].movement.dodge_speed == 16);
    cr_assert(s.classes[0].movement.energy_recharge == 25);
    cr_assert(s.classes[0].weak_points[0].damage_scale == 2);
    cr_assert(s.weapons[0].range_m == FLT_MAX && s.weapons[0].cooldown_ticks == 60);
    cr_assert(s.profiles[0].lock_ticks == 15 && s.profiles[0].assist.strafe == 1.5f);
}

Test(vectors, a_join_and_a_roster_mean_what_the_page_says) {
    choose_command choice;
    cr_assert(join_read(open_vector("join"), &choice));
    cr_assert(choice.class_index == 2 && choice.preferences.device == LOCKON_DEVICE_MOUSE);
    cr_assert(choice.preferences.hold_to_lock && !choice.preferences.hard_lock_off);
    roster_message roster;
    lockon_player p;
    cr_assert(roster_read(open_vector("roster"), &roster));
    cr_assert(roster_read_player(&roster.players, &p));
    cr_assert(p.id == 7 && p.team == 1 && p.actor_id == 12 && p.score == -1 && p.kills == 2);
    cr_assert(p.deaths == 3 && p.rounds_won == 4 && p.present && !p.ready);
}

static void check_table(const snapshot_decoder *d, table_id table, const json_t *expected) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < snapshot_slot_count(d, table); slot++) {
        lockon_tick tick;
        const int32_t *row = snapshot_row(d, table, slot, &tick);
        if (!row) continue;
        const json_t *entry = json_array_get(expected, count++);
        const json_t *fields = json_object_get(entry, "row");
        cr_assert(integer(entry, "slot") == slot && integer(entry, "tick") == tick);
        // A field that is newer than the vectors must read as zero.
        cr_assert_leq(json_array_size(fields), table_layouts[table].field_count);
        for (size_t i = 0; i < table_layouts[table].field_count; i++)
            cr_assert_eq(row[i], json_integer_value(json_array_get(fields, i)));
    }
    cr_assert_eq(count, json_array_size(expected));
}

static void check_events(snapshot_decoder *d, const json_t *expected) {
    size_t count = 0;
    for (lockon_event event; snapshot_next_event(d, &event); count++) {
        blob b;
        pack_writer w = pack_into(b.bytes, sizeof b.bytes);
        size_t start = pack_array_open(&w);
        pack_int(&w, event.tick);
        pack_array_close(&w, start, 1 + event_write_body(&w, &event));
        cr_assert(wrote_json(&w, json_array_get(expected, count)));
    }
    cr_assert_eq(count, json_array_size(expected));
}

Test(vectors, the_run_of_snapshots_gives_the_published_rows_events_and_acknowledgements) {
    static const char *const tables[TABLE_COUNT] = {"own", "loadout", "actors", "projectiles",
                                                    "objects"};
    snapshot_decoder *d = snapshot_decoder_create((uint32_t)integer(snapshots, "tickRate"),
                                                  (uint32_t)integer(snapshots, "snapshotTicks"));
    size_t i;
    json_t *step;
    json_array_foreach(json_object_get(snapshots, "snapshots"), i, step) {
        blob b = hex(step, "bytes");
        cr_assert(wrote_json(&(pack_writer){.bytes = b.bytes, .size = b.size},
                             json_object_get(step, "values")));
        pack_reader r;
        snapshot_header header;
        cr_assert_eq(message_open(reader, b.bytes, b.size, &r), MESSAGE_SNAPSHOT);
        cr_assert_neq(snapshot_decode(d, &r, &header), SNAPSHOT_MALFORMED);
        for (table_id table = 0; table < TABLE_COUNT; table++)
            check_table(d, table, json_object_get(step, tables[table]));
        check_events(d, json_object_get(step, "events"));
        const json_t *expected = json_object_get(step, "acknowledgement");
        acknowledgement ack = snapshot_acknowledgement(d);
        cr_assert_eq(ack.seen_tick, integer(expected, "seenTick"));
        cr_assert_eq(ack.kept, integer(expected, "kept"));
        cr_assert_eq(ack.events, integer(expected, "eventCount"));
    }
    cr_assert_eq(i, 9);
    snapshot_decoder_destroy(d);
}
