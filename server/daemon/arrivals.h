// What comes in at the game port, on its way from the transport to the host.
#ifndef DAEMON_ARRIVALS_H
#define DAEMON_ARRIVALS_H

#include "arena/host.h"
#include "transport/transport.h"

// Drains the transport once. The host's connections are the transport's peers.
void arrivals_take(transport *t, host *h, int64_t now_us);

#endif
