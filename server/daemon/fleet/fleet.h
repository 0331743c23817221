// The daemon's life in an Agones fleet: ready, allocated, in use, empty again, shut down.
#ifndef DAEMON_FLEET_H
#define DAEMON_FLEET_H

#include "control/book.h"
#include "control/drain.h"
#include "fleet/agones.h"

// Follows the secret files without a reload. Kubernetes rewrites a pod's Secret and tells nobody,
// and a server that is already Ready would refuse every ticket that is signed with the new one.
typedef struct secret_watch {
    chore chore;
    policy *policy; // while a reading waits or runs
    int64_t next_us;
    bool was_read, has_warned;
    secrets tickets, results;
    lockon_error error;
} secret_watch;

// The caller fills the first group of fields, and zeroes the rest.
typedef struct fleet {
    policy *policy;
    bookings *bookings;
    drain *drain;
    spool *spool;
    chore_queue *chores; // the settings'

    agones *agones; // NULL outside a fleet
    secret_watch secret_watch;
    int64_t idle_since_us;
    uint64_t refused_allocations, failed_calls;
} fleet;

// Outside a fleet these do nothing. `healthy` is asked on another thread.
bool fleet_start(fleet *f, bool (*healthy)(void *context), void *context, lockon_error *error);
void fleet_keep_up(fleet *f, const host_census *census, int64_t now_us);
void fleet_stop(fleet *f); // once the chores have finished

#endif
