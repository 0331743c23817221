// A listener's short way round ENet's queues, for the datagram that nearly all of its traffic is:
// one unreliable message. The bytes on the wire and ENet's sequence numbers are as ENet would have
// them, but nothing is allocated, and datagrams leave many to a system call. Whatever is not that
// simple is declined, and left to ENet.
#ifndef EXPRESS_H
#define EXPRESS_H

#include <enet/enet.h>

#include "transport/transport.h"

typedef struct express express;

express *express_create(ENetHost *host, transport_counters *counters); // NULL without memory
void express_destroy(express *e);

// Takes the datagram that the host has just read, which passed admission, from that peer.
bool express_take(express *e, ENetPeer *peer);

// The messages that were taken, oldest first. Their bytes last until the next express_take.
bool express_next(express *e, transport_event *event);

// The message must fit the peer's MTU, and ENet must have no earlier one waiting for that peer.
bool express_send(express *e, ENetPeer *peer, unsigned channel, const void *bytes, size_t size);
void express_flush(express *e);

#endif
