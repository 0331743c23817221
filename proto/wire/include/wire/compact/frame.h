// What a compact snapshot has around its records and events. Its parts are, in order:
//
//   header, contents, actors, projectiles, objects, loadout, the own record, marks, effects, events
//
// Each record of a table follows a head, and an end follows the last.
#ifndef PROTO_COMPACT_FRAME_H
#define PROTO_COMPACT_FRAME_H

#include "wire/compact/record.h"

// The parts that a snapshot has. It always has the actors and the own record.
enum {
    CONTENTS_PROJECTILES = 1 << 0,
    CONTENTS_OBJECTS = 1 << 1,
    CONTENTS_LOADOUT = 1 << 2,
    CONTENTS_MARKS = 1 << 3,
    CONTENTS_EFFECTS = 1 << 4,
    CONTENTS_EVENTS = 1 << 5,
};

// The tables that have heads, in order, each with its bit of the contents.
typedef struct headed_table {
    table_id table;
    uint32_t bit;
} headed_table;
enum { HEADED_TABLES = TABLE_COUNT - 1 };
extern const headed_table headed_tables[HEADED_TABLES];

typedef struct compact_header {
    // Of the own record. Its first baseline is the reference: a snapshot that the client has.
    baseline_ages reference;
    int64_t number; // tick / snapshot_ticks
    // With a reference, it is counted from that snapshot's plus the ticks since, and fits 32 bits.
    int64_t applied;
    uint32_t waiting;
    int32_t slack;
} compact_header;

enum { MOST_HEADER_BITS = 2 * LONGEST_CODE_BITS + 2 * 59 + 2 * NUMBER_MOST_BITS };
void compact_write_header(bit_writer *w, const compact_header *header);

// `newest` is the number of the client's last snapshot.
void compact_read_header(bit_reader *r, int64_t newest, compact_header *header);

// ---- Heads, which say in which slot a record is and what its baselines are

enum { MOST_HEAD_BITS = 3 * LONGEST_CODE_BITS + 16 + 4, AGE_OF_REMOVAL = UINT8_MAX };

// The place in a table's list of records.
typedef struct head_cursor {
    uint32_t first_code, context;
    uint32_t next_slot;
    baseline_ages usual, repeated;
} head_cursor;

enum { HEAD_USUAL, HEAD_REPEATED, HEAD_STATED, HEAD_WHOLE, HEAD_REMOVAL };

// How many slots it passes over is a symbol from 0 to 3, one for each power of two, or the last.
enum { FAR_SKIP = 10, SKIPS, FAR_SKIP_BITS = 16 };

// What is no threat is sent in every third snapshot, at the usual rates.
static inline head_cursor head_cursor_for(table_id table, baseline_ages reference) {
    if (table == TABLE_LOADOUT) reference.gap = 0;
    baseline_ages seldom = {(uint8_t)((reference.age + 2) / 3 * 3), 3};
    if (seldom.age + seldom.gap >= SNAPSHOT_HISTORY) seldom = reference;
    return (head_cursor){CODE_HEAD + 3 * (table - 1), .usual = reference, .repeated = seldom};
}

static inline void head_cursor_pass(head_cursor *c, uint32_t skipped) {
    c->next_slot += skipped + 1;
    c->context = (uint32_t)(skipped > 0) + (skipped > 3);
}

// Slots must rise. A removal has AGE_OF_REMOVAL, and no record after its head.
static inline bit_word compact_head(head_cursor *c, uint32_t slot, baseline_ages ages) {
    uint32_t skipped = slot - c->next_slot;
    if ((skipped < 4) & same_ages(ages, c->usual) & (ages.age != 0)) { // as most are
        bit_word head = symbol_word(c->first_code + c->context, 1 + HEAD_USUAL * SKIPS + skipped);
        head_cursor_pass(c, skipped);
        return head;
    }
    uint32_t length = bit_length(skipped);
    uint32_t skip = skipped < 4 ? skipped : length < FAR_SKIP - 1 ? length + 1 : FAR_SKIP;
    uint32_t extra_bits = skipped < 4 ? 0 : skip < FAR_SKIP ? length - 1 : FAR_SKIP_BITS;
    uint32_t kind = ages.age == 0                  ? HEAD_WHOLE
                    : same_ages(ages, c->usual)    ? HEAD_USUAL
                    : same_ages(ages, c->repeated) ? HEAD_REPEATED
                    : ages.age == AGE_OF_REMOVAL   ? HEAD_REMOVAL
                                                   : HEAD_STATED;
    bit_word head = words_joined(symbol_word(c->first_code + c->context, 1 + kind * SKIPS + skip),
                                 low_bits(skipped, extra_bits));
    head_cursor_pass(c, skipped);
    if (kind != HEAD_STATED) return head;
    c->repeated = ages;
    head = words_joined(head, number_word(CODE_AGE, ages.age - c->usual.age));
    return words_joined(head, symbol_word(CODE_GAP + 1, ages.gap));
}

static inline bit_word compact_table_end(const head_cursor *c) {
    return symbol_word(c->first_code + c->context, 0);
}

// False at the end of the table, or on a failure. The slot may be past the table's limit.
static inline bool compact_read_head(bit_reader *r, head_cursor *c, uint32_t *slot,
                                     baseline_ages *ages) {
    uint32_t symbol = get_symbol(r, c->first_code + c->context);
    if (symbol == 0) return false;
    uint32_t kind = (symbol - 1) / SKIPS, skipped = (symbol - 1) % SKIPS;
    if (skipped == FAR_SKIP)
        skipped = (uint32_t)get_bits(r, FAR_SKIP_BITS);
    else if (skipped >= 4)
        skipped = 1u << (skipped - 2) | (uint32_t)get_bits(r, skipped - 2);
    head_cursor_pass(c, skipped);
    *slot = c->next_slot - 1;
    if (kind == HEAD_STATED) {
        uint32_t age = c->usual.age + (uint32_t)get_number(r, CODE_AGE);
        uint32_t gap = get_symbol(r, CODE_GAP + 1);
        if (age >= SNAPSHOT_HISTORY - gap || (gap && !age)) bit_reader_fail(r);
        c->repeated = (baseline_ages){(uint8_t)age, (uint8_t)gap};
    }
    *ages = kind == HEAD_USUAL     ? c->usual
            : kind == HEAD_WHOLE   ? (baseline_ages){0}
            : kind == HEAD_REMOVAL ? (baseline_ages){.age = AGE_OF_REMOVAL}
                                   : c->repeated;
    return bit_reader_ok(r);
}

// ---- The own actor's lists, which are sent whole

typedef struct own_lists {
    uint32_t mark_count, effect_count;
    lockon_mark marks[MAX_MARKS];
    lockon_active_effect effects[MAX_CARRIED_EFFECTS];
} own_lists;

enum { MOST_LISTS_BITS = (4 + 3 * MAX_MARKS + 4 * MAX_CARRIED_EFFECTS) * MOST_BITS_AT_ONCE };

// Writes those that are not empty, and returns their bits of the contents.
uint32_t compact_write_lists(bit_writer *w, const own_lists *lists, lockon_id actor_id);
void compact_read_lists(bit_reader *r, uint32_t contents, lockon_id actor_id, own_lists *lists);

#endif
