// Which events each player gets: those about itself or what it is shown, and those that are public.
#ifndef REPLICATION_EVENT_ROUTING_H
#define REPLICATION_EVENT_ROUTING_H

#include "recipient.h"

// The events that wait for the next snapshot. Starts zeroed.
typedef struct event_batch {
    struct batched_event *items;
    size_t count, capacity;
} event_batch;

// Call it after each step. False without memory.
bool event_batch_collect(event_batch *b, const world *w);

// For each snapshot: resolve once, route to each recipient after its view is culled, and clear.
// One that is `swamped` gets no events of others' fire.
void event_batch_resolve(event_batch *b, const shown_world *shown);
void event_batch_route(const event_batch *b, const shown_world *shown, recipient *r, bool swamped);
void event_batch_clear(event_batch *b);

// Only for speed: call it a while before the batch is routed to that recipient.
void event_batch_prefetch(const event_batch *b, const recipient *r);

void event_batch_free(event_batch *b);

#endif
