// Runs a load test on as many threads as its plan needs.
#ifndef BOTS_SWARM_H
#define BOTS_SWARM_H

#include <signal.h>

#include "bots/plan.h"
#include "report/report.h"

typedef struct swarm_progress {
    int64_t seconds, dropped, snapshots_expected, snapshots_received; // so far
    double players, down_bytes;                                       // in the last second
    double latency_p99_ms;                                            // of its slowest thread
} swarm_progress;

// Only the calling thread uses it.
typedef struct swarm_watcher {
    const volatile sig_atomic_t *interrupted;            // ends the run early, with a report
    void (*each_second)(const swarm_progress *progress); // may be NULL
} swarm_watcher;

// Overwrites `out`. False only if the run could not start.
bool swarm_run(const plan *p, const swarm_watcher *watcher, report *out, lockon_error *error);

#endif
