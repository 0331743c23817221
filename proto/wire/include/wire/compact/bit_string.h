// Strings of bits, the highest of each byte first.
//
// Both ends move eight bytes at a time and test no bounds as they go, so every buffer must have
// BIT_PADDING_BYTES to spare after its last bit.
#ifndef PROTO_COMPACT_BIT_STRING_H
#define PROTO_COMPACT_BIT_STRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { BIT_PADDING_BYTES = 8, MOST_BITS_AT_ONCE = 56 };

static inline uint64_t big_endian(uint64_t word) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

static inline uint64_t load_big_endian(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return big_endian(word);
}

// How many bits a number needs; 0 for 0.
static inline uint32_t bit_length(uint32_t number) {
    return 63 - (uint32_t)__builtin_clzll((uint64_t)number << 1 | 1);
}

static inline size_t bytes_for(size_t bits) {
    return (bits + 7) / 8;
}

static inline uint64_t high_bits(uint64_t window, uint32_t count) {
    return window >> (63 - count) >> 1;
}

// Up to MOST_BITS_AT_ONCE bits, in the low end of `value`.
typedef struct bit_word {
    uint64_t value;
    uint32_t count;
} bit_word;

static inline bit_word low_bits(uint64_t value, uint32_t count) {
    return (bit_word){value & ((UINT64_C(1) << count) - 1), count};
}

static inline bit_word words_joined(bit_word first, bit_word second) {
    return (bit_word){first.value << second.count | second.value, first.count + second.count};
}

// Its caller knows that there is room. The rest of the last byte is always zero.
typedef struct bit_writer {
    uint8_t *start, *at;
    uint64_t recent;
    uint32_t used; // of the byte at `at`
} bit_writer;

static inline bit_writer bit_writer_at(uint8_t *bytes) {
    return (bit_writer){.start = bytes, .at = bytes};
}

static inline size_t bits_written(const bit_writer *w) {
    return (size_t)(w->at - w->start) * 8 + w->used;
}

static inline void put_word(bit_writer *w, bit_word word) {
    uint64_t recent = w->recent << word.count | word.value;
    uint32_t used = w->used + word.count;
    uint64_t bytes = big_endian(recent << (63 - used) << 1);
    uint8_t *at = w->at;
    w->recent = recent;
    w->at = at + used / 8;
    w->used = used % 8;
    memcpy(at, &bytes, sizeof bytes);
}

// Appends the first `count` bits of another string.
static inline void put_string(bit_writer *w, const uint8_t *bytes, uint32_t count) {
    for (; count > MOST_BITS_AT_ONCE; count -= MOST_BITS_AT_ONCE, bytes += MOST_BITS_AT_ONCE / 8)
        put_word(w, (bit_word){load_big_endian(bytes) >> 8, MOST_BITS_AT_ONCE});
    put_word(w, (bit_word){high_bits(load_big_endian(bytes), count), count});
}

// Reading past the end is safe and fails stickily, so test it once in each turn of a loop.
typedef struct bit_reader {
    const uint8_t *bytes;
    size_t at, end; // in bits
} bit_reader;

static inline bool bit_reader_ok(const bit_reader *r) {
    return r->at <= r->end;
}

static inline void bit_reader_fail(bit_reader *r) {
    r->at = r->end + 1;
}

// The next MOST_BITS_AT_ONCE bits, in the high end.
static inline uint64_t peek_bits(const bit_reader *r) {
    size_t at = r->at < r->end ? r->at : r->end;
    return load_big_endian(r->bytes + at / 8) << at % 8;
}

#endif
