#include "line.h"

#include <stdlib.h>
#include <string.h>

#include "sdk/link.h"

enum {
    MAX_HELD = 1024,
    HEADER_BYTES = 20 + 8 + 10, // of IP, UDP and ENet, which a narrow link carries too
    LONGEST_QUEUE_US = 1000000, // before a narrow link; a router drops what would wait longer
};

typedef struct parcel {
    struct parcel *next;
    int64_t due_us;
    unsigned channel;
    size_t size;
    uint8_t bytes[];
} parcel;

// Nothing overtakes, as on a real route: ENet and the client would throw away what came out of
// order, so jitter would pass for loss. False if there is no room, and it must pass at once.
static bool hold(parcel_queue *q, int64_t due_us, unsigned channel, const uint8_t *bytes,
                 size_t size) {
    parcel *held = q->count < MAX_HELD ? malloc(sizeof *held + size) : NULL;
    if (!held) return false;
    *held = (parcel){NULL, due_us, channel, size};
    memcpy(held->bytes, bytes, size);
    *(q->first ? &q->last->next : &q->first) = held;
    q->last = held;
    q->count++;
    return true;
}

// The caller frees it.
static parcel *take_due(parcel_queue *q, int64_t now_us) {
    parcel *first = q->first;
    if (!first || first->due_us > now_us) return NULL;
    q->first = first->next;
    q->count--;
    return first;
}

static bool lost(line *l) {
    return l->network->loss > 0 && rng_unit(&l->random) < l->network->loss;
}

static int64_t jitter_us(line *l) {
    return (int64_t)(l->network->jitter_s * 1e6 * rng_unit(&l->random));
}

static void transmit(line *l, unsigned channel, const uint8_t *bytes, size_t size) {
    transport_send(l->transport, 0, channel, bytes, size, channel == CHANNEL_CONTROL);
}

bool line_open(line *l, transport_address server, const impairment *network, uint64_t seed,
               int64_t now_us, lockon_error *error) {
    *l = (line){.network = network, .random = {seed}, .now_us = now_us, .next_due_us = INT64_MAX};
    l->transport = transport_connect(server, now_us, error);
    return l->transport;
}

bool line_change_port(line *l, lockon_error *error) {
    ring_socket before = l->socket;
    ring_detach(&l->socket);
    bool changed = transport_change_port(l->transport, error);
    ring_attach(&l->socket, before.ring, before.place, l->transport);
    return changed;
}

void line_close(line *l) {
    ring_detach(&l->socket);
    for (parcel *p; (p = take_due(&l->up, INT64_MAX)); free(p)) {
        if (p->channel == CHANNEL_CONTROL) transmit(l, p->channel, p->bytes, p->size);
    }
    for (parcel *p; (p = take_due(&l->down, INT64_MAX));) free(p);
    transport_destroy(l->transport);
    *l = (line){.next_due_us = INT64_MAX};
}

static void hand_over(line *l, lockon_client *client, int64_t due_by_us) {
    for (parcel *p; (p = take_due(&l->down, due_by_us)); free(p)) {
        client_received(client, p->channel, p->bytes, p->size, l->now_us);
    }
}

// Moves `at_us` on to when the message has crossed a narrow link. False if its queue dropped it.
// ENet would send a reliable one again, so that keeps its place.
static bool cross(line *l, const transport_event *message, int64_t *at_us) {
    if (l->clear_us < *at_us) l->clear_us = *at_us;
    if (message->channel == CHANNEL_PLAY && l->clear_us - *at_us > LONGEST_QUEUE_US) return false;
    double bits = 8.0 * (double)(message->size + HEADER_BYTES);
    *at_us = l->clear_us += (int64_t)(1e6 * bits / l->network->down_bits_per_s);
    return true;
}

// True if the message is lost or held back, and false if the client is to have it now.
static bool impair(line *l, lockon_client *client, const transport_event *message,
                   int64_t period_us) {
    bool narrow = l->network->down_bits_per_s > 0, unreliable = message->channel == CHANNEL_PLAY;
    if (!unreliable && !narrow) return false;
    if (unreliable && lost(l)) return true;
    // It has already waited in the socket, for half a period on average.
    int64_t due_us = l->now_us - period_us / 2;
    if (narrow && !cross(l, message, &due_us)) return true;
    due_us += jitter_us(l);
    if (due_us <= l->now_us && !l->down.first) return false;
    if (l->down.count == MAX_HELD) hand_over(l, client, l->down.first->due_us);
    return hold(&l->down, due_us, message->channel, message->bytes, message->size);
}

void line_receive(line *l, lockon_client *client, int64_t now_us, int64_t period_us) {
    l->now_us = now_us;
    hand_over(l, client, now_us);
    ring_deliver(&l->socket);
    for (transport_event event; transport_poll(l->transport, now_us, &event);) {
        if (event.type == TRANSPORT_CLOSED) hand_over(l, client, INT64_MAX); // a goodbye says why
        if (event.type != TRANSPORT_MESSAGE || !impair(l, client, &event, period_us))
            client_take_event(client, l->transport, &event, now_us);
    }
}

// All of the steady delay is on the way up, where it can be timed exactly. Neither end can tell,
// since they share no clock.
void line_send(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    line *l = context;
    const impairment *n = l->network;
    int64_t due_us = l->now_us + (int64_t)((n->latency_s - n->jitter_s) * 1e6) + jitter_us(l);
    if (channel != CHANNEL_CONTROL && lost(l)) return;
    bool waits = due_us > l->now_us || l->up.first;
    if (!waits || !hold(&l->up, due_us, channel, bytes, size)) transmit(l, channel, bytes, size);
}

void line_flush(line *l, int64_t now_us) {
    for (parcel *p; (p = take_due(&l->up, now_us)); free(p)) {
        transmit(l, p->channel, p->bytes, p->size);
    }
    transport_flush(l->transport, now_us);
    l->next_due_us = l->up.first ? l->up.first->due_us : INT64_MAX;
}
