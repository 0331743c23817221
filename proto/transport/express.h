// A transport's short way round ENet's queues, for the datagram that nearly all of its traffic is:
// one unreliable message. The bytes on the wire and ENet's sequence numbers are as ENet would have
// them, but nothing is allocated, and datagrams leave many to a system call. Whatever is not that
// simple is declined, and left to ENet.
#ifndef EXPRESS_H
#define EXPRESS_H

#include "udp.h"

typedef struct express express;

express *express_create(udp *u); // NULL without memory
void express_destroy(express *e);

// Takes a datagram from that peer, which passed admission. The event's bytes are the arrival's.
bool express_take(ENetPeer *peer, udp_arrival *arrival, transport_event *event);

// The message must fit the peer's MTU, and ENet must have no earlier one waiting for that peer.
bool express_send(express *e, ENetPeer *peer, enet_uint32 local_host, unsigned channel,
                  const void *bytes, size_t size);
void express_flush(express *e);

void express_prefetch(const express *e); // what one short message will use

#endif
