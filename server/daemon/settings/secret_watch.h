// Follows the secret files without a reload. Kubernetes rewrites a pod's Secret and tells nobody,
// and a server that is already Ready would refuse every ticket that is signed with the new one.
#ifndef DAEMON_SECRET_WATCH_H
#define DAEMON_SECRET_WATCH_H

#include "settings/policy.h"
#include "support/chores.h"

// Starts zeroed.
typedef struct secret_watch {
    chore chore;
    policy *policy; // while a reading waits or runs
    int64_t next_us;
    bool was_read, has_warned;
    secrets tickets, results;
    lockon_error error;
} secret_watch;

// Call often. Once a second it reads the files as a chore, and puts a change in force.
void secret_watch_keep_up(secret_watch *w, policy *p, chore_queue *chores, int64_t now_us);

#endif
