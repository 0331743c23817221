// MessagePack within bounds, on msgpack-c.
//
// Writers and readers both fail stickily: make all the calls, then test once.
#ifndef PROTO_PACK_H
#define PROTO_PACK_H

#include "lockon/types.h"

// The largest integer that a double holds exactly, and so the largest on the wire.
#define PACK_MAX_INTEGER ((INT64_C(1) << 53) - 1)

enum { PACK_MAX_DEPTH = 16 };

typedef struct byte_span {
    const uint8_t *bytes;
    size_t size;
} byte_span;

// Writes into the caller's buffer. What does not fit sets `overflowed`, and nothing more is
// written.
typedef struct pack_writer {
    uint8_t *bytes;
    size_t size, capacity;
    bool overflowed;
} pack_writer;

static inline pack_writer pack_into(void *buffer, size_t capacity) {
    return (pack_writer){.bytes = buffer, .capacity = capacity};
}

void pack_array(pack_writer *w, size_t count); // followed by `count` values
void pack_map(pack_writer *w, size_t count);   // followed by `count` keys and values
void pack_nil(pack_writer *w);
void pack_bool(pack_writer *w, bool value);
void pack_int(pack_writer *w, int64_t value);
void pack_ints(pack_writer *w, const int64_t *values, size_t count); // with no array around them
void pack_float(pack_writer *w, float value); // bit for bit; a small whole number as an integer
void pack_vec3(pack_writer *w, lockon_vec3 value); // an array of three
void pack_text(pack_writer *w, const char *text);
void pack_value(pack_writer *w, const lockon_value *value); // nil, a number, text or a boolean
void pack_bytes(pack_writer *w, const void *bytes, size_t size);
void pack_raw(pack_writer *w, const void *packed, size_t size); // values that are already packed

// Room for the caller to fill with packed values. NULL if it does not fit.
uint8_t *pack_reserve(pack_writer *w, size_t size);

// For an array whose length, at most 65,535, is known only at its end. Pass the one the other's
// result. The header takes PACK_OPEN_ARRAY_BYTES until it is closed.
enum { PACK_OPEN_ARRAY_BYTES = 3 };
size_t pack_array_open(pack_writer *w);
void pack_array_close(pack_writer *w, size_t opened_at, size_t count);

// Holds the message that is being read. Serves one thread, and one message at a time.
typedef struct unpacker unpacker;

unpacker *unpacker_create(void); // NULL without memory
void unpacker_destroy(unpacker *u);

// A cursor over the values of an array, or the keys and values of a map in turn.
//
// A nil, and anything past the end, reads as zero or empty, and values that are never read are
// ignored: that is how messages grow. A value of the wrong type or out of range reads as zero and
// fails the whole message.
typedef struct pack_reader {
    const struct msgpack_object *next, *end;
    bool *failed;
} pack_reader;

// Opens bytes that hold exactly one array. Declared lengths are checked against the bytes present
// before anything is allocated. Readers last until the next call, and point into `bytes`.
pack_reader unpack(unpacker *u, const void *bytes, size_t size);

// The size of the first value in `bytes`, or 0 if it is cut short, malformed or nested too deep.
size_t pack_measure(const void *bytes, size_t size);

static inline bool read_ok(const pack_reader *r) {
    return !*r->failed;
}

static inline void read_fail(const pack_reader *r) {
    *r->failed = true;
}

size_t read_left(const pack_reader *r);  // values not yet read
bool read_is_text(const pack_reader *r); // whether the next value is
void read_skip(pack_reader *r);
pack_reader read_array(pack_reader *r);
pack_reader read_map(pack_reader *r); // takes an empty array too, which is all that Lua can tell
bool read_bool(pack_reader *r);       // takes 0 and 1 too
int64_t read_int(pack_reader *r, int64_t min, int64_t max); // takes a whole float too
uint32_t read_u32(pack_reader *r);
lockon_tick read_tick(pack_reader *r); // 0 to PACK_MAX_INTEGER
float read_float(pack_reader *r);      // takes an integer too; always finite
lockon_vec3 read_vec3(pack_reader *r);
byte_span read_bytes(pack_reader *r, size_t max_size);      // takes a string too
void read_text(pack_reader *r, char *out, size_t capacity); // UTF-8 that fits, with its NUL
lockon_value read_scalar(pack_reader *r);                   // what pack_value writes

#endif
