// What the targets share: a check that names itself, a reader of the input, and libFuzzer's side.
#ifndef FUZZ_H
#define FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "math/random.h"

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

static inline _Noreturn void fuzz_fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    abort();
}

// libFuzzer's own mutations, for a custom mutator to fall back on.
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

// A corpus drifts towards inputs that do much, since those count more features. So a mutator draws
// afresh how much each mutant may do: N or more, one time in N times `rarity`.
uint8_t fuzz_draw_allowance(rng *r, uint32_t rarity);

// libFuzzer notes the two sides of every comparison, to try one in place of the other. That is most
// of the cost of a step of the world, and helps only where the input's own bytes are compared. It
// is on until it is turned off. Edges are counted, and the sanitizers watch, either way.
void fuzz_note_comparisons(bool on);

typedef struct fuzz_input {
    const uint8_t *bytes;
    size_t left;
} fuzz_input;

// Takes that many bytes, or as many as are left.
static inline fuzz_input fuzz_take(fuzz_input *in, size_t size) {
    fuzz_input part = {in->bytes, size < in->left ? size : in->left};
    in->bytes += part.left;
    in->left -= part.left;
    return part;
}

// 0 past the end.
static inline uint8_t fuzz_byte(fuzz_input *in) {
    fuzz_input part = fuzz_take(in, 1);
    return part.left ? *part.bytes : 0;
}

#endif
