#include <stdlib.h>

#include "base/text.h"
#include "state.h"

const name_list session_drop_names = NAME_LIST(SESSION_DROPS);

enum {
    CLOSE_MESSAGE_BYTES = MAX_CAUSE_BYTES + 64,
    FIRST_OUTBOX_BYTES = 2048,
};

bool session_hub_init(session_hub *hub) {
    *hub = (session_hub){.unpacker = unpacker_create()};
    return hub->unpacker != NULL;
}

void session_hub_free(session_hub *hub) {
    unpacker_destroy(hub->unpacker);
    free(hub->outbox);
    *hub = (session_hub){0};
}

session *session_create(session_hub *hub, uint32_t connection, size_t packet_limit_bytes,
                        int64_t now_us) {
    session *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    s->hub = hub;
    s->connection = connection;
    s->packet_limit_bytes = packet_limit_bytes;
    s->heard_us = now_us;
    return s;
}

void session_destroy(session *s) {
    if (!s) return;
    if (s->room) room_remove(s->room, s);
    seal_wipe(&s->seal, sizeof s->seal);
    free(s);
}

pack_writer session_compose(session *s, size_t capacity) {
    session_hub *hub = s->hub;
    size_t needed = capacity + SEAL_OVERHEAD_BYTES;
    if (needed > hub->outbox_capacity) {
        needed += FIRST_OUTBOX_BYTES;
        uint8_t *outbox = malloc(needed);
        if (!outbox) return (pack_writer){.overflowed = true};
        free(hub->outbox);
        hub->outbox = outbox;
        hub->outbox_capacity = needed;
    }
    return pack_into(hub->outbox + SEAL_HEADER_BYTES, capacity);
}

static bool seal_and_send(session *s, unsigned channel, const pack_writer *w) {
    session_hub *hub = s->hub;
    size_t size = w->overflowed ? 0 : seal_close(&s->seal, channel, hub->outbox, w->size);
    if (size)
        hub->network.send(hub->network.context, s->connection, (uint8_t)channel, hub->outbox, size);
    return size != 0;
}

void session_send(session *s, unsigned channel, const pack_writer *w) {
    if (s->state == PROVEN && !seal_and_send(s, channel, w))
        session_close(s, CLOSE_SERVER_FAULT, "the server could not write a message");
}

void session_send_copy(session *s, const pack_writer *w) {
    pack_writer copy = session_compose(s, w->size);
    pack_raw(&copy, w->bytes, w->size);
    copy.overflowed |= w->overflowed;
    session_send(s, CHANNEL_CONTROL, &copy);
}

void session_send_stream(session *s, const uint8_t *frames, size_t size) {
    size_t capacity = size + 16;
    if (capacity + SEAL_OVERHEAD_BYTES > MAX_SERVER_MESSAGE_BYTES) {
        session_close(s, CLOSE_SERVER_FAULT, "a frame of the stream is larger than a message");
        return;
    }
    pack_writer w = session_compose(s, capacity);
    frames_write(&w, (byte_span){frames, size});
    session_send(s, CHANNEL_CONTROL, &w);
}

void session_close(session *s, close_reason reason, const char *cause) {
    if (s->state == CLOSED) return;
    session_hub *hub = s->hub;
    pack_writer w = session_compose(s, CLOSE_MESSAGE_BYTES);
    if (s->state == PROVEN) {
        close_write(&w, MESSAGE_GOODBYE, reason, cause);
        seal_and_send(s, CHANNEL_CONTROL, &w);
    } else { // a client without the right key must still be able to read why
        close_write(&w, MESSAGE_REFUSAL, reason, cause);
        if (!w.overflowed)
            hub->network.send(hub->network.context, s->connection, CHANNEL_CONTROL, w.bytes,
                              w.size);
    }
    s->state = CLOSED;
    s->ending.reason = reason;
    text_copy(s->ending.cause, sizeof s->ending.cause, cause);
    hub->counters.closed[reason]++;
}

void session_check(session *s, int64_t now_us) {
    const network_settings *limits = &s->hub->settings;
    float silent_s = (float)(now_us - s->heard_us) * 1e-6f;
    if (s->state != PROVEN && silent_s > limits->handshake_timeout_s)
        session_close(s, CLOSE_TIMED_OUT, "the handshake took too long");
    else if (s->state == PROVEN && silent_s > limits->silence_timeout_s)
        session_close(s, CLOSE_TIMED_OUT, "the server heard nothing from this client for too long");
}

bool session_is_closed(const session *s) {
    return s->state == CLOSED;
}

const close_message *session_ending(const session *s) {
    return &s->ending;
}

const ticket_claims *session_identity(const session *s) {
    return &s->identity;
}

bool session_has_ticket(const session *s) {
    return s->has_ticket;
}
