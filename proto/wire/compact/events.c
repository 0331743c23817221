#include "wire/compact/events.h"

#include <assert.h>

enum { ACTOR_WORD = 1, WIDEST_NUMBER_BITS = 32 };

// Where a word is remembered. An enum is not, and is written as it is.
enum {
    FORGOTTEN,
    OF_PLAYER, // these are kept for each actor
    OF_WEAPON,
    OF_TARGET,
    OF_SEQ,
    OF_PROJECTILE,
    OF_MARK_SEQ,
    OF_AMOUNT,
    OF_EFFECT,
    LAST_ACTOR, // and these once
    LAST_LAUNCHED,
    LAST_OBJECT,
    LAST_X,
    LAST_Y,
    LAST_Z,
};
_Static_assert(LAST_ACTOR - OF_PLAYER == ACTOR_MEMORIES &&
                   LAST_Z + 1 - LAST_ACTOR == SHARED_MEMORIES,
               "each has its place");

static const uint8_t memory_of_part[PART_EVIDENCE] = {
    [PART_PLAYER] = OF_PLAYER,     [PART_WEAPON] = OF_WEAPON,
    [PART_TARGET] = OF_TARGET,     [PART_VICTIM] = OF_TARGET,
    [PART_KILLER] = OF_TARGET,     [PART_LOCK] = OF_TARGET,
    [PART_SOURCE] = OF_TARGET,     [PART_SEQ] = OF_SEQ,
    [PART_MARK_SEQ] = OF_MARK_SEQ, [PART_PROJECTILE] = OF_PROJECTILE,
    [PART_AMOUNT] = OF_AMOUNT,     [PART_EFFECT] = OF_EFFECT,
    [PART_ACTOR] = LAST_ACTOR,     [PART_OBJECT_ID] = LAST_OBJECT,
    [PART_POSITION] = LAST_X,
};

// How many of a type's parts the model has codes for, and the first of those codes. This is wire
// format: a type or a part that is added to the schema is not added here, and travels as
// MessagePack.
static const struct {
    uint8_t parts, first_code;
} modelled[MODEL_EVENT_TYPES] = {
    [LOCKON_EVENT_LOCK] = {8, 0},       [LOCKON_EVENT_LOCK_FAILED] = {2, 8},
    [LOCKON_EVENT_ATTACK] = {7, 10},    [LOCKON_EVENT_LAUNCHED] = {5, 17},
    [LOCKON_EVENT_REFLECTED] = {5, 22}, [LOCKON_EVENT_PROJECTILE_ENDED] = {6, 27},
    [LOCKON_EVENT_DAMAGE] = {15, 35},   [LOCKON_EVENT_DIED] = {4, 52},
    [LOCKON_EVENT_MARK] = {6, 56},      [LOCKON_EVENT_RAY_ENDED] = {6, 62},
    [LOCKON_EVENT_EFFECT] = {5, 70},    [LOCKON_EVENT_OBJECT] = {6, 75},
    [LOCKON_EVENT_DIVERTED] = {7, 83},
};

static inline uint32_t word_count(const schema_member *m) {
    return m->kind == MEMBER_VEC3 ? 3 : 1;
}

static inline bool is_real(const schema_member *m) {
    return m->kind == MEMBER_FLOAT || m->kind == MEMBER_VEC3;
}

static bool fits_model(const lockon_event *event) {
    if ((size_t)event->type >= MODEL_EVENT_TYPES || !modelled[event->type].parts) return false;
    const schema *parts = &event_schemas[event->type];
    for (size_t i = modelled[event->type].parts; i < parts->count; i++) {
        const schema_member *m = schema_member_at(parts, i);
        for (size_t at = 0; at < m->size; at++)
            if (((const char *)event)[m->offset + at]) return false;
    }
    return true;
}

void event_flatten(const lockon_event *event, flat_event *flat) {
    flat->form = fits_model(event) ? (uint8_t)event->type : FORM_PLAIN;
    uint32_t *word = flat->words;
    for (size_t i = 0; i < modelled[flat->form].parts; i++) {
        const schema_member *m = schema_member_at(&event_schemas[flat->form], i);
        const char *at = (const char *)event + m->offset;
        for (uint32_t axis = 0; axis < word_count(m); axis++, word++) {
            if (m->kind == MEMBER_BOOL)
                *word = *(const bool *)at;
            else
                memcpy(word, at + axis * sizeof *word, sizeof *word);
            if (is_real(m)) *word = bits_of_float(float_of_bits(*word));
        }
    }
    assert(word <= flat->words + MOST_EVENT_WORDS);
}

