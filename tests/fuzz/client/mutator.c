// Changes one message at a time and keeps its size right, so that those after it stay readable.
#include <string.h>

#include "fuzz.h"
#include "math/random.h"

enum { SPARE_BYTES = 16 };

// MessagePack numbers at the edges, each after its size. Changing bytes seldom makes one.
static const uint8_t extremes[][10] = {
    {9, 0xcf, 0, 0x1f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff},
    {5, 0xce, 0xff, 0xff, 0xff, 0xff},
    {5, 0xce, 0x7f, 0xff, 0xff, 0xff},
    {5, 0xd2, 0x80, 0, 0, 0},
    {3, 0xcd, 0x0f, 0xff},
    {5, 0xca, 0x7f, 0x7f, 0xff, 0xff},
    {5, 0xca, 0xff, 0x7f, 0xff, 0xff},
    {5, 0xca, 0, 0, 0, 1},
};

static size_t size_at(const uint8_t *bytes) {
    return (size_t)bytes[0] << 8 | bytes[1];
}

// Puts an extreme in place of a small integer or a float.
static size_t exaggerate(uint8_t *body, size_t size, rng *r) {
    const uint8_t *number = extremes[rng_below(r, sizeof extremes / sizeof *extremes)];
    size_t at = rng_below(r, (uint32_t)size), old = body[at] == 0xca && at + 5 <= size ? 5 : 1;
    memmove(body + at + number[0], body + at + old, size - at - old);
    memcpy(body + at, number + 1, number[0]);
    return size - old + number[0];
}

// Most changes show within a few frames, and each further one costs a prediction.
static size_t cut_after(const uint8_t *bytes, size_t size, size_t at, rng *r) {
    for (int left = 4 * fuzz_draw_allowance(r, 1); left > 0 && at + 2 <= size; left--)
        at += 2 + size_at(bytes + at);
    return at < size ? at : size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    rng r = {seed};
    size_t chosen = 0, count = 0;
    for (size_t at = 0; at + 2 <= size && at + 2 + size_at(bytes + at) <= size;
         at += 2 + size_at(bytes + at))
        if (size_at(bytes + at) && rng_below(&r, (uint32_t)++count) == 0) chosen = at;
    if (count == 0 || size + SPARE_BYTES > max_size || rng_below(&r, 8) == 0)
        return LLVMFuzzerMutate(bytes, size, max_size);

    uint8_t *body = bytes + chosen + 2;
    size_t old = size_at(bytes + chosen), rest = size - chosen - 2 - old;
    memmove(body + old + SPARE_BYTES, body + old, rest);
    size_t length = rng_below(&r, 2) ? exaggerate(body, old, &r)
                                     : LLVMFuzzerMutate(body, old, old + SPARE_BYTES);
    memmove(body + length, body + old + SPARE_BYTES, rest);
    bytes[chosen] = (uint8_t)(length >> 8);
    bytes[chosen + 1] = (uint8_t)length;
    return cut_after(bytes, size - old + length, chosen, &r);
}
