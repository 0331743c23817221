// How often the server is sending snapshots. On a narrow link it skips some, and the seal's counter
// tells those from the ones that were lost. All zero is a fresh start.
#ifndef SDK_CADENCE_H
#define SDK_CADENCE_H

#include <stdint.h>

typedef struct cadence {
    uint64_t counter; // of the last snapshot
    uint64_t skipped; // in all
    float gap;        // how many are skipped between two that are sent, of late
} cadence;

// Takes a snapshot that is `elapsed` snapshots later than the last, or 1 if it is the first.
// Returns how many the server has sent since the last, this one included.
uint64_t cadence_take(cadence *c, uint64_t elapsed, uint64_t counter);

#endif
