// The running daemon: its parts, wired together. No part includes this; each is given pointers to
// the few that it needs.
#ifndef DAEMON_SERVICE_H
#define DAEMON_SERVICE_H

#include "control/verbs.h"
#include "fleet/fleet.h"
#include "metrics/monitor.h"
#include "ticker.h"

typedef struct service {
    uv_loop_t loop;
    chore_queue chores; // the settings': reloads, bookings and readings of the secrets
    host_census census; // as of the last tick
    int state_lock;
    int64_t next_housekeeping_us;
    bool stopping;

    transport *transport;
    host *host;
    recorder *recorder;
    gate *gate;
    web *web;
    control_socket *control;
    monitor *monitor;
    systemd_link systemd;
    policy policy;
    reporting reporting;
    ticker ticker;
    bookings bookings;
    banning banning;
    reloads reloads;
    drain drain;
    verbs verbs;
    fleet fleet;
} service;

// Takes `c`. From then on, running `s->loop` serves. A failure leaves nothing to stop.
bool service_start(service *s, const config_source *source, config *c, lockon_error *error);

// Tells the log and systemd that it is ready.
void service_announce(service *s);

// Ends the matches, tells the clients why, and returns once all is on disk. False if a result
// is not.
bool service_stop(service *s, lockon_error *error);

#endif
