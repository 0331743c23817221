// For a program that runs many clients' transports, and carries their datagrams in bulk.
#ifndef TRANSPORT_CARRIER_H
#define TRANSPORT_CARRIER_H

#include "transport/transport.h"

enum { TRANSPORT_DATAGRAM_BYTES = 4096, TRANSPORT_MOST_DELIVERED = 4 };

// Returns room for one datagram to the server, which the transport fills at once.
typedef uint8_t *transport_outlet(void *context, size_t size);

// What the transport sends goes to `outlet` instead of its socket. NULL ends that.
void transport_set_outlet(transport *t, transport_outlet *outlet, void *context);

// Between two drains, and at most TRANSPORT_MOST_DELIVERED times: copies a datagram that came to
// the socket from the server. The next drain begins with these.
void transport_deliver(transport *t, const uint8_t *bytes, size_t size);

// After those: the socket has no more, so the next drain need not read it.
void transport_note_empty(transport *t);

// Asks for the memory that a drain and a send will use: at depth 0 what `t` itself holds, and a
// while later, at depth 1 and then 2, what that leads to. It has no effect but on speed.
void transport_prefetch(const transport *t, int depth);

#endif
