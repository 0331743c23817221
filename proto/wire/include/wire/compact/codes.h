// The compact coding's prefix codes, and the numbers that are written with them.
//
// The model gives the length of each symbol in each code. It is wire format, and never changes:
// docs/compact.md specifies it, and tests/bench/coding is what made it.
#ifndef PROTO_COMPACT_CODES_H
#define PROTO_COMPACT_CODES_H

#include "wire/compact/bit_string.h"

enum { MOST_SYMBOLS = 64, LONGEST_CODE_BITS = 12, QUICK_BITS = 6 };
enum { MAX_COMPACT_BYTES = 4096 }; // of a snapshot: ENet's largest MTU

// The symbols of a number. Below NUMBER_WIDE each stands for a sign and a range of sizes.
enum {
    NUMBER_WIDE = 35, // 32 bits follow
    NUMBER_SPARE,     // it is the one other value that was likely
    NUMBER_HUNDREDS,  // it is a hundred times the number that follows
    NUMBER_MOST_BITS = LONGEST_CODE_BITS + 32,
    // The sizes of the alphabets that end with each of those three.
    PLAIN_NUMBER = NUMBER_WIDE + 1,
    MOTION_NUMBER = NUMBER_SPARE + 1,
    FIELD_NUMBER = NUMBER_HUNDREDS + 1,
};

// What picks among the codes of a family, and how many values each has.
enum {
    SPANS = 4,  // the time since a record's baseline
    TRENDS = 7, // how much a field would change in that time, if it went on as before
    MISSES = 4, // the size of a number, coarsely
    // Rows and events as they were when the model was made. Later fields share one code a table.
    MODEL_FIELDS = 38 + 5 + 36 + 13 + 19,
    MODEL_TABLES = 5,
    MODEL_EVENT_TYPES = 18,
    MODEL_EVENT_WORDS = 90,
};

