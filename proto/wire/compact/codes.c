#include "wire/compact/codes.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>

// The symbols of a float. Each of the rest is an exponent, and a sign and a mantissa follow it.
enum { FLOAT_SAME, FLOAT_ZERO, FLOAT_INTEGRAL, FLOAT_WIDE, FLOAT_FIRST_EXPONENT };
enum { LEAST_EXPONENT = 127 - 18, MANTISSA_BITS = 23, MOST_INTEGRAL = 1 << 16 };
enum { COUNT_LENGTH_BITS = 6, MOST_COUNT_BITS = 53 };

// What finds the words that are longer than QUICK_BITS.
typedef struct code_lookup {
    // By length: the first word beyond it, filled up to the longest, and what makes its words
    // indices into `in_order`.
    uint16_t limit[LONGEST_CODE_BITS + 1], offset[LONGEST_CODE_BITS + 1];
    uint8_t in_order[MOST_SYMBOLS];
} code_lookup;

// Aligned, so that a code takes as few lines of the cache as it can.
_Alignas(64) uint16_t code_words[CODE_COUNT][MOST_SYMBOLS];
_Alignas(64) uint16_t quick_symbols[CODE_COUNT][1 << QUICK_BITS];
static code_lookup code_lookups[CODE_COUNT];

// clang-format off
#define EXACTLY(size) {size, 0, 0}, {-(size), 0, 0}
#define FROM(bits) {1 << (bits), 1, bits}, {-(1 << (bits)), -1, bits}
const number_range number_ranges[FIELD_NUMBER] = {
    {0, 0, 0}, EXACTLY(1), EXACTLY(2), EXACTLY(3), FROM(2), FROM(3), FROM(4), FROM(5), FROM(6),
    FROM(7), FROM(8), FROM(9), FROM(10), FROM(11), FROM(12), FROM(13), FROM(14), FROM(15),
    {0, 1, 32},
};
// clang-format on

