// A 64-bit hash over fields rather than struct bytes, so that padding and byte order do not count.
// It detects divergence; it is no defence against somebody who wants a collision.
//
//     uint64_t h = HASH_START;
//     h = hash_u64(h, actor->id);
//     h = hash_vec3(h, actor->position);
#ifndef COMMON_HASH_H
#define COMMON_HASH_H

#include <string.h>

#include "math/vec3.h"

#define HASH_START UINT64_C(0x6c6f636b6f6e2e31)

// A bijection in which every input bit reaches every output bit.
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

// Serves every integer, enum and bool.
static inline uint64_t hash_u64(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return (hash ^ (hash >> 29)) + 1;
}

// Both zeros hash alike.
static inline uint64_t hash_float(uint64_t hash, float value) {
    uint32_t bits = 0;
    if (value != 0) memcpy(&bits, &value, sizeof bits);
    return hash_u64(hash, bits);
}

static inline uint64_t hash_vec3(uint64_t hash, vec3 v) {
    return hash_float(hash_float(hash_float(hash, v.x), v.y), v.z);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);

#endif
