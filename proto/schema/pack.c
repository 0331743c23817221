#include "schema/pack.h"

#include <float.h>
#include <math.h>
#include <msgpack.h>
#include <string.h>

enum { MAX_INTEGER_BYTES = 9, MAX_FIXARRAY = 15, FIXARRAY = 0x90, ARRAY_16 = 0xdc };

uint8_t *pack_reserve(pack_writer *w, size_t size) {
    w->overflowed |= size > w->capacity - w->size;
    if (w->overflowed) return NULL;
    w->size += size;
    return w->bytes + w->size - size;
}

static inline int append(void *writer, const char *bytes, size_t size) {
    uint8_t *to = size ? pack_reserve(writer, size) : NULL;
    if (to) memcpy(to, bytes, size);
    return 0;
}

static inline int append_unchecked(void *cursor, const char *bytes, size_t size) {
    uint8_t **at = cursor;
    memcpy(*at, bytes, size);
    *at += size;
    return 0;
}

// A packer made on the spot lets the compiler see through its callback.
#define PACKER(w) (&(msgpack_packer){(w), append})

void pack_array(pack_writer *w, size_t count) {
    msgpack_pack_array(PACKER(w), count);
}

void pack_map(pack_writer *w, size_t count) {
    msgpack_pack_map(PACKER(w), count);
}

void pack_nil(pack_writer *w) {
    msgpack_pack_nil(PACKER(w));
}

void pack_bool(pack_writer *w, bool value) {
    if (value)
        msgpack_pack_true(PACKER(w));
    else
        msgpack_pack_false(PACKER(w));
}

void pack_int(pack_writer *w, int64_t value) {
    msgpack_pack_int64(PACKER(w), value);
}

void pack_ints(pack_writer *w, const int64_t *values, size_t count) {
    if (w->overflowed || count > (w->capacity - w->size) / MAX_INTEGER_BYTES) {
        for (size_t i = 0; i < count; i++) pack_int(w, values[i]);
        return;
    }
    uint8_t *at = w->bytes + w->size;
    for (size_t i = 0; i < count; i++)
        msgpack_pack_int64(&(msgpack_packer){&at, append_unchecked}, values[i]);
    w->size = (size_t)(at - w->bytes);
}

void pack_float(pack_writer *w, float value) {
    bool small_whole = fabsf(value) < 32768 && value == (float)(int)value;
    if (small_whole && !(value == 0 && signbit(value)))
        pack_int(w, (int)value);
    else
        msgpack_pack_float(PACKER(w), value);
}

void pack_vec3(pack_writer *w, lockon_vec3 value) {
    pack_array(w, 3);
    pack_float(w, value.x);
    pack_float(w, value.y);
    pack_float(w, value.z);
}

void pack_text(pack_writer *w, const char *text) {
    size_t size = strlen(text);
    msgpack_pack_str(PACKER(w), size);
    pack_raw(w, text, size);
}

static void pack_number(pack_writer *w, double number) {
    if (fabs(number) <= (double)PACK_MAX_INTEGER && number == (double)(int64_t)number)
        pack_int(w, (int64_t)number);
    else if (fabs(number) <= FLT_MAX && number == (double)(float)number)
        msgpack_pack_float(PACKER(w), (float)number);
    else
        msgpack_pack_double(PACKER(w), number);
}

void pack_value(pack_writer *w, const lockon_value *value) {
    switch (value->kind) {
    case LOCKON_VALUE_NUMBER: pack_number(w, value->number); break;
    case LOCKON_VALUE_TEXT: pack_text(w, value->text); break;
    case LOCKON_VALUE_BOOLEAN: pack_bool(w, value->number != 0); break;
    default: pack_nil(w);
    }
}

void pack_bytes(pack_writer *w, const void *bytes, size_t size) {
    msgpack_pack_bin(PACKER(w), size);
    pack_raw(w, bytes, size);
}

void pack_raw(pack_writer *w, const void *packed, size_t size) {
    append(w, packed, size);
}

size_t pack_array_open(pack_writer *w) {
    size_t opened_at = w->size;
    pack_raw(w, (const uint8_t[PACK_OPEN_ARRAY_BYTES]){ARRAY_16}, PACK_OPEN_ARRAY_BYTES);
    return opened_at;
}

void pack_array_close(pack_writer *w, size_t opened_at, size_t count) {
    if (count > UINT16_MAX) w->overflowed = true;
    if (w->overflowed) return;
    uint8_t *header = w->bytes + opened_at;
    if (count > MAX_FIXARRAY) {
        header[1] = (uint8_t)(count >> 8);
        header[2] = (uint8_t)count;
        return;
    }
    header[0] = (uint8_t)(FIXARRAY | count);
    memmove(header + 1, header + PACK_OPEN_ARRAY_BYTES,
            w->size - opened_at - PACK_OPEN_ARRAY_BYTES);
    w->size -= PACK_OPEN_ARRAY_BYTES - 1;
}
