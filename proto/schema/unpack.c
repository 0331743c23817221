#include <float.h>
#include <math.h>
#include <msgpack.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "schema/pack.h"

// Holds the values of a typical input or snapshot without a further allocation.
enum { ZONE_BYTES = 8192 };

struct unpacker {
    msgpack_zone zone;
    bool failed;
};

_Static_assert(sizeof(msgpack_object_kv) == 2 * sizeof(msgpack_object),
               "a map is read as an array of keys and values");

unpacker *unpacker_create(void) {
    unpacker *u = calloc(1, sizeof *u);
    if (u && msgpack_zone_init(&u->zone, ZONE_BYTES)) return u;
    free(u);
    return NULL;
}

void unpacker_destroy(unpacker *u) {
    if (!u) return;
    msgpack_zone_destroy(&u->zone);
    free(u);
}

// What follows each of the type bytes 0xc0 to 0xdf.
typedef struct layout {
    uint8_t length_bytes; // a big-endian length
    uint8_t fixed_bytes;
    uint8_t values_per_length; // 0 if the length counts bytes
} layout;

enum { FIRST_TYPE_BYTE = 0xc0, NEVER_USED = 0xc1, FIRST_NEGATIVE = 0xe0 };

// clang-format off
static const layout layouts[FIRST_NEGATIVE - FIRST_TYPE_BYTE] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             // nil, never used, false, true
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        // bin
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        // ext
    {0, 4, 0}, {0, 8, 0},                                   // float
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             // uint
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             // int
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, // fixext
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        // str
    {2, 0, 1}, {4, 0, 1}, {2, 0, 2}, {4, 0, 2},             // array, map
};
// clang-format on

// Steps over one value, but not over the values inside it, which it counts. NULL if it is cut.
static inline const uint8_t *step(const uint8_t *at, const uint8_t *end, uint64_t *children) {
    uint8_t type = *at++;
    uint64_t payload = 0;
    if (type < 0x80 || type >= FIRST_NEGATIVE) return at;
    if (type < 0xa0) {
        *children = (uint64_t)(type & 0x0f) * (type < 0x90 ? 2 : 1);
    } else if (type < FIRST_TYPE_BYTE) {
        payload = type & 0x1f;
    } else {
        layout form = layouts[type - FIRST_TYPE_BYTE];
        if (type == NEVER_USED || end - at < form.length_bytes) return NULL;
        uint64_t length = 0;
        for (int i = 0; i < form.length_bytes; i++) length = length << 8 | *at++;
        *children = length * form.values_per_length;
        payload = form.fixed_bytes + (form.values_per_length ? 0 : length);
    }
    return payload <= (uint64_t)(end - at) ? at + payload : NULL;
}

size_t pack_measure(const void *bytes, size_t size) {
    if (size == 0) return 0;
    const uint8_t *at = bytes, *end = at + size;
    uint64_t outer[PACK_MAX_DEPTH], left = 1;
    size_t depth = 0;
    while (at < end) {
        uint64_t children = 0;
        at = step(at, end, &children);
        if (!at) return 0;
        left--;
        if (children) {
            if (depth == PACK_MAX_DEPTH) return 0;
            outer[depth++] = left;
            left = children;
        }
        while (left == 0) {
            if (depth == 0) return (size_t)(at - (const uint8_t *)bytes);
            left = outer[--depth];
        }
    }
    return 0;
}

static pack_reader reader_over(const msgpack_object *values, size_t count, bool *failed) {
    return (pack_reader){values, count ? values + count : values, failed};
}

pack_reader unpack(unpacker *u, const void *bytes, size_t size) {
    msgpack_object root;
    msgpack_zone_clear(&u->zone);
    u->failed = size == 0 || pack_measure(bytes, size) != size ||
                msgpack_unpack(bytes, size, NULL, &u->zone, &root) != MSGPACK_UNPACK_SUCCESS ||
                root.type != MSGPACK_OBJECT_ARRAY;
    if (u->failed) return reader_over(NULL, 0, &u->failed);
    return reader_over(root.via.array.ptr, root.via.array.size, &u->failed);
}

static inline const msgpack_object *take(pack_reader *r) {
    static const msgpack_object nil = {.type = MSGPACK_OBJECT_NIL};
    return r->next == r->end ? &nil : r->next++;
}

static void expect_nil(const pack_reader *r, const msgpack_object *value) {
    if (value->type != MSGPACK_OBJECT_NIL) read_fail(r);
}

size_t read_left(const pack_reader *r) {
    return r->next == r->end ? 0 : (size_t)(r->end - r->next);
}

