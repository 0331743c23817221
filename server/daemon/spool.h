// Match results on their way out: written durably to a directory and, if there is a URL, posted
// until the backend takes them. Each step has its own thread, so a slow backend holds up no write.
#ifndef DAEMON_SPOOL_H
#define DAEMON_SPOOL_H

#include "proto/secrets.h"

typedef struct spool spool;

// The strings are copied.
typedef struct spool_plan {
    const char *directory; // created when first needed
    const char *url;       // "" for none
    uint32_t keep;         // how many results may wait; without a URL, the newest stay
    const secrets *secrets;
} spool_plan;

typedef struct spool_counts {
    uint64_t written, delivered, failed_writes, failed_deliveries, lost;
    uint32_t unwritten, undelivered;
} spool_counts;

// Also takes up what an earlier run left undelivered.
spool *spool_start(const spool_plan *plan, lockon_error *error);

// Writes what is queued, and gives a backend that is up a moment to take it.
void spool_stop(spool *s);

// Takes `json`, from malloc. `result_id` names the file and sorts by time. Never blocks on I/O.
void spool_add(spool *s, const char *result_id, char *json);

// The last one signs from now on.
void spool_set_secrets(spool *s, const secrets *all);

// It still takes every result, so the caller must start no more matches while this holds.
bool spool_is_full(spool *s);

spool_counts spool_count(spool *s);

#endif
