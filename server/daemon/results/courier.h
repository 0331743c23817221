// Posts the spool's results, on a thread of its own, until the backend takes them.
#ifndef DAEMON_COURIER_H
#define DAEMON_COURIER_H

#include "auth/secrets.h"
#include "results/result_store.h"

typedef struct courier courier;

// What a reload can change. It is copied.
typedef struct courier_credentials {
    const secrets *secrets; // the last one signs
    const char *ca_file;    // "" for the system's authorities
} courier_credentials;

typedef struct courier_counts {
    uint64_t delivered, failed;
    uint32_t waiting; // in the spool
} courier_counts;

courier *courier_start(const result_store *store, const char *url, courier_credentials credentials,
                       lockon_error *error);

// The functions below may be called from any thread, and do nothing with NULL.

// Gives a backend that is up a moment to take what waits, and then posts no more.
void courier_stop(courier *c);
void courier_destroy(courier *c);

void courier_set_credentials(courier *c, courier_credentials credentials);

// The spool has one more file.
void courier_notify(courier *c);

// Posts a copy of a result that the disk has refused, so that it still reaches a backend that is
// up. Once that is done, the match's files are removed and courier_has_delivered holds.
void courier_carry(courier *c, const char *id, const char *json);
bool courier_has_delivered(courier *c, const char *id);
// Frees the copy, delivered or not.
void courier_drop(courier *c, const char *id);

courier_counts courier_count(courier *c);

#endif
