#include "event_queue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct packed_event {
    uint32_t tick, sent_tick; // their low bits; the second is when it last went out
    uint16_t bits;
    union {
        uint8_t value_count; // plain
        uint8_t form;        // compact
    };
    bool own;                                                  // its player caused it
    uint8_t body[MAX_COMPACT_EVENT_BYTES + BIT_PADDING_BYTES]; // a queue stores only what is used
} packed_event;

enum {
    HEAD_BYTES = offsetof(packed_event, body),
    FRAME_BYTES = 2,                // the array header and the age, typically
    MAX_FRAME_BYTES = 10,           // and at most
    KEPT_CAPACITY_BYTES = 32 << 10, // a larger queue shrinks as it drains
};

_Static_assert((int)MOST_EVENTS_FRAME_BITS <= LEAST_EVENTS_BITS, "either coding's frame fits");

static void pack_body(shared_event *out, const lockon_event *event) {
    pack_writer w = pack_into(out->body, sizeof out->body);
    out->value_count = (uint8_t)event_write_body(&w, event);
    out->size = (uint8_t)w.size;
}

void event_share(shared_event *out, const lockon_event *event) {
    out->tick = (uint32_t)event->tick;
    out->size = 0;
    event_flatten(event, &out->flat);
    if (out->flat.form == FORM_PLAIN) pack_body(out, event);
}

static size_t stored_size(const packed_event *event) {
    size_t alignment = _Alignof(packed_event);
    return (HEAD_BYTES + bytes_for(event->bits) + alignment - 1) / alignment * alignment;
}

static size_t wire_size(const packed_event *event) {
    return bytes_for(event->bits) + FRAME_BYTES;
}

static packed_event *event_at(const event_queue *q, size_t offset) {
    return (packed_event *)(q->packed.data + offset);
}

void event_queue_free(event_queue *q) {
    buffer_free(&q->packed);
    free(q->memory);
    *q = (event_queue){0};
}

static void pack_plain(packed_event *out, shared_event *shared) {
    if (!shared->size) {
        lockon_event event;
        event_unflatten(&shared->flat, 0, &event);
        pack_body(shared, &event);
    }
    out->bits = (uint16_t)(8 * shared->size);
    out->value_count = shared->value_count;
    memcpy(out->body, shared->body, shared->size);
}

static void pack_compact(packed_event *out, const shared_event *shared, event_memory *memory) {
    bit_writer w = bit_writer_at(out->body);
    if (shared->flat.form == FORM_PLAIN)
        compact_write_plain_event(&w, (byte_span){shared->body, shared->size}, shared->value_count);
    else
        compact_write_event(&w, memory, &shared->flat);
    out->bits = (uint16_t)bits_written(&w);
    out->form = shared->flat.form;
}

bool event_queue_push(event_queue *q, shared_event *shared, bool own) {
    bool plain = q->coding == CODING_PLAIN;
    if (!plain && !q->memory) q->memory = calloc(1, sizeof *q->memory);
    if ((!plain && !q->memory) || !buffer_reserve(&q->packed, sizeof(packed_event))) return false;
    packed_event *event = event_at(q, q->packed.size);
    event->tick = shared->tick;
    event->sent_tick = 0;
    event->own = own;
    if (plain)
        pack_plain(event, shared);
    else
        pack_compact(event, shared, q->memory);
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

// The events that one snapshot takes.
typedef struct event_run {
    size_t offset;  // of the next
    int64_t number; // likewise
    uint32_t tick;
    session_counters *counters;
} event_run;

static void note_sent(event_queue *q, event_run *run, packed_event *event) {
    event->sent_tick = run->tick;
    run->offset += stored_size(event);
    run->number++;
    if (run->offset <= q->sent_size) {
        run->counters->events_resent++;
        return;
    }
    q->sent_size = run->offset;
    q->unsent_bytes -= wire_size(event);
    q->sent++;
    run->counters->events_sent++;
}

static size_t write_plain(event_queue *q, event_run *run, uint8_t *bytes, size_t room_bits) {
    pack_writer w = pack_into(bytes, room_bits / 8);
    int64_t first = run->number;
    pack_int(&w, run->offset < q->packed.size ? first : 0);
    size_t list = pack_array_open(&w);
    while (run->offset < q->packed.size) {
        packed_event *event = event_at(q, run->offset);
        if ((size_t)event->bits / 8 + MAX_FRAME_BYTES > w.capacity - w.size) break;
        pack_array(&w, 1 + (size_t)event->value_count);
        pack_int(&w, run->tick - event->tick);
        pack_raw(&w, event->body, event->bits / 8);
        note_sent(q, run, event);
    }
    pack_array_close(&w, list, (size_t)(run->number - first));
    return 8 * w.size;
}

static size_t write_compact(event_queue *q, event_run *run, uint8_t *bytes, size_t room_bits) {
    if (run->offset == q->packed.size) return 0;
    bit_writer w = bit_writer_at(bytes);
    int64_t first = run->number;
    compact_write_first_event(&w, first, q->acknowledged, q->sent);
    event_cursor cursor = {0};
    while (run->offset < q->packed.size) {
        packed_event *event = event_at(q, run->offset);
        event_cursor next = cursor;
        bit_word head = compact_event_head(&next, event->form, run->tick - event->tick);
        if (bits_written(&w) + head.count + event->bits + LONGEST_CODE_BITS > room_bits) break;
        cursor = next;
        put_word(&w, head);
        put_string(&w, event->body, event->bits);
        note_sent(q, run, event);
    }
    put_word(&w, compact_events_end(&cursor));
    return run->number > first ? bits_written(&w) : 0;
}

uint32_t event_queue_write(event_queue *q, uint8_t *bytes, size_t room_bits, lockon_tick tick,
                           bool resend, session_counters *counters) {
    assert(room_bits >= LEAST_EVENTS_BITS);
    if (q->moved || q->first == q->sent_size) q->moved_tick = tick;
    q->moved = false;
    event_run run = {resend ? q->resume : q->sent_size, resend ? q->resume_number : q->sent,
                     (uint32_t)tick, counters};
    bool any = run.offset < q->packed.size;
    size_t bits = q->coding == CODING_PLAIN ? write_plain(q, &run, bytes, room_bits)
                                            : write_compact(q, &run, bytes, room_bits);
    if (!any) return (uint32_t)bits;
    q->resume = run.offset;
    q->resume_number = run.number;
    if (run.offset == q->packed.size) event_queue_rewind(q);
    return (uint32_t)bits;
}
