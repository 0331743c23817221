// Keeps a spool that nobody posts within `results.keep`, by deleting the oldest results of
// walk-in matches. A booked match's result stays until the operator collects it.
#ifndef DAEMON_ROLLOVER_H
#define DAEMON_ROLLOVER_H

#include <jansson.h>

#include "results/result_store.h"

// Starts zeroed, but for the limit.
typedef struct rollover {
    uint32_t keep;
    uint32_t booked;  // results in the spool at the last look
    uint64_t deleted; // so far
    json_t *known;    // for each file's name, whether it is a walk-in's, so that it is read once
} rollover;

// Looks at the spool, and deletes what is too much, but never the file named `newest`, which need
// not sort last. Blocks on the disk.
void rollover_enforce(rollover *r, const result_store *store, const char *newest);

void rollover_free(rollover *r);

#endif
