// Counts a tick's events, for metrics and results.
#ifndef ARENA_TALLY_H
#define ARENA_TALLY_H

#include "seats.h"

// Into the host's counters and the seats' stats. Call it after each step.
void tally_events(seating *t);

#endif
