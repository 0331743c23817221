#include "wire/compact/frame.h"

#include <assert.h>

// A snapshot with a reference is less than SNAPSHOT_HISTORY ahead of the client's newest, which
// leaves the rest of this range to tell one that was held up on the way.
enum { NUMBER_BITS = 12, PROGRESS_STEPS = 100 };

// The codes of CODE_LIST, CODE_MARK and CODE_EFFECT.
enum { MARK_COUNT, MARK_EXTRAS, EFFECT_COUNT, EFFECT_EXTRAS };
enum { MARK_FIRST_TARGET, MARK_TARGET, MARK_PHASE, MARK_PROGRESS, MARK_LOCKED_PROGRESS };
enum { EFFECT_NUMBER, EFFECT_TICKS, EFFECT_SOURCE, EFFECT_SHIELD };

#define ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
_Static_assert(0 MARK_TABLE(ONE) == 3 && 0 ACTIVE_EFFECT_TABLE(ONE) == 4,
               "write a new member as one of its list's extras");

const headed_table headed_tables[HEADED_TABLES] = {{TABLE_ACTORS, 0},
                                                   {TABLE_PROJECTILES, CONTENTS_PROJECTILES},
                                                   {TABLE_OBJECTS, CONTENTS_OBJECTS},
                                                   {TABLE_LOADOUT, CONTENTS_LOADOUT}};

void compact_write_header(bit_writer *w, const compact_header *header) {
    put_word(w, symbol_word(CODE_REFERENCE, header->reference.age));
    if (header->reference.age) {
        assert(header->applied == (int32_t)header->applied);
        put_word(w, symbol_word(CODE_GAP, header->reference.gap));
        put_word(w, low_bits((uint64_t)header->number, NUMBER_BITS));
        put_word(w, number_word(CODE_APPLIED, (int32_t)header->applied));
    } else {
        put_count(w, header->number);
        put_count(w, header->applied);
    }
    put_word(w, number_word(CODE_WAITING, (int32_t)header->waiting));
    put_word(w, number_word(CODE_SLACK, header->slack));
}

void compact_read_header(bit_reader *r, int64_t newest, compact_header *header) {
    header->reference = (baseline_ages){.age = (uint8_t)get_symbol(r, CODE_REFERENCE)};
    if (header->reference.age) {
        header->reference.gap = (uint8_t)get_symbol(r, CODE_GAP);
        int64_t most = newest + SNAPSHOT_HISTORY - 1;
        uint64_t behind = (uint64_t)most - get_bits(r, NUMBER_BITS);
        header->number = most - (int64_t)low_bits(behind, NUMBER_BITS).value;
        header->applied = get_number(r, CODE_APPLIED);
    } else {
        header->number = get_count(r);
        header->applied = get_count(r);
    }
    header->waiting = (uint32_t)get_number(r, CODE_WAITING);
    header->slack = get_number(r, CODE_SLACK);
    if (header->reference.age + header->reference.gap >= SNAPSHOT_HISTORY ||
        header->slack != (int16_t)header->slack)
        bit_reader_fail(r);
}

static uint32_t progress_code(lockon_lock_phase phase) {
    return CODE_MARK + (phase == LOCKON_PHASE_LOCKED ? MARK_LOCKED_PROGRESS : MARK_PROGRESS);
}

static int32_t usual_progress(lockon_lock_phase phase) {
    return phase == LOCKON_PHASE_LOCKED ? PROGRESS_STEPS : 0;
}

static void write_marks(bit_writer *w, const own_lists *lists, lockon_id last_id) {
    put_word(w, number_word(CODE_LIST + MARK_COUNT, (int32_t)lists->mark_count));
    put_word(w, number_word(CODE_LIST + MARK_EXTRAS, 0));
    for (uint32_t i = 0; i < lists->mark_count; i++) {
        const lockon_mark *m = &lists->marks[i];
        int32_t progress = (int32_t)lround((double)m->progress * PROGRESS_STEPS);
        put_word(w, field_word(CODE_MARK + (i ? MARK_TARGET : MARK_FIRST_TARGET),
                               (int32_t)m->target_id, (int32_t)last_id));
        put_word(w, field_word(CODE_MARK + MARK_PHASE, (int32_t)m->phase, 0));
        put_word(w, field_word(progress_code(m->phase), progress, usual_progress(m->phase)));
        last_id = m->target_id;
    }
}

