// Letting the matches end before the daemon does.
#ifndef DAEMON_DRAIN_H
#define DAEMON_DRAIN_H

#include "arena/admin.h"
#include "support/systemd.h"

// The caller fills the first two fields, and zeroes the rest.
typedef struct drain {
    host *host;
    const systemd_link *systemd;
    int64_t deadline_us; // 0 for none
    bool done;
} drain;

// `timeout_s` is negative for none. A later call may set another.
void drain_begin(drain *d, double timeout_s);

// Call often. Returns true once, when nothing is left to play or to show.
bool drain_follow(drain *d, int64_t now_us);

#endif
