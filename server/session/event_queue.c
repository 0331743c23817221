#include "event_queue.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEAD_BYTES = offsetof(packed_event, body),
    FRAME_BYTES = 2,      // the array header and the age, typically
    MAX_FRAME_BYTES = 10, // and at most
};

void event_pack(packed_event *out, const lockon_event *event) {
    pack_writer w = pack_into(out->body, sizeof out->body);
    out->tick = event->tick;
    out->sent_tick = 0;
    out->value_count = (uint8_t)event_write_body(&w, event);
    out->size = (uint8_t)w.size;
}

static size_t stored_size(const packed_event *event) {
    size_t alignment = _Alignof(packed_event);
    return (HEAD_BYTES + event->size + alignment - 1) / alignment * alignment;
}

static packed_event *event_at(const event_queue *q, size_t offset) {
    return (packed_event *)(q->bytes + offset);
}

void event_queue_free(event_queue *q) {
    free(q->bytes);
    *q = (event_queue){0};
}

bool event_queue_push(event_queue *q, const packed_event *event, size_t limit_bytes) {
    size_t wire_bytes = (size_t)event->size + FRAME_BYTES;
    if (q->backlog_bytes + wire_bytes > limit_bytes) return false;
    if (q->size + sizeof *event > q->capacity) {
        size_t capacity = 2 * q->capacity + 4 * sizeof *event;
        uint8_t *bytes = realloc(q->bytes, capacity);
        if (!bytes) return false;
        q->bytes = bytes;
        q->capacity = capacity;
    }
    memcpy(q->bytes + q->size, event, HEAD_BYTES + event->size);
    q->size += stored_size(event);
    q->backlog_bytes += wire_bytes;
    q->unsent_bytes += wire_bytes;
    return true;
}

bool event_queue_acknowledge(event_queue *q, int64_t count) {
    if (count > q->sent) return false;
    if (count <= q->acknowledged) return true;
    size_t done = 0;
    for (; q->acknowledged < count; q->acknowledged++) {
        const packed_event *event = event_at(q, done);
        q->backlog_bytes -= (size_t)event->size + FRAME_BYTES;
        done += stored_size(event);
    }
    q->size -= done;
    q->sent_size -= done;
    memmove(q->bytes, q->bytes + done, q->size);
    return true;
}

lockon_tick event_queue_wait_ticks(const event_queue *q, lockon_tick tick) {
    return q->sent_size ? tick - event_at(q, 0)->sent_tick : 0;
}

void event_queue_write(event_queue *q, pack_writer *w, lockon_tick tick, bool resend,
                       session_counters *counters) {
    size_t offset = resend ? 0 : q->sent_size, count = 0;
    if (offset == q->size) {
        pack_int(w, 0);
        pack_array(w, 0);
        return;
    }
    pack_int(w, resend ? q->acknowledged : q->sent);
    size_t list = pack_array_open(w);
    for (; offset < q->size; count++) {
        packed_event *event = event_at(q, offset);
        if ((size_t)event->size + MAX_FRAME_BYTES > w->capacity - w->size) break;
        pack_array(w, 1 + (size_t)event->value_count);
        pack_int(w, tick - event->tick);
        pack_raw(w, event->body, event->size);
        offset += stored_size(event);
        if (offset <= q->sent_size) {
            counters->events_resent++;
            continue;
        }
        event->sent_tick = tick;
        q->sent_size = offset;
        q->unsent_bytes -= (size_t)event->size + FRAME_BYTES;
        q->sent++;
        counters->events_sent++;
    }
    pack_array_close(w, list, count);
}
