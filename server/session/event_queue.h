// One player's numbered events, from when they happen until it acknowledges them.
#ifndef SESSION_EVENT_QUEUE_H
#define SESSION_EVENT_QUEUE_H

#include "proto/snapshot.h"
#include "session/session.h"

typedef struct packed_event {
    lockon_tick tick;
    lockon_tick sent_tick; // when it first went out
    uint8_t value_count, size;
    uint8_t body[MAX_EVENT_BYTES]; // a queue stores only `size` of these
} packed_event;

void event_pack(packed_event *out, const lockon_event *event);

// All zero is empty.
typedef struct event_queue {
    uint8_t *bytes;
    size_t capacity;
    size_t size, sent_size;     // what is unacknowledged, and how much of that has gone out
    size_t backlog_bytes;       // on the wire, of the unacknowledged
    size_t unsent_bytes;        // on the wire, of those that have not gone out
    int64_t acknowledged, sent; // counts of events since the start
} event_queue;

void event_queue_free(event_queue *q);

// False if the backlog would pass `limit_bytes`, or without memory.
bool event_queue_push(event_queue *q, const packed_event *event, size_t limit_bytes);

// False, changing nothing, if that many have not been sent.
bool event_queue_acknowledge(event_queue *q, int64_t count);

// How long ago the oldest unacknowledged event first went out; 0 if there is none.
lockon_tick event_queue_wait_ticks(const event_queue *q, lockon_tick tick);

// Writes the last two fields of a snapshot, with as many events as fit the writer: from the oldest
// unacknowledged if `resend`, and otherwise from the first that has not gone out.
void event_queue_write(event_queue *q, pack_writer *w, lockon_tick tick, bool resend,
                       session_counters *counters);

#endif
