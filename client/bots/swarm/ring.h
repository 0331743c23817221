// Reads and writes for many bots' sockets in one system call, through io_uring.
//
// Each bot has a socket of its own, so recvmmsg and sendmmsg cannot join their calls. Nothing here
// waits on a socket: a server on the same machine would pay for each wake that it caused.
#ifndef BOTS_RING_H
#define BOTS_RING_H

#include "transport/carrier.h"

enum { RING_MOST_READERS = 32 }; // from one ring_run to the next

typedef struct ring ring;

// With this many places for sockets. NULL if the system has no io_uring or forbids it, as container
// runtimes do; each transport then makes its own calls.
ring *ring_create(size_t places);
void ring_destroy(ring *r); // takes NULL

// Makes all the reads and writes that are queued. Takes NULL.
void ring_run(ring *r);

// A client's transport on a ring. All zero is on none, and then every call below does nothing.
typedef struct ring_socket {
    ring *ring;
    transport *transport;
    unsigned place;
    struct ring_read *read; // from ring_queue_read until ring_deliver
} ring_socket;

// From now on the transport's datagrams wait for ring_run, and `s` must not move. If `r` is NULL or
// the system refuses, `s` is left on no ring.
void ring_attach(ring_socket *s, ring *r, unsigned place, transport *t);

// Sends what is queued. Call it before the transport's socket is closed or changed.
void ring_detach(ring_socket *s);

// The next ring_run reads the socket. Then ring_deliver hands the transport what came, for its next
// drain, and must do so before any further read is queued.
void ring_queue_read(ring_socket *s);
void ring_deliver(ring_socket *s);

#endif
