// Match results on their way out. A thread of its own writes them to the state directory, in the
// order in which they came, and hands them to the courier if there is a URL. Without a state
// directory it writes them to the log. Only spool_start and spool_stop block.
#ifndef DAEMON_SPOOL_H
#define DAEMON_SPOOL_H

#include <stdatomic.h>

#include "results/courier.h"
#include "results/result_json.h"

typedef struct spool spool;

// The strings are copied.
typedef struct spool_plan {
    const char *state_directory, *url; // "" for none
    uint32_t keep;                     // how many results may wait
    courier_credentials credentials;
} spool_plan;

typedef struct spool_counts {
    uint64_t written, delivered, failed_writes, failed_deliveries;
    uint64_t lost, rolled_over, recovered;
    uint32_t unwritten, undelivered;
    uint32_t stuck;       // of the unwritten, those that the disk has refused
    uint32_t uncollected; // of booked matches, without a URL
    bool full;            // it still takes every result, so no more matches may start
    bool disk_refuses;    // no booking could be kept now
} spool_counts;

typedef enum receipt_state { RECEIPT_PENDING, RECEIPT_KEPT, RECEIPT_REFUSED } receipt_state;

// Starts zeroed, and must stay in place while it is pending.
typedef struct spool_receipt {
    _Atomic receipt_state state;
    lockon_error error;
} spool_receipt;

// Also takes up what an earlier run left: its open matches, and its undelivered results.
spool *spool_start(const spool_plan *plan, lockon_error *error);

// Writes what is queued, and gives a backend that is up a moment to take it. A result that has
// then reached neither goes to the log, as do those on a disk that `is_temporary`. Returns how many
// of this run's results reached neither. NULL is harmless.
uint64_t spool_stop(spool *s, bool is_temporary);

// Keeps the result that an open match is to have should the daemon die. `receipt` may be NULL. If
// it is refused, nothing of the match stays on disk.
void spool_open_match(spool *s, const match_result *standing, const char *server_name,
                      spool_receipt *receipt);

// The match's real result.
void spool_add(spool *s, const match_result *result, const char *server_name);

// The match is to have no result after all.
void spool_forget_match(spool *s, const match_result *standing);

// The `resultId` that the match has, whatever becomes of it.
void spool_result_id(const spool *s, const match_result *result, char id[RESULT_ID_BYTES]);

void spool_set_credentials(spool *s, courier_credentials credentials);

spool_counts spool_count(spool *s); // from any thread

#endif
