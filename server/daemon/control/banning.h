// Banning and unbanning. The file is the truth, since people edit it: each change starts from it,
// and takes effect only once it is safely back on disk.
#ifndef DAEMON_BANNING_H
#define DAEMON_BANNING_H

#include "control/control_socket.h"
#include "settings/policy.h"
#include "support/chores.h"

typedef struct banning {
    policy *policy;
    const host *host;
    gate *gate;
    chore_queue chores; // its own, so that a ban never waits for a map
} banning;

void ban_begin(banning *b, control_call *call, json_t *object);
void unban_begin(banning *b, control_call *call, json_t *object);

#endif