bool read_is_text(const pack_reader *r) {
    return r->next != r->end &&
           (r->next->type == MSGPACK_OBJECT_STR || r->next->type == MSGPACK_OBJECT_BIN);
}

void read_skip(pack_reader *r) {
    take(r);
}

pack_reader read_array(pack_reader *r) {
    const msgpack_object *value = take(r);
    if (value->type == MSGPACK_OBJECT_ARRAY)
        return reader_over(value->via.array.ptr, value->via.array.size, r->failed);
    if (value->type != MSGPACK_OBJECT_MAP || value->via.map.size) expect_nil(r, value);
    return reader_over(NULL, 0, r->failed);
}

pack_reader read_map(pack_reader *r) {
    const msgpack_object *value = take(r);
    if (value->type == MSGPACK_OBJECT_MAP)
        return reader_over((const msgpack_object *)value->via.map.ptr,
                           2 * (size_t)value->via.map.size, r->failed);
    if (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size) expect_nil(r, value);
    return reader_over(NULL, 0, r->failed);
}

bool read_bool(pack_reader *r) {
    if (r->next != r->end && r->next->type == MSGPACK_OBJECT_BOOLEAN) return take(r)->via.boolean;
    return read_int(r, 0, 1) != 0;
}

// NaN for what is no number.
static double number_of(const msgpack_object *value) {
    switch (value->type) {
    case MSGPACK_OBJECT_NIL: return 0;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: return (double)value->via.u64;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return (double)value->via.i64;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return value->via.f64;
    default: return NAN;
    }
}

int64_t read_int(pack_reader *r, int64_t min, int64_t max) {
    const msgpack_object *value = take(r);
    int64_t integer = 0;
    bool whole;
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER ||
        value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        integer = value->via.i64;
        whole = integer >= 0 || value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
    } else {
        double number = number_of(value);
        if (fabs(number) <= (double)PACK_MAX_INTEGER) integer = (int64_t)number;
        whole = (double)integer == number;
    }
    if (whole && integer >= min && integer <= max) return integer;
    read_fail(r);
    return 0;
}

uint32_t read_u32(pack_reader *r) {
    return (uint32_t)read_int(r, 0, UINT32_MAX);
}

lockon_tick read_tick(pack_reader *r) {
    return read_int(r, 0, PACK_MAX_INTEGER);
}

float read_float(pack_reader *r) {
    double number = number_of(take(r));
    if (fabs(number) <= FLT_MAX) return (float)number;
    read_fail(r);
    return 0;
}

lockon_vec3 read_vec3(pack_reader *r) {
    pack_reader parts = read_array(r);
    lockon_vec3 v;
    v.x = read_float(&parts);
    v.y = read_float(&parts);
    v.z = read_float(&parts);
    return v;
}

byte_span read_bytes(pack_reader *r, size_t max_size) {
    const msgpack_object *value = take(r);
    byte_span span = {0};
    if (value->type == MSGPACK_OBJECT_BIN && value->via.bin.size <= max_size)
        span = (byte_span){(const uint8_t *)value->via.bin.ptr, value->via.bin.size};
    else if (value->type == MSGPACK_OBJECT_STR && value->via.str.size <= max_size)
        span = (byte_span){(const uint8_t *)value->via.str.ptr, value->via.str.size};
    else
        expect_nil(r, value);
    // msgpack-c can give an empty string a NULL pointer, which memcpy may not take.
    return span.size ? span : (byte_span){(const uint8_t *)"", 0};
}

void read_text(pack_reader *r, char *out, size_t capacity) {
    byte_span text = read_bytes(r, capacity - 1);
    if (!text_is_utf8((const char *)text.bytes, text.size)) {
        read_fail(r);
        text.size = 0;
    }
    memcpy(out, text.bytes, text.size);
    out[text.size] = '\0';
}

lockon_value read_scalar(pack_reader *r) {
    lockon_value read = {0};
    if (read_is_text(r)) {
        read.kind = LOCKON_VALUE_TEXT;
        read_text(r, read.text, sizeof read.text);
        return read;
    }
    const msgpack_object *value = take(r);
    if (value->type == MSGPACK_OBJECT_NIL) return read;
    if (value->type == MSGPACK_OBJECT_BOOLEAN)
        return (lockon_value){.kind = LOCKON_VALUE_BOOLEAN, .number = value->via.boolean};
    double number = number_of(value);
    if (isfinite(number)) return (lockon_value){.kind = LOCKON_VALUE_NUMBER, .number = number};
    read_fail(r);
    return read;
}
