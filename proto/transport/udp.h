// The socket's reads and writes. Unlike ENet's own, they tell an empty datagram from an empty
// socket, and answer from the address that was called.
#ifndef UDP_H
#define UDP_H

#include <enet/enet.h>

#include "transport/transport.h"

enum { UDP_MAX_BYTES = ENET_PROTOCOL_MAXIMUM_MTU, UDP_MAX_BATCH = 64 };

typedef struct udp_route {
    ENetAddress remote;
    enet_uint32 local_host; // which of this machine's addresses; 0 leaves that to the system
} udp_route;

typedef struct udp_arrival {
    udp_route route;
    size_t size; // above UDP_MAX_BYTES, `bytes` has only its start
    uint8_t bytes[UDP_MAX_BYTES + 1];
} udp_arrival;

typedef struct udp_departure {
    udp_route route;
    ENetBuffer *parts;
    size_t part_count;
} udp_departure;

typedef struct udp {
    ENetSocket socket;
    transport_counters *counters; // of all traffic, and of what the system failed to carry
    uint32_t overflows;           // the system's own count, when it last told
} udp;

// Takes over a non-blocking socket. `on_every_address` is for one that listens on 0.0.0.0.
udp udp_adopt(ENetSocket socket, bool on_every_address, transport_counters *counters);

// Copies and counts the next datagram, or returns false. It stays in the socket, and the caller
// must remove it before the next peek: with udp_discard, or by letting ENet read it.
bool udp_peek(udp *u, udp_arrival *out);
void udp_discard(udp *u);

// At most UDP_MAX_BATCH. One that fails is counted as lost, and the others still go.
void udp_send(udp *u, const udp_departure *datagrams, size_t count);

#endif
