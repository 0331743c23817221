#include "wire/snapshot.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "schema/bits.h"

// Neighbouring slots share a block, in which the rows of one snapshot lie together. A process with
// many clients finds each one's rows cold, and so reads a few runs of memory instead of a page a
// slot.
enum { BLOCK_SLOTS = 16 };

// Snapshots are numbered by tick / snapshot_ticks, and number n uses entry n % SNAPSHOT_HISTORY.
typedef struct slot {
    int32_t *rows; // in its block, from the block's first use on; the first slot's is the block
    int64_t newest;
    uint32_t kept; // bit n: there is a row for snapshot newest - n; zero for an empty slot
} slot;

typedef struct table {
    slot *slots;
    uint32_t count, capacity;
} table;

#define DESCRIBED lockon_mark
static const schema_member mark_members[] = {MARK_TABLE(MESSAGE_MEMBER)};
static const schema mark_schema = {SCHEMA(mark_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED lockon_active_effect
static const schema_member effect_members[] = {ACTIVE_EFFECT_TABLE(MESSAGE_MEMBER)};
static const schema effect_schema = {SCHEMA(effect_members), .on_wire = true, .required = 3};
#undef DESCRIBED

struct snapshot_decoder {
    uint32_t tick_rate, snapshot_ticks;
    int64_t number; // of the newest snapshot; -1 before the first
    acknowledgement ack;
    table tables[TABLE_COUNT];
    pack_reader events; // those of the newest snapshot that have not been taken
    uint32_t mark_count;
    lockon_mark marks[MAX_MARKS];
    uint32_t effect_count;
    lockon_active_effect effects[MAX_CARRIED_EFFECTS];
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

static void read_effects(snapshot_decoder *d, pack_reader *r) {
    pack_reader effects = read_array(r);
    for (d->effect_count = 0; read_left(&effects) && d->effect_count < MAX_CARRIED_EFFECTS;)
        schema_read_array(&effects, &effect_schema, &d->effects[d->effect_count++]);
}

const lockon_active_effect *snapshot_effect(const snapshot_decoder *d, size_t index) {
    return index < d->effect_count ? &d->effects[index] : NULL;
}

static void read_marks(snapshot_decoder *d, pack_reader *r) {
    pack_reader marks = read_array(r);
    for (d->mark_count = 0; read_left(&marks) && d->mark_count < MAX_MARKS; d->mark_count++)
        schema_read_array(&marks, &mark_schema, &d->marks[d->mark_count]);
}

const lockon_mark *snapshot_mark(const snapshot_decoder *d, size_t index) {
    return index < d->mark_count ? &d->marks[index] : NULL;
}

#define DESCRIBED lockon_event
#define EVENT_SCHEMA(type, wire, stream) \
    [LOCKON_EVENT_##type] = {.members = event_members, \
                             .on_wire = true, \
                             .required = EVENT_REQUIRED_PARTS(type), \
                             EVENT_ORDER wire},

#define EVENT_TYPES NAME_LIST_COUNT(LOCKON_EVENT_TYPES)

static const schema_member event_members[] = {EVENT_TABLE(EVENT_MEMBER)};
static const schema event_schemas[EVENT_TYPES] = {EVENT_TYPE_TABLE(EVENT_SCHEMA)};

uint32_t event_write_body(pack_writer *w, const lockon_event *event) {
    assert((size_t)event->type < EVENT_TYPES);
    const schema *parts = &event_schemas[event->type];
    pack_int(w, event->type);
    schema_pack(w, parts, event);
    return 1 + (uint32_t)schema_packed_width(parts, event);
}

bool event_read(pack_reader *events, lockon_tick snapshot_tick, lockon_event *event) {
    pack_reader r = read_array(events);
    *event = (lockon_event){.tick = snapshot_tick - read_int(&r, 0, snapshot_tick)};
    uint32_t type = read_u32(&r);
    if (type >= EVENT_TYPES) return false;
    event->type = (lockon_event_type)type;
    schema_read(&r, &event_schemas[type], event);
    event_complete(event);
    return read_ok(&r);
}

snapshot_decoder *snapshot_decoder_create(uint32_t tick_rate, uint32_t snapshot_ticks) {
    snapshot_decoder *d = malloc(sizeof *d);
    if (!d) return NULL;
    *d = (snapshot_decoder){.tick_rate = tick_rate, .snapshot_ticks = snapshot_ticks, .number = -1};
    return d;
}

void snapshot_decoder_destroy(snapshot_decoder *d) {
    if (!d) return;
    for (table *t = d->tables; t < d->tables + TABLE_COUNT; t++) {
        for (uint32_t i = 0; i < t->count; i += BLOCK_SLOTS) free(t->slots[i].rows);
        free(t->slots);
    }
    free(d);
}

static size_t block_slots(table_id id) {
    return table_layouts[id].slot_limit < BLOCK_SLOTS ? table_layouts[id].slot_limit : BLOCK_SLOTS;
}

static int32_t *row_at(const slot *s, table_id id, int64_t number) {
    size_t entry = (uint64_t)number % SNAPSHOT_HISTORY;
    return s->rows + entry * block_slots(id) * table_layouts[id].field_count;
}

static bool allocate_block(slot *first, table_id id) {
    size_t fields = table_layouts[id].field_count;
    int32_t *block = calloc(SNAPSHOT_HISTORY * block_slots(id), fields * sizeof *block);
    first->rows = block;
    for (size_t i = 1; block && i < block_slots(id); i++) first[i].rows = block + i * fields;
    return block != NULL;
}

// NULL without memory.
static slot *claim_slot(table *t, table_id id, uint32_t index) {
    if (index >= t->capacity) {
        uint32_t capacity = (2 * index / BLOCK_SLOTS + 1) * BLOCK_SLOTS;
        slot *slots = realloc(t->slots, capacity * sizeof *slots);
        if (!slots) return NULL;
        memset(slots + t->capacity, 0, (capacity - t->capacity) * sizeof *slots);
        t->slots = slots;
        t->capacity = capacity;
    }
    if (index >= t->count) t->count = index + 1;
    slot *s = &t->slots[index];
    return s->rows || allocate_block(s - index % BLOCK_SLOTS, id) ? s : NULL;
}

static bool apply_record(snapshot_decoder *d, table_id id, pack_reader *r) {
    table *t = &d->tables[id];
    if (read_left(r) < 2) return false;
    uint32_t index = (uint32_t)read_int(r, 0, table_layouts[id].slot_limit - 1);
    int32_t age = (int32_t)read_int(r, RECORD_REMOVED, SNAPSHOT_HISTORY - 1);
    if (age == RECORD_REMOVED) {
        if (index < t->count) t->slots[index].kept = 0;
        return read_ok(r);
    }
    slot *s = claim_slot(t, id, index);
    if (!s) return false;
    uint32_t kept = bits_aged(s->kept, d->number - s->newest);
    int32_t *row = row_at(s, id, d->number);
    if (age == 0)
        memset(row, 0, table_layouts[id].field_count * sizeof *row);
    else if (kept >> age & 1)
        row_predict(id, row_at(s, id, d->number - age), age * (int32_t)d->snapshot_ticks,
                    d->tick_rate, row);
    else
        return false;
    record_read_values(r, id, row);
    s->kept = kept | 1;
    s->newest = d->number;
    return read_ok(r);
}

static bool apply_table(snapshot_decoder *d, table_id id, pack_reader *r) {
    for (pack_reader records = read_array(r); read_left(&records);)
        if (!apply_record(d, id, &records)) return false;
    return true;
}

snapshot_result snapshot_decode(snapshot_decoder *d, pack_reader *r, snapshot_header *header) {
    d->events = (pack_reader){0};
    header->tick = read_tick(r);
    header->input_applied = read_int(r, 0, PACK_MAX_INTEGER);
    header->input_received = header->input_applied + read_u32(r);
    header->input_slack = (int32_t)read_int(r, INT16_MIN, INT16_MAX);
    if (!read_ok(r) || header->tick % d->snapshot_ticks) return SNAPSHOT_MALFORMED;
    int64_t number = header->tick / d->snapshot_ticks;
    if (number <= d->number) return SNAPSHOT_STALE;

    d->ack.kept = bits_aged(d->ack.kept, number - d->number) | 1;
    d->ack.seen_tick = header->tick;
    d->number = number;
    for (uint32_t id = 0; id < LEADING_TABLES; id++)
        if (!apply_table(d, id, r)) return SNAPSHOT_MALFORMED;

    int64_t first_event = read_int(r, 0, PACK_MAX_INTEGER);
    pack_reader events = read_array(r);
    read_marks(d, r);
    read_effects(d, r);
    header->mark_count = d->mark_count;
    header->effect_count = d->effect_count;
    header->has_objects = read_left(r) > 0;
    if (!apply_table(d, TABLE_OBJECTS, r) || !read_ok(r)) return SNAPSHOT_MALFORMED;
    // After a gap they are all of no use: the server will send them again, behind the missing ones.
    if (first_event > d->ack.events) return SNAPSHOT_APPLIED;
    for (; first_event < d->ack.events && read_left(&events); first_event++) read_skip(&events);
    d->events = events;
    return SNAPSHOT_APPLIED;
}

bool snapshot_next_event(snapshot_decoder *d, lockon_event *event) {
    while (read_left(&d->events)) {
        // One that cannot be read is passed over, or it would hold up all that follow it for good.
        bool failed = false;
        d->events.failed = &failed;
        bool known = event_read(&d->events, d->ack.seen_tick, event);
        d->events.failed = NULL;
        d->ack.events++;
        if (known) return true;
    }
    return false;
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
    const slot *s = &d->tables[id].slots[index];
    if (!s->kept || d->number - s->newest >= SNAPSHOT_HISTORY) return NULL;
    if (tick) *tick = s->newest * d->snapshot_ticks;
    return row_at(s, id, s->newest);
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
