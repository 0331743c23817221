// Each entity is a row of words, on the stream's own grid. A delta is the time left and then, for
// each table, its count and its rows. A row names its row of the state before, and has a mask of
// the words that differ from what that predicts, and those differences.
#include "feed/state_delta.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"

enum {
    MAX_COLUMNS = 64, // the bits of a mask
    MAX_STEADY = 4,
    MAX_CHILDREN = 2,
    NUMBER_BYTES = 5, // at most
    MAX_ROW_BYTES = NUMBER_BYTES + MAX_COLUMNS / 8 + MAX_COLUMNS * NUMBER_BYTES,
    MAX_SKIP = 256,       // rows of the state before that a search passes over
    RESTART_EVERY = 64,   // states, so that a reader recovers from a lack of memory
    MOST_STEPS = 1 << 22, // up to here, a float that is made from steps rounds back to them
};

// ---- Layouts, which follow from the stream's schemas

typedef struct column {
    uint32_t offset;
    float scale; // 0 for a word that is kept as it is
} column;

// A row is a word for each column, the id first, and then the last step of each steady column.
typedef struct layout {
    const schema_member *list; // of the state
    uint32_t count, steady_count, child_count;
    column columns[MAX_COLUMNS];
    uint8_t steady[MAX_STEADY]; // the columns that are expected to go on changing as they did
    const schema_member *children[MAX_CHILDREN];
} layout;

static void add_columns(layout *l, const schema_member *m) {
    bool steady = strcmp(m->key, "position") == 0 || strcmp(m->key, "lifeTicks") == 0;
    assert(m->size % sizeof(uint32_t) == 0 && m->kind != MEMBER_DOUBLE);
    for (size_t at = 0; at < m->size; at += sizeof(uint32_t)) {
        assert(l->count < MAX_COLUMNS && (!steady || l->steady_count < MAX_STEADY));
        if (steady) l->steady[l->steady_count++] = (uint8_t)l->count;
        l->columns[l->count++] = (column){(uint32_t)(m->offset + at), m->scale};
    }
}

static layout layout_of(const schema_member *list) {
    layout l = {.list = list};
    for (size_t i = 0; i < list->child->count; i++) {
        const schema_member *m = schema_member_at(list->child, i);
        assert(!m->child || l.child_count < MAX_CHILDREN);
        if (m->child)
            l.children[l.child_count++] = m;
        else if (m->kind != MEMBER_PLAYER_NAME)
            add_columns(&l, m);
    }
    return l;
}

static const layout *layouts(void) {
    static _Thread_local layout all[STATE_TABLES];
    if (all[0].list) return all;
    const schema *state = stream_schema(&(stream_frame){.kind = STREAM_STATE});
    assert(state->count == 1 + STATE_TABLES);
    for (size_t i = 0; i < STATE_TABLES; i++) all[i] = layout_of(schema_member_at(state, 1 + i));
    return all;
}

static size_t row_words(const layout *l) {
    assert(l->count > 0);
    return l->count + l->steady_count;
}

static size_t mask_bytes(const layout *l) {
    return (l->count + 7) / 8;
}

// ---- Rows

// False if the row would lose something.
static bool flatten(const layout *l, const char *entity, uint32_t *row) {
    bool whole = true;
    for (uint32_t i = 0; i < l->count; i++) {
        column c = l->columns[i];
        memcpy(&row[i], entity + c.offset, sizeof *row);
        if (c.scale == 0) continue;
        float value;
        memcpy(&value, &row[i], sizeof value);
        double steps = (double)value * c.scale;
        if (!(fabs(steps) < MOST_STEPS)) return false;
        row[i] = (uint32_t)(int32_t)(steps + copysign(0.5, steps));
    }
    for (uint32_t i = 0; i < l->child_count; i++) {
        size_t count;
        schema_children(l->children[i], entity, &count);
        whole &= count == 0;
    }
    return whole;
}

