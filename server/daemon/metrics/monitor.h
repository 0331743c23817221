// The metrics port: /metrics and /healthz. It has a thread of its own, so that it still answers,
// and says so, when the ticks have stalled.
#ifndef DAEMON_MONITOR_H
#define DAEMON_MONITOR_H

#include "metrics/metrics.h"

typedef struct monitor monitor;

// The monitor's thread calls `healthy`, and asks the other threads' parts for their counts.
typedef struct monitor_plan {
    const char *address; // numeric, IPv4
    uint16_t port;       // 0 picks a free one
    int64_t started_s;   // since 1970
    const web *web;
    recorder *recorder; // may be NULL
    spool *spool;
    void *context;
    bool (*healthy)(void *context);
} monitor_plan;

monitor *monitor_start(const monitor_plan *plan, const tick_thread_figures *first,
                       lockon_error *error);
void monitor_stop(monitor *m);

// Never waits: while a scrape is copying the last figures, these are dropped.
void monitor_publish(monitor *m, const tick_thread_figures *figures);

uint16_t monitor_port(const monitor *m);

#endif
