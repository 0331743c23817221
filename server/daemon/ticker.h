// The tick clock. On each beat it reads the game port, runs the arenas and sends what they made.
#ifndef DAEMON_TICKER_H
#define DAEMON_TICKER_H

#include <stdatomic.h>
#include <uv.h>

#include "access/gate.h"
#include "metrics/metrics.h"

// After a longer stall, time is given up rather than made up for with a burst of ticks.
enum { PACER_CATCH_UP_US = 250000 };

// When each tick is due. Deadlines count from one origin, so rounding never adds up to drift.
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

// The caller fills the first group of fields, and zeroes the rest.
typedef struct ticker {
    host *host;
    transport *transport;
    uint32_t datagram_room; // in the socket's receive buffer
    gate *gate;
    web *web;
    void (*after_tick)(void *context, int64_t now_us);
    void *context;
    const host_census *census; // which `after_tick` keeps current

    tick_figures ticks; // for others to read

    bool running;
    int timer; // a timerfd
    uv_poll_t timer_poll;
    pacer pacer;
    int32_t napped_ticks; // slept through on purpose, and run on waking
    int64_t awake_until_us, next_deserted_read_us;
    uint64_t datagrams_in;
    atomic_int_fast64_t last_tick_us;
} ticker;

bool ticker_start(ticker *t, uv_loop_t *loop, uint32_t tick_rate, lockon_error *error);
void ticker_stop(ticker *t); // does nothing to one that never started

// Whether a tick has run in the last second. `context` is the ticker. From any thread.
bool ticker_is_healthy(void *context);

#endif
