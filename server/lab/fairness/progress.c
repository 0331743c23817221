#include "progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "os/clock.h"

enum { QUIET_US = 500000, TERMINAL_INTERVAL_US = 100000, LOG_INTERVAL_US = 5000000 };

void progress_show(progress *p, uint64_t done) {
    if (!p) return;
    int64_t now_us = clock_monotonic_us();
    if (!p->next_us) p->next_us = now_us + QUIET_US;
    if (now_us < p->next_us) return;
    p->drawn = isatty(STDERR_FILENO);
    p->next_us = now_us + (p->drawn ? TERMINAL_INTERVAL_US : LOG_INTERVAL_US);
    fprintf(stderr, "%s%" PRIu64 " of %" PRIu64 " %s (%.0f%%)%s", p->drawn ? "\r" : "", done,
            p->total, p->unit, 100.0 * (double)done / (double)p->total, p->drawn ? "\033[K" : "\n");
}

void progress_clear(progress *p) {
    if (!p || !p->drawn) return;
    fputs("\r\033[K", stderr);
    p->drawn = false;
}
