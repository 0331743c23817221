// Reloading: all is read and checked off the tick thread, then swapped in between ticks, a few
// arenas at a time. What it replaces is freed off the tick thread again.
#ifndef DAEMON_RELOAD_H
#define DAEMON_RELOAD_H

#include "control/control_socket.h"
#include "settings/policy.h"
#include "support/chores.h"

// The caller fills the first group of fields, and zeroes the rest.
typedef struct reloads {
    const config_source *source;
    policy *policy;
    host *host;
    chore_queue *chores;    // the settings'
    uint32_t arena_count;   // that run
    json_t *restart_values; // of the settings at the start

    bool signal_waits;
    uint64_t succeeded, failed;
    bool last_failed;
} reloads;

// `call` is NULL if a signal has asked.
void reload_begin(reloads *r, control_call *call);

#endif
