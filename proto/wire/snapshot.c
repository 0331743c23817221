#include "wire/snapshot.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"
#include "kept_rows.h"

#define DESCRIBED lockon_mark
static const schema_member mark_members[] = {MARK_TABLE(MESSAGE_MEMBER)};
static const schema mark_schema = {SCHEMA(mark_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED lockon_active_effect
static const schema_member effect_members[] = {ACTIVE_EFFECT_TABLE(MESSAGE_MEMBER)};
static const schema effect_schema = {SCHEMA(effect_members), .on_wire = true, .required = 3};
#undef DESCRIBED

enum { USUAL_COMPACT_BYTES = 128 };

// The events of the newest snapshot that have not been taken.
typedef struct untaken_events {
    pack_reader plain;
    bool compact; // they are in `bits`
    bit_reader bits;
    event_cursor cursor;
} untaken_events;

struct snapshot_decoder {
    uint32_t tick_rate, snapshot_ticks;
    int64_t number; // of the newest snapshot; -1 before the first
    acknowledgement ack;
    kept_table tables[TABLE_COUNT];
    untaken_events events;
    record_basis basis; // of the last compact record, whose timing the next one often shares
    int64_t applied[SNAPSHOT_HISTORY]; // snapshot n's is at n % SNAPSHOT_HISTORY
    own_lists lists;
    event_memory memory;
    uint8_t compact[MAX_COMPACT_BYTES + BIT_PADDING_BYTES];
};

// How many of the marks, the effects and the objects are written.
static size_t trailing_count(const snapshot_header *header) {
    return header->has_objects ? 3 : header->effect_count ? 2 : header->mark_count > 0;
}

void snapshot_write_header(pack_writer *w, const snapshot_header *header) {
    const int64_t fields[] = {header->tick, header->input_applied,
                              header->input_received - header->input_applied, header->input_slack};
    message_begin(w, MESSAGE_SNAPSHOT,
                  sizeof fields / sizeof *fields + LEADING_TABLES + 2 + trailing_count(header));
    pack_ints(w, fields, sizeof fields / sizeof *fields);
}

void snapshot_write_own_lists(pack_writer *w, const snapshot_header *header,
                              const lockon_mark *marks, const lockon_active_effect *effects) {
    assert(header->mark_count <= MAX_MARKS && header->effect_count <= MAX_CARRIED_EFFECTS);
    if (trailing_count(header) > 0) pack_array(w, header->mark_count);
    for (uint32_t i = 0; i < header->mark_count; i++) schema_pack_array(w, &mark_schema, &marks[i]);
    if (trailing_count(header) > 1) pack_array(w, header->effect_count);
    for (uint32_t i = 0; i < header->effect_count; i++)
        schema_pack_array(w, &effect_schema, &effects[i]);
}

const lockon_active_effect *snapshot_effect(const snapshot_decoder *d, size_t index) {
    return index < d->lists.effect_count ? &d->lists.effects[index] : NULL;
}

const lockon_mark *snapshot_mark(const snapshot_decoder *d, size_t index) {
    return index < d->lists.mark_count ? &d->lists.marks[index] : NULL;
}

snapshot_decoder *snapshot_decoder_create(uint32_t tick_rate, uint32_t snapshot_ticks) {
    snapshot_decoder *d = calloc(1, sizeof *d);
    if (!d) return NULL;
    compact_prepare_reading();
    d->tick_rate = tick_rate;
    d->snapshot_ticks = snapshot_ticks;
    d->number = -1;
    for (table_id id = 0; id < TABLE_COUNT; id++) d->tables[id] = kept_table_for(id);
    return d;
}

void snapshot_decoder_destroy(snapshot_decoder *d) {
    if (!d) return;
    for (table_id id = 0; id < TABLE_COUNT; id++) kept_table_free(&d->tables[id]);
    free(d);
}

void snapshot_prefetch(const snapshot_decoder *d, int depth) {
    if (depth == 0) {
        prefetch(d, offsetof(snapshot_decoder, lists.marks));
        prefetch(d->memory.shared, sizeof d->memory.shared);
        prefetch(d->compact, USUAL_COMPACT_BYTES);
        return;
    }
    for (const kept_table *t = d->tables; t < d->tables + TABLE_COUNT; t++)
        prefetch(t->slots,
                 (t->count < PREFETCHED_SLOTS ? t->count : PREFETCHED_SLOTS) * sizeof *t->slots);
}

static void begin_snapshot(snapshot_decoder *d, int64_t number, const snapshot_header *header) {
    assert(number > d->number);
    d->ack.kept = bits_aged(d->ack.kept, number - d->number) | 1;
    d->ack.seen_tick = header->tick;
    d->number = number;
    d->applied[number % SNAPSHOT_HISTORY] = header->input_applied;
}

// ---- Plain

static bool apply_record(snapshot_decoder *d, table_id id, pack_reader *r) {
    kept_table *t = &d->tables[id];
    if (read_left(r) < 2) return false;
    uint32_t index = (uint32_t)read_int(r, 0, table_layouts[id].slot_limit - 1);
    int32_t age = (int32_t)read_int(r, RECORD_REMOVED, SNAPSHOT_HISTORY - 1);
    if (age == RECORD_REMOVED) {
        kept_table_remove(t, index);
        return read_ok(r);
    }
    kept_slot *s = kept_table_claim(t, index, d->number);
    if (!s || !(s->kept >> age & 1)) return false;
    int32_t *row = kept_row(t, s, d->number);
    if (age == 0)
        memset(row, 0, table_layouts[id].field_count * sizeof *row);
    else
        row_predict(id, kept_row(t, s, d->number - age), age * (int32_t)d->snapshot_ticks,
                    d->tick_rate, row);
    record_read_values(r, id, row);
    return read_ok(r);
}

static bool apply_table(snapshot_decoder *d, table_id id, pack_reader *r) {
    for (pack_reader records = read_array(r); read_left(&records);)
        if (!apply_record(d, id, &records)) return false;
    return true;
}

static void read_lists(own_lists *lists, pack_reader *r) {
    pack_reader marks = read_array(r), effects = read_array(r);
    for (lists->mark_count = 0; read_left(&marks) && lists->mark_count < MAX_MARKS;)
        schema_read_array(&marks, &mark_schema, &lists->marks[lists->mark_count++]);
    for (lists->effect_count = 0; read_left(&effects) && lists->effect_count < MAX_CARRIED_EFFECTS;)
        schema_read_array(&effects, &effect_schema, &lists->effects[lists->effect_count++]);
}

static snapshot_result decode_plain(snapshot_decoder *d, pack_reader *r, snapshot_header *header) {
    header->tick = read_tick(r);
    header->input_applied = read_int(r, 0, PACK_MAX_INTEGER);
    header->input_received = header->input_applied + read_u32(r);
    header->input_slack = (int32_t)read_int(r, INT16_MIN, INT16_MAX);
    if (!read_ok(r) || header->tick % d->snapshot_ticks) return SNAPSHOT_MALFORMED;
    int64_t number = header->tick / d->snapshot_ticks;
    if (number <= d->number) return SNAPSHOT_STALE;

    begin_snapshot(d, number, header);
    for (uint32_t id = 0; id < LEADING_TABLES; id++)
        if (!apply_table(d, id, r)) return SNAPSHOT_MALFORMED;

    int64_t first_event = read_int(r, 0, PACK_MAX_INTEGER);
    pack_reader events = read_array(r);
    read_lists(&d->lists, r);
    header->has_objects = read_left(r) > 0;
    if (!apply_table(d, TABLE_OBJECTS, r) || !read_ok(r)) return SNAPSHOT_MALFORMED;
    // After a gap they are all of no use: the server will send them again, behind the missing ones.
    if (first_event > d->ack.events) return SNAPSHOT_APPLIED;
    for (; first_event < d->ack.events && read_left(&events); first_event++) read_skip(&events);
    d->events.plain = events;
    return SNAPSHOT_APPLIED;
}

// ---- Compact

// Gives the new row, or NULL on a failure.
static inline const int32_t *apply_compact_record(snapshot_decoder *d, bit_reader *r, table_id id,
                                                  uint32_t index, baseline_ages ages,
                                                  const int32_t *actor) {
    kept_table *t = &d->tables[id];
    kept_slot *s = kept_table_claim(t, index, d->number);
    if (!s || !(s->kept >> ages.age & s->kept >> (ages.age + ages.gap) & 1)) return NULL;
    record_basis *basis = &d->basis;
    if (ages.age && !same_ages(ages, basis->timing.ages))
        basis->timing = record_timing_of(ages, d->tick_rate, d->snapshot_ticks);
    basis->first = ages.age ? kept_row(t, s, d->number - ages.age) : NULL;
    basis->second = kept_row(t, s, d->number - ages.age - ages.gap);
    basis->actor = actor;
    int32_t *row = kept_row(t, s, d->number);
    compact_read_record(r, id, basis, row);
    return row;
}

// Leaves in `own_actor` the row of the actor with that id, if there is a record for it.
static bool apply_compact_table(snapshot_decoder *d, bit_reader *r, table_id id,
                                baseline_ages reference, int32_t own_id,
                                const int32_t **own_actor) {
    head_cursor cursor = head_cursor_for(id, reference);
    uint32_t index;
    baseline_ages ages;
    while (compact_read_head(r, &cursor, &index, &ages)) {
        if (index >= table_layouts[id].slot_limit) return false;
        if (ages.age == AGE_OF_REMOVAL) {
            kept_table_remove(&d->tables[id], index);
            continue;
        }
        const int32_t *row = apply_compact_record(d, r, id, index, ages, NULL);
        if (!row) return false;
        if (id == TABLE_ACTORS && row[ACTOR_ID] == own_id) *own_actor = row;
    }
    return bit_reader_ok(r);
}

static bool apply_compact_tables(snapshot_decoder *d, bit_reader *r, uint32_t contents,
                                 baseline_ages reference) {
    const kept_table *own = &d->tables[TABLE_OWN];
    if (reference.age && !own->count) return false;
    int32_t own_id =
        reference.age ? kept_row(own, own->slots, d->number - reference.age)[OWN_ACTOR_ID] : 0;
    const int32_t *own_actor = NULL;
    for (const headed_table *t = headed_tables; t < headed_tables + HEADED_TABLES; t++)
        if ((!t->bit || contents & t->bit) &&
            !apply_compact_table(d, r, t->table, reference, own_id, &own_actor))
            return false;
    const int32_t *row = apply_compact_record(d, r, TABLE_OWN, 0, reference, own_actor);
    if (row) compact_read_lists(r, contents, (lockon_id)row[OWN_ACTOR_ID], &d->lists);
    return row && bit_reader_ok(r);
}

static bool open_compact_events(snapshot_decoder *d, bit_reader r) {
    int64_t first = compact_read_first_event(&r, d->ack.events);
    if (!bit_reader_ok(&r) || first < 0) return false;
    if (first > d->ack.events) return true; // as in the plain form
    event_cursor cursor = {0};
    for (; first < d->ack.events; first++)
        if (compact_read_event(&r, &cursor, NULL, 0, NULL) == EVENTS_ENDED) return true;
    d->events = (untaken_events){.compact = true, .bits = r, .cursor = cursor};
    return true;
}

static bool take_compact_header(const snapshot_decoder *d, const compact_header *read,
                                snapshot_header *header) {
    int64_t age = read->reference.age, applied = read->applied;
    if (read->number > PACK_MAX_INTEGER / MAX_TICK_RATE &&
        read->number > PACK_MAX_INTEGER / d->snapshot_ticks)
        return false;
    if (age)
        applied +=
            d->applied[(uint64_t)(read->number - age) % SNAPSHOT_HISTORY] + age * d->snapshot_ticks;
    *header = (snapshot_header){.tick = read->number * d->snapshot_ticks,
                                .input_applied = applied,
                                .input_received = applied + read->waiting,
                                .input_slack = read->slack};
    return applied >= 0 && applied <= PACK_MAX_INTEGER;
}

static snapshot_result decode_compact(snapshot_decoder *d, pack_reader *message,
                                      snapshot_header *header) {
    byte_span bytes = read_bytes(message, MAX_COMPACT_BYTES);
    memcpy(d->compact, bytes.bytes, bytes.size);
    bit_reader r = {d->compact, .end = 8 * bytes.size};
    compact_header read;
    compact_read_header(&r, d->number, &read);
    if (!bit_reader_ok(&r)) return SNAPSHOT_MALFORMED;
    if (read.number <= d->number) return SNAPSHOT_STALE;
    if (!take_compact_header(d, &read, header)) return SNAPSHOT_MALFORMED;

    begin_snapshot(d, read.number, header);
    d->basis.tick = header->tick;
    for (const kept_table *t = d->tables; t < d->tables + TABLE_COUNT; t++)
        kept_table_prefetch(t, d->number, read.reference.age);
    uint32_t contents = get_symbol(&r, CODE_CONTENTS);
    header->has_objects = contents & CONTENTS_OBJECTS;
    bool applied = apply_compact_tables(d, &r, contents, read.reference) &&
                   (!(contents & CONTENTS_EVENTS) || open_compact_events(d, r));
    return applied ? SNAPSHOT_APPLIED : SNAPSHOT_MALFORMED;
}

// ---- Either

snapshot_result snapshot_decode(snapshot_decoder *d, pack_reader *r, snapshot_header *header) {
    d->events = (untaken_events){0};
    snapshot_result result =
        read_is_text(r) ? decode_compact(d, r, header) : decode_plain(d, r, header);
    header->mark_count = d->lists.mark_count;
    header->effect_count = d->lists.effect_count;
    return result;
}

static event_outcome read_plain_event(pack_reader *events, lockon_tick tick, lockon_event *event) {
    if (!read_left(events)) return EVENTS_ENDED;
    bool failed = false;
    events->failed = &failed;
    bool known = event_read(events, tick, event);
    events->failed = NULL;
    return known ? EVENT_TAKEN : EVENT_PASSED_OVER;
}

// One that cannot be read is passed over, or it would hold up all that follow it for good.
bool snapshot_next_event(snapshot_decoder *d, lockon_event *event) {
    untaken_events *e = &d->events;
    for (lockon_tick tick = d->ack.seen_tick;;) {
        event_outcome outcome =
            e->compact ? compact_read_event(&e->bits, &e->cursor, &d->memory, tick, event)
                       : read_plain_event(&e->plain, tick, event);
        if (outcome == EVENTS_ENDED) return e->compact = false;
        d->ack.events++;
        if (outcome == EVENT_TAKEN) return true;
    }
}

acknowledgement snapshot_acknowledgement(const snapshot_decoder *d) {
    return d->ack;
}

uint32_t snapshot_slot_count(const snapshot_decoder *d, table_id id) {
    return d->tables[id].count;
}

const int32_t *snapshot_row(const snapshot_decoder *d, table_id id, uint32_t index,
                            lockon_tick *tick) {
    if (index >= d->tables[id].count) return NULL;
    const kept_slot *s = &d->tables[id].slots[index];
    if (!s->kept || d->number - s->newest >= SNAPSHOT_HISTORY) return NULL;
    if (tick) *tick = s->newest * d->snapshot_ticks;
    return kept_row(&d->tables[id], s, s->newest);
}

bool snapshot_own(const snapshot_decoder *d, own_state *own) {
    *own = (own_state){0};
    const int32_t *row = snapshot_row(d, TABLE_OWN, 0, NULL);
    if (!row) return false;
    own_expand(row, own);
    combat_status *combat = &own->combat;
    while ((row = snapshot_row(d, TABLE_LOADOUT, combat->slot_count, NULL)))
        combat->slots[combat->slot_count++] = loadout_expand(row);
    return true;
}
