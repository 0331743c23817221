// Runs a load test on the calling thread.
#ifndef BOTS_SWARM_H
#define BOTS_SWARM_H

#include <signal.h>

#include "bots/plan.h"
#include "report/report.h"

typedef struct swarm_watcher {
    const volatile sig_atomic_t *interrupted; // ends the run early, with a report
    void (*each_second)(const report *so_far, const report_sample *second); // may be NULL
} swarm_watcher;

// Overwrites `out`. False only if the run could not start.
bool swarm_run(const plan *p, const swarm_watcher *watcher, report *out, lockon_error *error);

#endif