static void restore(const layout *l, const uint32_t *row, char *entity) {
    for (uint32_t i = 0; i < l->count; i++) {
        column c = l->columns[i];
        float value = c.scale == 0 ? 0 : (float)((int32_t)row[i] / (double)c.scale);
        memcpy(entity + c.offset, c.scale == 0 ? (const void *)&row[i] : &value, sizeof *row);
    }
}

// A new entity is taken to resemble its `neighbour`, the row before it.
static void predict(const layout *l, const uint32_t *was, const uint32_t *neighbour,
                    uint32_t *row) {
    if (was || neighbour)
        memcpy(row, was ? was : neighbour, l->count * sizeof *row);
    else
        memset(row, 0, l->count * sizeof *row);
    for (uint32_t i = 0; was && i < l->steady_count; i++) row[l->steady[i]] += was[l->count + i];
}

static void note_steps(const layout *l, const uint32_t *was, uint32_t *row) {
    for (uint32_t i = 0; i < l->steady_count; i++)
        row[l->count + i] = was ? row[l->steady[i]] - was[l->steady[i]] : 0;
}

// Room for the next state's rows. NULL without memory.
static uint32_t *draft_rows(state_chain *c, size_t table, size_t words) {
    byte_buffer *b = &c->spare_rows[table];
    b->size = 0;
    uint32_t *rows = (void *)buffer_reserve(b, words * sizeof *rows);
    if (rows) b->size = words * sizeof *rows;
    prefetch(c->rows[table].data, c->rows[table].size);
    return rows;
}

static void adopt_drafts(state_chain *c) {
    for (size_t table = 0; table < STATE_TABLES; table++) {
        byte_buffer old = c->rows[table];
        c->rows[table] = c->spare_rows[table];
        c->spare_rows[table] = old;
    }
    c->has_state = true;
}

// The rows of the state before that have not been passed. Entities keep their order.
typedef struct old_rows {
    const uint32_t *next;
    size_t left, words;
} old_rows;

static old_rows old_rows_of(const state_chain *c, size_t table) {
    size_t words = row_words(&layouts()[table]);
    const byte_buffer *b = &c->rows[table];
    return (old_rows){(const void *)b->data, b->size / (words * sizeof(uint32_t)), words};
}

// Counts from 1; 0 if that id is not among them.
static uint32_t place_of(const old_rows *old, uint32_t id) {
    for (uint32_t i = 0; i < old->left && i < MAX_SKIP; i++)
        if (old->next[i * old->words] == id) return i + 1;
    return 0;
}

static const uint32_t *take_old(old_rows *old, uint32_t place) {
    if (place == 0) return NULL;
    old->next += place * old->words;
    old->left -= place;
    return old->next - old->words;
}

// ---- Writing