static uint32_t digit_value(char digit) {
    return (uint32_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

// The canonical code: words count up through the symbols, the shortest first. Leaves in `beyond`
// the word after the last of each length.
static void assign_words(const char *lengths, uint16_t words[MOST_SYMBOLS],
                         uint32_t beyond[LONGEST_CODE_BITS + 1]) {
    assert(strlen(lengths) <= MOST_SYMBOLS);
    uint32_t counts[LONGEST_CODE_BITS + 1] = {0};
    for (const char *digit = lengths; *digit; digit++) counts[digit_value(*digit)]++;
    beyond[0] = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE_BITS; length++)
        beyond[length] = 2 * (beyond[length - 1] + counts[length - 1]);
    for (size_t symbol = 0; lengths[symbol]; symbol++) {
        uint32_t length = digit_value(lengths[symbol]);
        words[symbol] = (uint16_t)(beyond[length]++ << 4 | length);
    }
    assert(beyond[LONGEST_CODE_BITS] == 1 << LONGEST_CODE_BITS); // so any bits are some symbol's
}

static void fill_lookup(const char *lengths, size_t code) {
    code_lookup *lookup = &code_lookups[code];
    uint16_t words[MOST_SYMBOLS];
    uint32_t beyond[LONGEST_CODE_BITS + 1], shorter = 0;
    assign_words(lengths, words, beyond);
    memset(quick_symbols[code], 0, sizeof *quick_symbols);
    for (uint32_t length = 1; length <= LONGEST_CODE_BITS; length++) {
        uint32_t first = 2 * beyond[length - 1];
        lookup->limit[length] = (uint16_t)(beyond[length] << (LONGEST_CODE_BITS - length));
        lookup->offset[length] = (uint16_t)(first - shorter);
        shorter += beyond[length] - first;
    }
    for (uint32_t symbol = 0; lengths[symbol]; symbol++) {
        uint32_t word = words[symbol] >> 4, length = words[symbol] & 15;
        uint32_t copies = (1u << QUICK_BITS) >> length;
        for (uint32_t i = 0; i < copies; i++)
            quick_symbols[code][word * copies + i] = (uint16_t)(symbol << 4 | length);
        lookup->in_order[word - lookup->offset[length]] = (uint8_t)symbol;
    }
}

uint32_t look_up_slowly(uint32_t code, uint64_t window) {
    const code_lookup *lookup = &code_lookups[code];
    uint32_t length = QUICK_BITS + 1;
    while (high_bits(window, LONGEST_CODE_BITS) >= lookup->limit[length]) length++;
    uint32_t symbol = lookup->in_order[high_bits(window, length) - lookup->offset[length]];
    return symbol << 4 | length;
}

// A server only writes and a client only reads, so each makes just its own tables. C's call_once is
// missing on Windows and macOS.
enum { UNMADE, BEING_MADE, MADE };
static atomic_int words_state, lookups_state;

static bool is_ours_to_make(atomic_int *state) {
    int found = UNMADE;
    if (atomic_compare_exchange_strong(state, &found, BEING_MADE)) return true;
    while (found != MADE) found = atomic_load(state); // for less than a millisecond, once
    return false;
}

static void make_words(const char *const lengths[CODE_COUNT]) {
    uint32_t beyond[LONGEST_CODE_BITS + 1];
    for (size_t code = 0; code < CODE_COUNT; code++)
        assign_words(lengths[code], code_words[code], beyond);
    atomic_store(&words_state, MADE);
}

static void make_lookups(const char *const lengths[CODE_COUNT]) {
    for (size_t code = 0; code < CODE_COUNT; code++) fill_lookup(lengths[code], code);
    atomic_store(&lookups_state, MADE);
}

void compact_prepare_writing(void) {
    if (is_ours_to_make(&words_state)) make_words(compact_model);
}

void compact_prepare_reading(void) {
    if (is_ours_to_make(&lookups_state)) make_lookups(compact_model);
}

void compact_use_model(const char *const lengths[CODE_COUNT]) {
    make_words(lengths);
    make_lookups(lengths);
}

bit_word field_word(uint32_t code, int32_t value, int32_t basis) {
    int32_t difference = minus(value, basis);
    if (difference == 0) return symbol_word(code, 0);
    if (value == 0) return symbol_word(code, NUMBER_SPARE);
    if (difference % 100) return number_word(code, difference);
    return words_joined(symbol_word(code, NUMBER_HUNDREDS),
                        number_word(CODE_HUNDREDS, difference / 100));
}

bit_word float_word(uint32_t code, uint32_t bits, uint32_t last) {
    if (bits == 0) return symbol_word(code, FLOAT_ZERO);
    if (bits == last) return symbol_word(code, FLOAT_SAME);
    float value = float_of_bits(bits);
    if (value != 0 && fabsf(value) < MOST_INTEGRAL && value == (float)(int32_t)value)
        return words_joined(symbol_word(code, FLOAT_INTEGRAL),
                            number_word(CODE_INTEGRAL, (int32_t)value));
    uint32_t above_least = (bits >> MANTISSA_BITS & 255) - LEAST_EXPONENT;
    if (above_least >= FIELD_NUMBER - FLOAT_FIRST_EXPONENT)
        return words_joined(symbol_word(code, FLOAT_WIDE), (bit_word){bits, 32});
    return words_joined(symbol_word(code, FLOAT_FIRST_EXPONENT + above_least),
                        words_joined((bit_word){bits >> 31, 1}, low_bits(bits, MANTISSA_BITS)));
}

uint32_t get_float(bit_reader *r, uint32_t code, uint32_t last) {
    uint32_t symbol = get_symbol(r, code);
    if (symbol == FLOAT_SAME) return last;
    if (symbol == FLOAT_ZERO) return 0;
    if (symbol == FLOAT_WIDE) return (uint32_t)get_bits(r, 32);
    if (symbol == FLOAT_INTEGRAL) return bits_of_float((float)get_number(r, CODE_INTEGRAL));
    uint32_t rest = (uint32_t)get_bits(r, 1 + MANTISSA_BITS);
    uint32_t exponent = symbol - FLOAT_FIRST_EXPONENT + LEAST_EXPONENT;
    return rest >> MANTISSA_BITS << 31 | exponent << MANTISSA_BITS |
           (uint32_t)low_bits(rest, MANTISSA_BITS).value;
}

void put_count(bit_writer *w, int64_t count) {
    assert(count >= 0 && count >> MOST_COUNT_BITS == 0);
    uint32_t length = 0;
    while (count >> length) length++;
    put_word(w, (bit_word){length, COUNT_LENGTH_BITS});
    put_word(w, (bit_word){(uint64_t)count, length});
}

int64_t get_count(bit_reader *r) {
    uint32_t length = (uint32_t)get_bits(r, COUNT_LENGTH_BITS);
    if (length <= MOST_COUNT_BITS) return (int64_t)get_bits(r, length);
    bit_reader_fail(r);
    return 0;
}
