// The metrics port: /metrics and /healthz. It has a thread of its own, so that it still answers,
// and says so, when the ticks have stalled.
#ifndef DAEMON_MONITOR_H
#define DAEMON_MONITOR_H

#include <stdio.h>

#include "lockon/types.h"

typedef struct monitor monitor;

// The callbacks run on the monitor's thread.
typedef struct monitor_plan {
    const char *address; // numeric, IPv4
    uint16_t port;       // 0 picks a free one
    void *context;
    void (*print_metrics)(void *context, FILE *out);
    bool (*healthy)(void *context);
} monitor_plan;

monitor *monitor_start(const monitor_plan *plan, lockon_error *error);
void monitor_stop(monitor *m);

uint16_t monitor_port(const monitor *m);

#endif