static inline bool is_in_range(const schema_member *m, uint32_t word) {
    if (is_real(m)) return float_bits_are_finite(word);
    return m->kind == MEMBER_BOOL ? word <= 1 : m->kind != MEMBER_ENUM || word <= UINT8_MAX;
}

bool event_unflatten(const flat_event *flat, lockon_tick tick, lockon_event *event) {
    *event = (lockon_event){.type = (lockon_event_type)flat->form, .tick = tick};
    const uint32_t *word = flat->words;
    for (size_t i = 0; i < modelled[flat->form].parts; i++) {
        const schema_member *m = schema_member_at(&event_schemas[flat->form], i);
        char *at = (char *)event + m->offset;
        for (uint32_t axis = 0; axis < word_count(m); axis++, word++) {
            if (!is_in_range(m, *word)) return false;
            if (m->kind == MEMBER_BOOL)
                *(bool *)at = *word;
            else
                memcpy(at + axis * sizeof *word, word, sizeof *word);
        }
    }
    event_complete(event);
    return true;
}

// One word, in either direction. A zero is never remembered, since it has a symbol of its own.
static inline void code_word(bit_writer *w, bit_reader *r, uint32_t code, bool real, uint32_t *word,
                             uint32_t *last) {
    assert(!w != !r);
    if (w)
        put_word(w, real ? float_word(code, *word, *last)
                         : field_word(code, (int32_t)*word, (int32_t)*last));
    else
        *word = real ? get_float(r, code, *last) : (uint32_t)get_field(r, code, (int32_t)*last);
    if (*word) *last = *word;
}

// The actor goes first, since it says whose memories the other words are held against.
__attribute__((always_inline)) static inline void
code_event(bit_writer *w, bit_reader *r, event_memory *memory, flat_event *flat) {
    const schema *parts = &event_schemas[flat->form];
    uint32_t code = CODE_PART + modelled[flat->form].first_code, index = 0;
    code_word(w, r, code + ACTOR_WORD, false, &flat->words[ACTOR_WORD], &memory->shared[0]);
    uint32_t *of_actor = memory->of_actor[flat->words[ACTOR_WORD] % REMEMBERED_ACTORS];
    for (size_t i = 0; i < modelled[flat->form].parts; i++) {
        const schema_member *m = schema_member_at(parts, i);
        uint32_t place = memory_of_part[parts->order[i]];
        bool launch = place == OF_PROJECTILE && flat->form == LOCKON_EVENT_LAUNCHED;
        if (launch) place = LAST_LAUNCHED;
        for (uint32_t axis = 0; axis < word_count(m); axis++, index++) {
            if (index == ACTOR_WORD) continue;
            uint32_t zero = 0;
            uint32_t *last = place == FORGOTTEN   ? &zero
                             : place < LAST_ACTOR ? &of_actor[place - OF_PLAYER]
                                                  : &memory->shared[place - LAST_ACTOR + axis];
            code_word(w, r, code + index, is_real(m), &flat->words[index], last);
            if (launch) of_actor[OF_PROJECTILE - OF_PLAYER] = *last;
        }
    }
}

void compact_write_event(bit_writer *w, event_memory *memory, const flat_event *flat) {
    assert(flat->form != FORM_PLAIN);
    flat_event copy = *flat;
    code_event(w, NULL, memory, &copy);
}

void compact_write_plain_event(bit_writer *w, byte_span body, uint32_t value_count) {
    uint8_t start[PACK_OPEN_ARRAY_BYTES + BIT_PADDING_BYTES] = {0};
    pack_writer array = pack_into(start, sizeof start);
    pack_array(&array, value_count);
    put_word(w, number_word(CODE_EVENT_BYTES, (int32_t)(array.size + body.size)));
    put_string(w, start, 8 * (uint32_t)array.size);
    for (size_t i = 0; i < body.size; i++) put_word(w, (bit_word){body.bytes[i], 8});
}

