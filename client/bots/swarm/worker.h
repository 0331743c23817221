// One thread of a run, and the bots that it plays.
#ifndef BOTS_WORKER_H
#define BOTS_WORKER_H

#include "bots/swarm.h"
#include "crowd.h"

typedef struct worker worker;

// Starts playing every `stride`th bot of the crowd's plan, from `first` on. `dealt` has the
// behaviours of them all. NULL without memory or a thread.
worker *worker_start(crowd *c, const behaviour *dealt, int64_t first, int64_t stride);

// Whether all of its bots have left, which they do once the crowd is ending.
bool worker_is_done(worker *w);

// Adds its figures as of the last second that it finished.
void worker_add_progress(worker *w, swarm_progress *sum);

// Waits until it is done, adds what its bots measured to `whole`, and frees it.
void worker_finish(worker *w, report *whole);

#endif