static void write_effects(bit_writer *w, const own_lists *lists, int32_t actor_id) {
    put_word(w, number_word(CODE_LIST + EFFECT_COUNT, (int32_t)lists->effect_count));
    put_word(w, number_word(CODE_LIST + EFFECT_EXTRAS, 0));
    for (uint32_t i = 0; i < lists->effect_count; i++) {
        const lockon_active_effect *e = &lists->effects[i];
        put_word(w, field_word(CODE_EFFECT + EFFECT_NUMBER, (int32_t)e->effect, 0));
        put_word(w, field_word(CODE_EFFECT + EFFECT_TICKS, e->ticks_left, 0));
        put_word(w, field_word(CODE_EFFECT + EFFECT_SOURCE, (int32_t)e->source_id, actor_id));
        put_word(w, float_word(CODE_EFFECT + EFFECT_SHIELD, bits_of_float(e->shield), 0));
    }
}

uint32_t compact_write_lists(bit_writer *w, const own_lists *lists, lockon_id actor_id) {
    assert(lists->mark_count <= MAX_MARKS && lists->effect_count <= MAX_CARRIED_EFFECTS);
    if (lists->mark_count) write_marks(w, lists, actor_id);
    if (lists->effect_count) write_effects(w, lists, (int32_t)actor_id);
    return (lists->mark_count ? CONTENTS_MARKS : 0u) |
           (lists->effect_count ? CONTENTS_EFFECTS : 0u);
}

// The members that a later release has added to an entry.
static void skip_extras(bit_reader *r, uint32_t count) {
    for (uint32_t i = 0; i < count && bit_reader_ok(r); i++) get_number(r, CODE_INTEGRAL);
}

static void read_marks(bit_reader *r, lockon_id last_id, own_lists *lists) {
    uint32_t count = (uint32_t)get_number(r, CODE_LIST + MARK_COUNT);
    uint32_t extras = (uint32_t)get_number(r, CODE_LIST + MARK_EXTRAS);
    for (uint32_t i = 0; i < count && bit_reader_ok(r); i++) {
        last_id = (lockon_id)get_field(r, CODE_MARK + (i ? MARK_TARGET : MARK_FIRST_TARGET),
                                       (int32_t)last_id);
        uint32_t phase = (uint32_t)get_field(r, CODE_MARK + MARK_PHASE, 0);
        if (phase > UINT8_MAX) bit_reader_fail(r);
        lockon_mark m = {.target_id = last_id, .phase = (lockon_lock_phase)phase};
        m.progress =
            (float)get_field(r, progress_code(m.phase), usual_progress(m.phase)) / PROGRESS_STEPS;
        skip_extras(r, extras);
        if (i < MAX_MARKS && bit_reader_ok(r)) lists->marks[lists->mark_count++] = m;
    }
}

static void read_effects(bit_reader *r, int32_t actor_id, own_lists *lists) {
    uint32_t count = (uint32_t)get_number(r, CODE_LIST + EFFECT_COUNT);
    uint32_t extras = (uint32_t)get_number(r, CODE_LIST + EFFECT_EXTRAS);
    for (uint32_t i = 0; i < count && bit_reader_ok(r); i++) {
        lockon_active_effect e = {0};
        e.effect = (uint32_t)get_field(r, CODE_EFFECT + EFFECT_NUMBER, 0);
        int32_t ticks = get_field(r, CODE_EFFECT + EFFECT_TICKS, 0);
        e.ticks_left = ticks < SCHEMA_MOST_COUNT ? ticks : SCHEMA_MOST_COUNT;
        e.source_id = (lockon_id)get_field(r, CODE_EFFECT + EFFECT_SOURCE, actor_id);
        uint32_t shield = get_float(r, CODE_EFFECT + EFFECT_SHIELD, 0);
        if (ticks < -1 || !float_bits_are_finite(shield)) bit_reader_fail(r);
        e.shield = float_of_bits(shield);
        skip_extras(r, extras);
        if (i < MAX_CARRIED_EFFECTS && bit_reader_ok(r)) lists->effects[lists->effect_count++] = e;
    }
}

void compact_read_lists(bit_reader *r, uint32_t contents, lockon_id actor_id, own_lists *lists) {
    lists->mark_count = lists->effect_count = 0;
    if (contents & CONTENTS_MARKS) read_marks(r, actor_id, lists);
    if (contents & CONTENTS_EFFECTS) read_effects(r, (int32_t)actor_id, lists);
}
