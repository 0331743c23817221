// One bot's socket, behind the latency, jitter, loss and bandwidth of a plan.
#ifndef BOTS_LINE_H
#define BOTS_LINE_H

#include "bots/plan.h"
#include "math/random.h"
#include "ring.h"
#include "sdk/core.h"

struct parcel;

// Messages that are held back, oldest first.
typedef struct parcel_queue {
    struct parcel *first, *last;
    size_t count;
} parcel_queue;

typedef struct line {
    transport *transport;
    ring_socket socket;
    const impairment *network;
    rng random;
    parcel_queue up, down;
    int64_t now_us;
    int64_t clear_us;    // when a narrow link will have carried all that waits at it
    int64_t next_due_us; // when line_flush has work again; INT64_MAX for never
} line;

// The line must not move while it is open.
bool line_open(line *l, transport_address server, const impairment *network, uint64_t seed,
               int64_t now_us, lockon_error *error);

// As transport_change_port.
bool line_change_port(line *l, lockon_error *error);

// Sends the reliable messages that are still held, so that a goodbye arrives.
void line_close(line *l);

// Hands the client what has arrived by now. `period_us` is the time between two calls.
void line_receive(line *l, lockon_client *client, int64_t now_us, int64_t period_us);

// The client's `send` callback.
void line_send(void *context, unsigned channel, const uint8_t *bytes, size_t size);

// Puts what is due on the network, or on its ring.
void line_flush(line *l, int64_t now_us);

#endif