// X(name, its name in the model, how many codes, how many symbols in each)
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MOTION_FAMILIES(X, NAME, name, states) \
    X(NAME##_GROUPS, name "Groups", SPANS * (states), 64) \
    X(NAME##_SIDE, name "Side", SPANS * TRENDS, MOTION_NUMBER) \
    X(NAME##_SPEED, name "Speed", SPANS * MISSES * MISSES, MOTION_NUMBER) \
    X(NAME##_CLIMB, name "Climb", SPANS * MISSES, MOTION_NUMBER) \
    X(NAME##_POSITION, name "Position", SPANS * 2 * TRENDS, MOTION_NUMBER) \
    X(NAME##_HEIGHT, name "Height", SPANS * MISSES, MOTION_NUMBER)
#define CODE_FAMILIES(X) \
    X(REFERENCE, "reference", 1, 32) \
    X(GAP, "gap", 2, 32) \
    X(APPLIED, "applied", 1, PLAIN_NUMBER) \
    X(WAITING, "waiting", 1, PLAIN_NUMBER) \
    X(SLACK, "slack", 1, PLAIN_NUMBER) \
    X(CONTENTS, "contents", 1, 64) \
    X(HEAD, "head", (MODEL_TABLES - 1) * 3, 56) \
    X(AGE, "age", 1, PLAIN_NUMBER) \
    X(WHOLE, "whole", MODEL_FIELDS, FIELD_NUMBER) \
    X(NEXT, "next", MODEL_FIELDS + 2 * MODEL_TABLES, 54) \
    X(CHANGE, "change", MODEL_FIELDS + MODEL_TABLES, FIELD_NUMBER) \
    X(HUNDREDS, "hundreds", 1, PLAIN_NUMBER) \
    MOTION_FAMILIES(X, ACTOR, "actor", 16) \
    X(YAW, "yaw", SPANS * TRENDS, MOTION_NUMBER) \
    X(PITCH, "pitch", SPANS * MISSES * MISSES, MOTION_NUMBER) \
    X(FACING, "facing", SPANS * MISSES, MOTION_NUMBER) \
    MOTION_FAMILIES(X, SHOT, "shot", 8) \
    MOTION_FAMILIES(X, OWN, "own", 8) \
    X(GUIDED, "guided", 2, MOTION_NUMBER) \
    X(LIST, "list", 4, PLAIN_NUMBER) \
    X(MARK, "mark", 5, FIELD_NUMBER) \
    X(EFFECT, "effect", 4, FIELD_NUMBER) \
    X(EVENT_WIDTH, "eventWidth", 1, PLAIN_NUMBER) \
    X(EVENT, "event", MODEL_EVENT_TYPES + 1, 2 * MODEL_EVENT_TYPES + 1) \
    X(EVENT_AGE, "eventAge", 1, PLAIN_NUMBER) \
    X(EVENT_BYTES, "eventBytes", 1, PLAIN_NUMBER) \
    X(PART, "part", MODEL_EVENT_WORDS, FIELD_NUMBER) \
    X(INTEGRAL, "integral", 1, PLAIN_NUMBER)

// A code is its family's first, such as CODE_YAW, plus its context.
#define FAMILY_CODES(NAME, name, codes, symbols) \
    CODE_##NAME, CODE_##NAME##_LAST = CODE_##NAME + (codes) - 1,
enum { CODE_FAMILIES(FAMILY_CODES) CODE_COUNT };
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// For each code, a hexadecimal digit for each symbol: its length in bits.
extern const char *const compact_model[CODE_COUNT];

// Call one of these before the first symbol is written or read. Any thread may, at any time.
void compact_prepare_writing(void);
void compact_prepare_reading(void);

// For training: both ends take these lengths in place of the model's.
void compact_use_model(const char *const lengths[CODE_COUNT]);

// Words and symbols are kept with their length in the low four bits.
extern uint16_t code_words[CODE_COUNT][MOST_SYMBOLS];
extern uint16_t quick_symbols[CODE_COUNT][1 << QUICK_BITS]; // by the next bits; 0 for a longer word

// The trainer builds the decoder again with these, to count what it reads.
#ifdef COMPACT_TALLY
void tally_symbol(uint32_t code, uint32_t symbol);
void tally_bits(uint32_t count);
#else
#define tally_symbol(code, symbol) ((void)0)
#define tally_bits(count) ((void)0)
#endif

// All arithmetic on fields wraps at 32 bits.
static inline int32_t plus(int32_t a, int64_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static inline int32_t minus(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a - (uint32_t)b);
}

static inline uint32_t magnitude(int32_t number) {
    return number < 0 ? -(uint32_t)number : (uint32_t)number;
}

static inline bool float_bits_are_finite(uint32_t bits) {
    return (bits >> 23 & 255) != 255;
}

// As the plain form has it: what is not finite becomes the largest float.
static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return float_bits_are_finite(bits) ? bits : (bits & 0x80000000) | 0x7f7fffff;
}

static inline float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// ---- Writing

static inline bit_word symbol_word(uint32_t code, uint32_t symbol) {
    uint32_t entry = code_words[code][symbol];
    return (bit_word){entry >> 4, entry & 15};
}

static inline bit_word number_word(uint32_t code, int32_t number) {
    uint32_t size = magnitude(number), length = bit_length(size);
    if (length > 16)
        return words_joined(symbol_word(code, NUMBER_WIDE), (bit_word){(uint32_t)number, 32});
    uint32_t range = length + (size > 2), extra_bits = (length - 1) & -(uint32_t)(size > 3);
    return words_joined(symbol_word(code, 2 * range - (number > 0)), low_bits(size, extra_bits));
}

// For a code of FIELD_NUMBER: `value` as its difference from `basis`. Its spare value is 0.
bit_word field_word(uint32_t code, int32_t value, int32_t basis);

// A float's bits, which must be finite, where those of `last` are likely.
bit_word float_word(uint32_t code, uint32_t bits, uint32_t last);

// A count of up to 53 bits, after its length.
void put_count(bit_writer *w, int64_t count);

// ---- Reading

// Up to MOST_BITS_AT_ONCE of them.
static inline uint64_t get_bits(bit_reader *r, uint32_t count) {
    uint64_t value = high_bits(peek_bits(r), count);
    r->at += count;
    tally_bits(count);
    return value;
}

uint32_t look_up_slowly(uint32_t code, uint64_t window);

static inline uint32_t look_up(uint32_t code, uint64_t window) {
    uint32_t entry = quick_symbols[code][high_bits(window, QUICK_BITS)];
    if (!entry) entry = look_up_slowly(code, window);
    tally_symbol(code, entry >> 4);
    return entry;
}

static inline uint32_t get_symbol(bit_reader *r, uint32_t code) {
    uint32_t entry = look_up(code, peek_bits(r));
    r->at += entry & 15;
    return entry >> 4;
}

// A symbol's number is `least` plus its extra bits times `sign`.
typedef struct number_range {
    int32_t least;
    int16_t sign;
    uint16_t extra_bits;
} number_range;

extern const number_range number_ranges[FIELD_NUMBER];

// Gives 0 for the symbols past NUMBER_WIDE.
static inline int32_t get_number_and_symbol(bit_reader *r, uint32_t code, uint32_t *symbol) {
    uint64_t window = peek_bits(r);
    uint32_t entry = look_up(code, window), length = entry & 15;
    *symbol = entry >> 4;
    number_range range = number_ranges[*symbol];
    int64_t extra = (int64_t)high_bits(window << length, range.extra_bits);
    r->at += length + range.extra_bits;
    tally_bits(range.extra_bits);
    return plus(range.least, extra * range.sign);
}

static inline int32_t get_number(bit_reader *r, uint32_t code) {
    uint32_t symbol;
    return get_number_and_symbol(r, code, &symbol);
}

static inline int32_t get_field(bit_reader *r, uint32_t code, int32_t basis) {
    uint32_t symbol;
    int64_t difference = get_number_and_symbol(r, code, &symbol);
    if (symbol == NUMBER_HUNDREDS) difference = INT64_C(100) * get_number(r, CODE_HUNDREDS);
    return symbol == NUMBER_SPARE ? 0 : plus(basis, difference);
}

// The bits may be those of no finite number.
uint32_t get_float(bit_reader *r, uint32_t code, uint32_t last);

int64_t get_count(bit_reader *r);

#endif
