#include "event_queue.h"

#include <assert.h>
#include <string.h>

enum {
    HEAD_BYTES = offsetof(packed_event, body),
    FRAME_BYTES = 2,                // the array header and the age, typically
    MAX_FRAME_BYTES = 10,           // and at most
    KEPT_CAPACITY_BYTES = 32 << 10, // a larger queue shrinks as it drains
};

void event_pack(packed_event *out, const lockon_event *event) {
    pack_writer w = pack_into(out->body, sizeof out->body);
    out->tick = (uint32_t)event->tick;
    out->sent_tick = 0;
    out->own = false;
    out->value_count = (uint8_t)event_write_body(&w, event);
    out->size = (uint8_t)w.size;
}

static size_t stored_size(const packed_event *event) {
    size_t alignment = _Alignof(packed_event);
    return (HEAD_BYTES + event->size + alignment - 1) / alignment * alignment;
}

static size_t wire_size(const packed_event *event) {
    return (size_t)event->size + FRAME_BYTES;
}

static packed_event *event_at(const event_queue *q, size_t offset) {
    return (packed_event *)(q->packed.data + offset);
}

void event_queue_free(event_queue *q) {
    buffer_free(&q->packed);
    *q = (event_queue){0};
}

bool event_queue_push(event_queue *q, const packed_event *event, bool own) {
    if (!buffer_reserve(&q->packed, sizeof *event)) return false;
    memcpy(q->packed.data + q->packed.size, event, HEAD_BYTES + event->size);
    event_at(q, q->packed.size)->own = own;
    q->packed.size += stored_size(event);
    q->backlog_bytes += wire_size(event);
    q->unsent_bytes += wire_size(event);
    q->own_bytes += own * wire_size(event);
    return true;
}

void event_queue_rewind(event_queue *q) {
    q->resume = q->first;
    q->resume_number = q->acknowledged;
}

// Waiting until half is done with moves each byte about once, however few a client acknowledges at
// a time.
static void compact(event_queue *q) {
    size_t done = q->first;
    if (done < q->packed.size - done) return;
    memmove(q->packed.data, q->packed.data + done, q->packed.size - done);
    q->first = 0;
    q->resume -= done;
    q->sent_size -= done;
    q->packed.size -= done;
    if (q->packed.capacity > KEPT_CAPACITY_BYTES && q->packed.size <= q->packed.capacity / 4)
        buffer_shrink(&q->packed, 2 * q->packed.size + sizeof(packed_event));
}

bool event_queue_acknowledge(event_queue *q, int64_t count) {
    if (count > q->sent) return false;
    if (count <= q->acknowledged) return true;
    for (; q->acknowledged < count; q->acknowledged++) {
        const packed_event *event = event_at(q, q->first);
        q->backlog_bytes -= wire_size(event);
        q->own_bytes -= event->own * wire_size(event);
        q->first += stored_size(event);
    }
    assert(q->first <= q->sent_size && q->own_bytes <= q->backlog_bytes);
    q->moved = true;
    if (q->resume < q->first) event_queue_rewind(q);
    compact(q);
    return true;
}

lockon_tick event_queue_wait_ticks(const event_queue *q, lockon_tick tick) {
    return q->first < q->sent_size ? (uint32_t)tick - event_at(q, q->first)->sent_tick : 0;
}

lockon_tick event_queue_age_ticks(const event_queue *q, lockon_tick tick) {
    return q->first < q->packed.size ? (uint32_t)tick - event_at(q, q->first)->tick : 0;
}

// Returns how many it wrote, from `*offset`, which it moves past them.
static size_t write_events(event_queue *q, pack_writer *w, lockon_tick tick, size_t *offset,
                           session_counters *counters) {
    size_t count = 0;
    for (; *offset < q->packed.size; count++) {
        packed_event *event = event_at(q, *offset);
        if ((size_t)event->size + MAX_FRAME_BYTES > w->capacity - w->size) break;
        pack_array(w, 1 + (size_t)event->value_count);
        pack_int(w, (uint32_t)tick - event->tick);
        pack_raw(w, event->body, event->size);
        event->sent_tick = (uint32_t)tick;
        *offset += stored_size(event);
        if (*offset <= q->sent_size) {
            counters->events_resent++;
            continue;
        }
        q->sent_size = *offset;
        q->unsent_bytes -= wire_size(event);
        q->sent++;
        counters->events_sent++;
    }
    return count;
}

void event_queue_write(event_queue *q, pack_writer *w, lockon_tick tick, bool resend,
                       session_counters *counters) {
    if (q->moved || q->first == q->sent_size) q->moved_tick = tick;
    q->moved = false;
    size_t offset = resend ? q->resume : q->sent_size;
    if (offset == q->packed.size) {
        pack_int(w, 0);
        pack_array(w, 0);
        return;
    }
    int64_t number = resend ? q->resume_number : q->sent;
    pack_int(w, number);
    size_t list = pack_array_open(w), count = write_events(q, w, tick, &offset, counters);
    pack_array_close(w, list, count);
    q->resume = offset;
    q->resume_number = number + (int64_t)count;
    if (offset == q->packed.size) event_queue_rewind(q);
}
