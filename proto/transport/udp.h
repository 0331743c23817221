// The socket's reads and writes. Unlike ENet's own, they tell an empty datagram from an empty
// socket, answer from the address that was called, and move many datagrams a system call.
#ifndef UDP_H
#define UDP_H

#include <enet/enet.h>
#if defined(_WIN32)
#include <ws2tcpip.h> // for socklen_t
#endif

#include "transport/carrier.h"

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
    transport_counters *counters;   // of all traffic, and of what the system failed to carry
    uint32_t overflows;             // the system's own count, when it last told
    uint32_t capacity, count, next; // of `arrivals`
    bool emptied;                   // the read that gave them left the socket empty
    bool peeked; // the last of them is still in the socket, which is never so on Linux
    udp_arrival *arrivals;
    transport_outlet *outlet; // takes what is sent, if there is one
    void *outlet_context;
} udp;

// Takes over a non-blocking socket, to read at most `batch` datagrams at a time, which is at most
// UDP_MAX_BATCH. `on_every_address` is for one that listens on 0.0.0.0. False with errno set, and
// then the socket is still the caller's.
bool udp_open(udp *u, ENetSocket socket, bool on_every_address, uint32_t batch,
              transport_counters *counters);
void udp_close(udp *u);

// Says why the last call on a socket failed, which on Windows is not in errno.
void udp_explain_failure(lockon_error *cause);

// Closes a client's socket, with all that waited in it, and goes on with another.
void udp_replace_socket(udp *u, ENetSocket socket);

// Between two drains: adds a datagram that someone else has read from the socket.
void udp_add_arrival(udp *u, ENetAddress from, const uint8_t *bytes, size_t size);

// The next datagram, counted, and valid until the next call. NULL ends a drain: the socket was
// found empty or, without `may_read`, those that were read already have run out.
udp_arrival *udp_receive(udp *u, bool may_read);

// ENet handles a datagram only after a read of its own has succeeded. This gives a socket on which
// one will, once for each arrival. What that read gives need not be the arrival.
ENetSocket udp_readable_socket(udp *u);

// At most UDP_MAX_BATCH. One that fails is counted as lost, and the others still go.
void udp_send(udp *u, const udp_departure *datagrams, size_t count);

#endif
