// The ENet host behind a transport, for tests that forge its traffic or inspect its queues.
#ifndef TRANSPORT_ENET_HOST_H
#define TRANSPORT_ENET_HOST_H

#include <enet/enet.h>

#include "transport/transport.h"

ENetHost *transport_enet_host(const transport *t);

// Turns off the express path, so that a test can hold the other end's against stock ENet.
void transport_leave_all_to_enet(transport *t);

#endif
