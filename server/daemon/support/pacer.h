// When each tick is due. Deadlines count from one origin, so rounding never adds up to drift.
#ifndef DAEMON_PACER_H
#define DAEMON_PACER_H

#include <stdbool.h>
#include <stdint.h>

// After a longer stall, time is given up rather than made up for with a burst of ticks.
enum { PACER_CATCH_UP_US = 250000 };

typedef struct pacer {
    int64_t origin_us, slot;
    int32_t tick_rate;
} pacer;

pacer pacer_start(int32_t tick_rate, int64_t now_us);

// Of the next tick, and of the one that many after it.
int64_t pacer_due_us(const pacer *p);
int64_t pacer_due_after_us(const pacer *p, int32_t ticks);

// Call as a due tick begins. Returns how many ticks were given up before it.
int64_t pacer_begin(pacer *p, int64_t now_us);

// Call as it ends. Returns true if it was late: the next one is due already.
bool pacer_end(pacer *p, int64_t now_us);

#endif
