// Stands in for the system below every transport of the process: no datagram leaves it, none comes
// from outside, and ENet's clock and chance follow the input alone.
#ifndef FUZZ_SOCKETS_H
#define FUZZ_SOCKETS_H

#include "transport/carrier.h"

typedef struct packet {
    size_t size; // may be above that of `bytes`, as the system reports a long one
    uint8_t bytes[TRANSPORT_DATAGRAM_BYTES + 1];
} packet;

void packet_copy(packet *to, const packet *from);

// The next read, by any transport, gets this. It is borrowed until then.
void sockets_offer(const packet *p, transport_address from);

// The target defines this, and is shown all that is sent.
void sockets_carry(intptr_t socket, transport_address to, const packet *p);

#endif
