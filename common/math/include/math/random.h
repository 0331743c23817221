// A seeded generator (SplitMix64) that gives the same sequence everywhere. Not for secrets.
#ifndef COMMON_RANDOM_H
#define COMMON_RANDOM_H

#include "math/hash.h"

// Any state is a good seed: `rng r = {seed};`.
typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r) {
    r->state += 0x9e3779b97f4a7c15u;
    return hash_mix(r->state);
}

// 0 to bound - 1, or 0 for a bound of 0.
static inline uint32_t rng_below(rng *r, uint32_t bound) {
    return (uint32_t)(((rng_next(r) >> 32) * bound) >> 32);
}

// At least 0 and less than 1.
static inline float rng_unit(rng *r) {
    return (float)(rng_next(r) >> 40) * 0x1p-24f;
}

static inline float rng_between(rng *r, float low, float high) {
    return low + (high - low) * rng_unit(r);
}

// A unit vector, evenly spread over the sphere.
vec3 rng_direction(rng *r);

#endif