static uint8_t *put_number(uint8_t *at, uint32_t number) {
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

static uint8_t *put_row(uint8_t *at, const layout *l, const uint32_t *row,
                        const uint32_t *predicted) {
    uint64_t mask = 0;
    for (uint32_t i = 0; i < l->count; i++) mask |= (uint64_t)(row[i] != predicted[i]) << i;
    for (size_t i = 0; i < mask_bytes(l); i++) *at++ = (uint8_t)(mask >> 8 * i);
    for (; mask; mask &= mask - 1) {
        int i = __builtin_ctzll(mask);
        uint32_t miss = row[i] - predicted[i];
        at = put_number(at, miss << 1 ^ (0 - (miss >> 31))); // the sign goes last
    }
    return at;
}

static bool write_table(state_chain *c, size_t table, const stream_state *state, byte_buffer *out) {
    const layout *l = &layouts()[table];
    size_t count;
    const char *entity = schema_children(l->list, state, &count);
    uint32_t *row = draft_rows(c, table, count * row_words(l)), predicted[MAX_COLUMNS];
    if (!row || !buffer_reserve(out, NUMBER_BYTES)) return false;
    out->size = (size_t)(put_number(out->data + out->size, (uint32_t)count) - out->data);
    old_rows old = old_rows_of(c, table);
    for (size_t i = 0; i < count; i++, entity += l->list->child->size, row += old.words) {
        uint8_t *at = buffer_reserve(out, MAX_ROW_BYTES);
        if (!at || !flatten(l, entity, row)) return false;
        uint32_t place = place_of(&old, row[0]);
        const uint32_t *was = take_old(&old, place);
        predict(l, was, i ? row - old.words : NULL, predicted);
        out->size = (size_t)(put_row(put_number(at, place), l, row, predicted) - out->data);
        note_steps(l, was, row);
    }
    return true;
}

bool state_delta_write(state_chain *c, const stream_state *state, byte_buffer *out) {
    if (c->written == RESTART_EVERY) state_chain_restart(c);
    out->size = 0;
    out->failed = false;
    buffer_append(out, &state->time_left_s, sizeof state->time_left_s);
    for (size_t table = 0; table < STATE_TABLES; table++) {
        if (!out->failed && write_table(c, table, state, out)) continue;
        out->size = 0;
        return false;
    }
    adopt_drafts(c);
    c->written++;
    return true;
}

void state_chain_restart(state_chain *c) {
    for (size_t table = 0; table < STATE_TABLES; table++) c->rows[table].size = 0;
    c->written = 0;
    c->has_state = false;
}

// ---- Reading. The bytes are this file's own, so they are trusted.

static uint32_t take_number(const uint8_t **at) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

static void correct_row(const uint8_t **at, const layout *l, uint32_t *row) {
    uint64_t mask = 0;
    for (size_t i = 0; i < mask_bytes(l); i++) mask |= (uint64_t)(*at)[i] << 8 * i;
    *at += mask_bytes(l);
    for (; mask; mask &= mask - 1) {
        uint32_t number = take_number(at);
        row[__builtin_ctzll(mask)] += number >> 1 ^ (0 - (number & 1));
    }
}

static bool read_table(state_chain *c, size_t table, const uint8_t **at) {
    const layout *l = &layouts()[table];
    size_t count = take_number(at);
    uint32_t *row = draft_rows(c, table, count * row_words(l));
    if (!row) return false;
    old_rows old = old_rows_of(c, table);
    for (size_t i = 0; i < count; i++, row += old.words) {
        uint32_t place = take_number(at);
        if (place > old.left) return false;
        const uint32_t *was = take_old(&old, place);
        predict(l, was, i ? row - old.words : NULL, row);
        correct_row(at, l, row);
        note_steps(l, was, row);
    }
    return true;
}

bool state_delta_read(state_chain *c, stream_bytes delta) {
    const uint8_t *at = delta.data + sizeof c->time_left_s;
    memcpy(&c->time_left_s, delta.data, sizeof c->time_left_s);
    for (size_t table = 0; table < STATE_TABLES; table++) {
        if (read_table(c, table, &at)) continue;
        state_chain_restart(c);
        return false;
    }
    assert(at == delta.data + delta.size);
    adopt_drafts(c);
    return true;
}

// Gives the state one of its lists, which schema_release frees. False without memory.
static bool restore_table(const state_chain *c, size_t table, stream_state *state) {
    const layout *l = &layouts()[table];
    old_rows all = old_rows_of(c, table);
    size_t count = all.left, size = l->list->child->size;
    char *entities = calloc(count + 1, size);
    if (!entities) return false;
    for (size_t i = 0; i < count; i++) restore(l, take_old(&all, 1), entities + i * size);
    memcpy((char *)state + l->list->offset, (const void *)&entities, sizeof entities);
    memcpy((char *)state + l->list->count_offset, &count, sizeof count);
    return true;
}

void state_chain_pack(const state_chain *c, lockon_tick tick, byte_buffer *out) {
    stream_frame frame = {.kind = STREAM_STATE, .tick = tick, .state.time_left_s = c->time_left_s};
    bool whole = c->has_state;
    for (size_t table = 0; whole && table < STATE_TABLES; table++)
        whole = restore_table(c, table, &frame.state);
    if (whole) stream_pack(out, &frame);
    schema_release(stream_schema(&frame), &frame.state);
}

void state_chain_free(state_chain *c) {
    for (size_t table = 0; table < STATE_TABLES; table++) {
        buffer_free(&c->rows[table]);
        buffer_free(&c->spare_rows[table]);
    }
}
