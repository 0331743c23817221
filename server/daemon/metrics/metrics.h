// The daemon's figures, and their Prometheus text form. Every label comes from a fixed list.
#ifndef DAEMON_METRICS_H
#define DAEMON_METRICS_H

#include <stdio.h>

#include "arena/admin.h"
#include "replay/recorder.h"
#include "results/spool.h"
#include "support/log.h"
#include "transport/transport.h"
#include "web/web.h"

enum { TICK_BUCKETS = 12 };

typedef struct tick_figures {
    uint64_t count, late, skipped;
    int64_t total_us;
    uint64_t buckets[TICK_BUCKETS]; // not cumulative; slower ticks are in none
} tick_figures;

void tick_figures_add(tick_figures *t, int64_t duration_us);

// What the tick thread knows. It is copied for the thread that prints it.
typedef struct tick_thread_figures {
    uint32_t tick_rate;
    tick_figures ticks;
    host_census census;
    play_counters play;
    session_counters sessions;
    transport_counters transport;
    bool draining, spool_full;
    uint64_t reloads, failed_reloads;
    bool last_reload_failed;
    uint64_t bans;
    uint64_t control_outcomes[ADMIN_FAULT_COUNT];
    uint64_t refused_allocations, failed_agones_calls;
} tick_thread_figures;

// What the other threads count for themselves.
typedef struct background_figures {
    bool healthy;
    int64_t started_s;
    web_counts web;
    recorder_counts replays;
    spool_counts results;
    log_counters log;
} background_figures;

void metrics_print(FILE *out, const tick_thread_figures *f, const background_figures *b);

#endif
