// Sets of recent snapshots. Bit n stands for the snapshot n before the newest.
#ifndef PROTO_BITS_H
#define PROTO_BITS_H

#include "schema/records.h"

_Static_assert(SNAPSHOT_HISTORY == 32, "a set of snapshots is a uint32_t");

// The same set, `by` snapshots later.
static inline uint32_t bits_aged(uint32_t bits, int64_t by) {
    return by < SNAPSHOT_HISTORY ? bits << by : 0;
}

// The index of the lowest bit that is set. There must be one.
static inline uint32_t bits_lowest(uint32_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t index = 0;
    while (!(bits >> index & 1)) index++;
    return index;
#endif
}

// The age of the newest in the set; SNAPSHOT_HISTORY if it is empty.
static inline uint32_t bits_newest(uint32_t bits) {
    return bits ? bits_lowest(bits) : SNAPSHOT_HISTORY;
}

#endif
