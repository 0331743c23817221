// Which of the mechanics beyond a plain lock a match has really used. A hash or a network test says
// nothing about one that never came up.
#ifndef TESTS_COVERAGE_H
#define TESTS_COVERAGE_H

#include "sim/settings.h"
#include "sim/world.h"

// Each is a set of bits. All zero to begin with.
typedef struct coverage {
    uint32_t mechanics;
    uint32_t effects_named, effects_begun;
    uint32_t objects_named, objects_spawned;
} coverage;

// Call it after each step. Worlds that share a coverage must number their effects and objects
// alike.
void coverage_note(coverage *c, const world *w);

// Prints whatever has not been used to stderr.
bool coverage_is_whole(const coverage *c);

#endif
