// A limit on a rate, with a burst.
#ifndef BASE_TOKEN_BUCKET_H
#define BASE_TOKEN_BUCKET_H

#include <stdbool.h>
#include <stdint.h>

// Kept as the time at which it is full again, so that it needs no refilling. All zero is full.
typedef struct token_bucket {
    int64_t full_at_ns;
} token_bucket;

// Takes the tokens even if that leaves it in debt. `per_s` is above 0.
static inline void token_bucket_charge(token_bucket *b, uint32_t per_s, uint64_t tokens,
                                       int64_t at_us) {
    int64_t from_ns = b->full_at_ns > at_us * 1000 ? b->full_at_ns : at_us * 1000;
    b->full_at_ns = from_ns + (int64_t)(tokens * 1000000000 / per_s);
}

// Takes them only if it has them. It holds `burst_s` of the rate, and nothing at a rate of 0.
static inline bool token_bucket_take(token_bucket *b, uint32_t per_s, uint32_t burst_s,
                                     uint64_t tokens, int64_t at_us) {
    if (per_s == 0) return false;
    token_bucket left = *b;
    token_bucket_charge(&left, per_s, tokens, at_us);
    if (left.full_at_ns > at_us * 1000 + burst_s * INT64_C(1000000000)) return false;
    *b = left;
    return true;
}

#endif
