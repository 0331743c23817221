// Tells of a bake that takes long.
#ifndef BAKE_PROGRESS_H
#define BAKE_PROGRESS_H

#include "bake/bake.h"
#include "os/clock.h"

typedef struct progress {
    const bake_options *options;
    int64_t told_us;
    float start, share; // of the whole bake, that the present job takes
    float told;
} progress;

// `done` is the share of the present job.
static inline void progress_tell(progress *p, float done) {
    if (!p->options->progress || clock_monotonic_us() - p->told_us < 1000000) return;
    p->told_us = clock_monotonic_us();
    p->told = float_max(p->told, p->start + p->share * done); // a job may have to start again
    p->options->progress(p->options->context, p->told);
}

#endif