// The client takes the number with these low bits that is nearest to its own count.
void compact_write_first_event(bit_writer *w, int64_t first, int64_t least, int64_t most) {
    assert(least <= first && first <= most && most - least < INT32_MAX / 2);
    uint32_t below = (uint32_t)(most - first), above = (uint32_t)(first - least);
    uint32_t width = bit_length((below ? 2 * below - 1 : 0) | 2 * above);
    put_word(w, number_word(CODE_EVENT_WIDTH, (int32_t)width));
    put_word(w, low_bits((uint64_t)first, width));
}

int64_t compact_read_first_event(bit_reader *r, int64_t count) {
    uint32_t width = (uint32_t)get_number(r, CODE_EVENT_WIDTH);
    if (width > WIDEST_NUMBER_BITS) {
        bit_reader_fail(r);
        return 0;
    }
    int64_t least = count - (INT64_C(1) << width) / 2;
    return least + (int64_t)low_bits(get_bits(r, width) - (uint64_t)least, width).value;
}

bit_word compact_event_head(event_cursor *cursor, uint32_t form, uint32_t age) {
    bool other_age = age != cursor->age;
    bit_word head = symbol_word(CODE_EVENT + cursor->context, 1 + 2 * form + other_age);
    if (other_age)
        head = words_joined(head, number_word(CODE_EVENT_AGE, (int32_t)(age - cursor->age)));
    *cursor = (event_cursor){1 + form, age};
    return head;
}

bit_word compact_events_end(const event_cursor *cursor) {
    return symbol_word(CODE_EVENT + cursor->context, 0);
}

// These are rare, and the snapshot's own unpacker is in use.
static bool unpack_event(const uint8_t *bytes, size_t size, lockon_tick tick, lockon_event *event) {
    unpacker *u = unpacker_create();
    if (!u) return false;
    pack_reader body = unpack(u, bytes, size);
    bool known = event_read_body(&body, tick, event);
    unpacker_destroy(u);
    return known;
}

// With no event, it only steps over the bytes.
static bool read_plain_event(bit_reader *r, lockon_tick tick, lockon_event *event) {
    uint8_t bytes[MAX_COMPACT_BYTES];
    uint32_t size = (uint32_t)get_number(r, CODE_EVENT_BYTES);
    if (size > sizeof bytes) bit_reader_fail(r);
    for (uint32_t i = 0; i < size && bit_reader_ok(r); i++) bytes[i] = (uint8_t)get_bits(r, 8);
    return event && size && bit_reader_ok(r) && unpack_event(bytes, size, tick, event);
}

static void skip_words(bit_reader *r, uint32_t form) {
    uint32_t code = CODE_PART + modelled[form].first_code, index = 0;
    get_field(r, code + ACTOR_WORD, 0);
    for (size_t i = 0; i < modelled[form].parts; i++) {
        const schema_member *m = schema_member_at(&event_schemas[form], i);
        for (uint32_t axis = 0; axis < word_count(m); axis++, index++) {
            uint32_t word, last = 0;
            if (index != ACTOR_WORD) code_word(NULL, r, code + index, is_real(m), &word, &last);
        }
    }
}

event_outcome compact_read_event(bit_reader *r, event_cursor *cursor, event_memory *memory,
                                 lockon_tick snapshot_tick, lockon_event *event) {
    uint32_t head = get_symbol(r, CODE_EVENT + cursor->context);
    if (head == 0) return EVENTS_ENDED;
    flat_event flat = {.form = (uint8_t)((head - 1) / 2)};
    if (head % 2 == 0) cursor->age += (uint32_t)get_number(r, CODE_EVENT_AGE);
    cursor->context = 1 + (uint32_t)flat.form;
    lockon_tick tick = snapshot_tick - cursor->age;
    bool known = false;
    if (!modelled[flat.form].parts) {
        known = read_plain_event(r, tick, memory ? event : NULL);
    } else if (memory) {
        code_event(NULL, r, memory, &flat);
        known = event_unflatten(&flat, tick, event);
    } else {
        skip_words(r, flat.form);
    }
    if (!bit_reader_ok(r)) return EVENTS_ENDED;
    return known && tick >= 0 ? EVENT_TAKEN : EVENT_PASSED_OVER;
}
