// The verbs of the control socket, as docs/control.md describes them.
#ifndef DAEMON_VERBS_H
#define DAEMON_VERBS_H

#include "control/banning.h"
#include "control/book.h"
#include "control/drain.h"
#include "control/reload.h"

typedef struct verbs {
    host *host;
    gate *gate;
    const policy *policy;
    uint32_t arena_count;

    // These carry out the verbs that take longer than a call.
    bookings *bookings;
    banning *banning;
    reloads *reloads;
    drain *drain;

    // Only for `status`.
    const web *web;
    const reporting *reporting;
    const uint64_t *late_ticks;
    int64_t started_us;
    double delay_s;
} verbs;

control_handler verbs_handle; // its context is the verbs

#endif
