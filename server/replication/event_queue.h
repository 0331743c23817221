// One player's numbered events, from when they happen until it acknowledges them.
#ifndef REPLICATION_EVENT_QUEUE_H
#define REPLICATION_EVENT_QUEUE_H

#include "base/buffer.h"
#include "base/prefetch.h"
#include "connection/session.h"
#include "wire/snapshot.h"

// An event as all of its recipients share it. It is packed only if somebody needs that.
typedef struct shared_event {
    uint32_t tick; // its low bits
    flat_event flat;
    uint8_t value_count, size; // of the plain body; 0 until it is packed
    uint8_t body[MAX_EVENT_BYTES];
} shared_event;

void event_share(shared_event *out, const lockon_event *event);

// All zero but the coding is empty.
typedef struct event_queue {
    snapshot_coding coding;
    event_memory *memory; // of a compact queue, from its first event on
    byte_buffer packed;
    size_t first, sent_size; // where the unacknowledged start, and the sent ones end
    size_t resume;           // where the next resend starts
    int64_t resume_number;
    lockon_tick moved_tick; // the last snapshot by which it had acknowledged more, or owed nothing
    bool moved;             // since that snapshot
    // On the wire: of the unacknowledged, of those not yet sent, and of those that are its own.
    size_t backlog_bytes, unsent_bytes, own_bytes;
    int64_t acknowledged, sent; // counts of events since the start
} event_queue;

void event_queue_free(event_queue *q);

// What an acknowledgement or a snapshot will touch of an ordinary queue.
static inline void event_queue_prefetch(const event_queue *q) {
    size_t size = q->packed.size - q->first + 1;
    if (q->packed.data)
        prefetch(q->packed.data + q->first, size < MAX_SNAPSHOT_BYTES ? size : MAX_SNAPSHOT_BYTES);
}

// False without memory. A queue has no limit of its own: backlog.h gives it one.
bool event_queue_push(event_queue *q, shared_event *event, bool own);

// False, changing nothing, if that many have not been sent.
bool event_queue_acknowledge(event_queue *q, int64_t count);

// How long ago the oldest unacknowledged event last went out; 0 if there is none.
lockon_tick event_queue_wait_ticks(const event_queue *q, lockon_tick tick);

// How long ago the oldest unacknowledged event happened; likewise.
lockon_tick event_queue_age_ticks(const event_queue *q, lockon_tick tick);

// Has the next resend start from the oldest unacknowledged event.
void event_queue_rewind(event_queue *q);

// The least room that event_queue_write needs, which holds no event.
enum { LEAST_EVENTS_BITS = 8 * (9 + PACK_OPEN_ARRAY_BYTES) };

// Writes a snapshot's events and the number of the first, and returns how many bits they took: as
// many as fit `room_bits`, from the first that has not gone out. With `resend` they start at the
// oldest unacknowledged instead; and if one snapshot cannot hold them all, the next goes on from
// there, rather than wait a round trip.
uint32_t event_queue_write(event_queue *q, uint8_t *bytes, size_t room_bits, lockon_tick tick,
                           bool resend, session_counters *counters);

#endif
