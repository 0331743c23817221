// What all the arenas of a host share: its clock, its orders, and its observer.
#ifndef ARENA_CONTEXT_H
#define ARENA_CONTEXT_H

#include "arena/host.h"
#include "base/error.h"
#include "math/random.h"

typedef struct host_context {
    host_observer observer;
    host_policy policy;
    session_hub hub;
    struct recorder *recorder;
    rng random;
    uint32_t tick_rate;
    lockon_tick tick;
    int64_t wall_us;
    bool draining, holds_matches;
    lockon_id last_player_id;
    uint64_t last_match_serial;
    uint32_t spectators;
    play_counters counters;
} host_context;

#define HOLD_CAUSE "the server starts no match until its results are delivered or collected"

void host_note(const host_context *h, bool warning, const char *event, const char *format, ...)
    PRINTF_LIKE(4, 5);
lockon_tick host_ticks_in(const host_context *h, double seconds);

#endif
