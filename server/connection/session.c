#include "connection/session.h"

#include <assert.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/prefetch.h"
#include "base/text.h"
#include "base/token_bucket.h"
#include "connection/congestion.h"
#include "handshake.h"

const name_list session_drop_names = NAME_LIST(SESSION_DROPS);
const name_list move_result_names = NAME_LIST(MOVE_RESULTS);

enum { CLOSE_MESSAGE_BYTES = MAX_CAUSE_BYTES + 64, PONG_BYTES = 16 };

typedef enum session_state { AWAITING_HELLO, AWAITING_PROOF, PROVEN, CLOSED } session_state;

struct session {
    session_hub *hub;
    uint32_t connection;
    session_state state;
    size_t packet_limit_bytes;
    int64_t heard_us; // the last sealed message, or else the start
    uint64_t sent_bytes;
    token_bucket messages[CHANNEL_COUNT], bytes[CHANNEL_COUNT], game_messages;
    seal seal;
    peer peer;
    close_message ending;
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
    seal_wipe(&s->seal, sizeof s->seal);
    free(s);
}

bool session_is_closed(const session *s) {
    return s->state == CLOSED;
}

const close_message *session_ending(const session *s) {
    return &s->ending;
}

const ticket_claims *session_identity(const session *s) {
    return &s->peer.identity;
}

bool session_has_ticket(const session *s) {
    return s->peer.has_ticket;
}

uint32_t session_features(const session *s) {
    return s->peer.features;
}

void session_count_drop(session *s, session_drop drop) {
    s->hub->counters.dropped[drop]++;
}

// A schedule starts with its round keys, which are all of it that some versions of libsodium use.
static void prefetch_with(const session *s, const seal_schedule *schedule) {
    prefetch(s, offsetof(session, seal.send_schedule));
    prefetch(schedule, sizeof *schedule / 2);
}

void session_prefetch_receiving(const session *s) {
    prefetch_with(s, &s->seal.receive_schedule);
}

void session_prefetch_sending(const session *s) {
    prefetch_with(s, &s->seal.send_schedule);
    prefetch(&s->peer, offsetof(peer, identity));
}

// ---- Sending

size_t session_snapshot_bytes(const session *s) {
    size_t setting = s->hub->settings.snapshot_bytes, limit = s->packet_limit_bytes;
    return (setting < limit ? setting : limit) - SEAL_OVERHEAD_BYTES;
}

uint64_t session_sent_bytes(const session *s) {
    return s->sent_bytes;
}

pack_writer session_compose(session *s, size_t capacity) {
    session_hub *hub = s->hub;
    if (!ARRAY_RESERVE(hub->outbox, hub->outbox_capacity, capacity + SEAL_OVERHEAD_BYTES))
        return (pack_writer){.overflowed = true};
    return pack_into(hub->outbox + SEAL_HEADER_BYTES, capacity);
}

static void transmit(session *s, unsigned channel, const uint8_t *bytes, size_t size) {
    s->sent_bytes += size + DATAGRAM_OVERHEAD_BYTES;
    s->hub->network.send(s->hub->network.context, s->connection, (uint8_t)channel, bytes, size);
}

static bool seal_and_send(session *s, unsigned channel, const pack_writer *w) {
    if (w->overflowed) return false;
    uint8_t *outbox = s->hub->outbox;
    assert(w->bytes == outbox + SEAL_HEADER_BYTES);
    size_t size = seal_close(&s->seal, channel, outbox, w->size);
    if (size) transmit(s, channel, outbox, size);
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
    pack_writer w = session_compose(s, CLOSE_MESSAGE_BYTES);
    if (s->state == PROVEN) {
        close_write(&w, MESSAGE_GOODBYE, reason, cause);
        seal_and_send(s, CHANNEL_CONTROL, &w);
    } else { // a client without the right key must still be able to read why
        close_write(&w, MESSAGE_REFUSAL, reason, cause);
        if (!w.overflowed) transmit(s, CHANNEL_CONTROL, w.bytes, w.size);
    }
    s->state = CLOSED;
    s->ending.reason = reason;
    text_copy(s->ending.cause, sizeof s->ending.cause, cause);
    s->hub->counters.closed[reason]++;
}

void session_check(session *s, int64_t now_us) {
    const network_settings *limits = &s->hub->settings;
    float silent_s = (float)(now_us - s->heard_us) * 1e-6f;
    if (s->state != PROVEN && silent_s > limits->handshake_timeout_s)
        session_close(s, CLOSE_TIMED_OUT, "the handshake took too long");
    else if (s->state == PROVEN && silent_s > limits->silence_timeout_s)
        session_close(s, CLOSE_TIMED_OUT, "the server heard nothing from this client for too long");
}

// ---- Receiving

static bool within_rate(session *s, unsigned channel, size_t size, int64_t now_us) {
    const network_settings *limits = &s->hub->settings;
    return token_bucket_take(&s->messages[channel], limits->messages_per_s, 1, 1, now_us) &&
           token_bucket_take(&s->bytes[channel], limits->bytes_per_s, 1, size, now_us);
}

bool session_is_newest(session *s, unsigned channel, const uint8_t *bytes, size_t size) {
    return s->state == PROVEN && channel < CHANNEL_COUNT && size <= MAX_CLIENT_MESSAGE_BYTES &&
           seal_is_newest(&s->seal, channel, bytes, size, s->hub->inbox);
}

bool session_allow_game_message(session *s, size_t size, int64_t now_us) {
    const network_settings *limits = &s->hub->settings;
    return size <= limits->game_message_bytes &&
           token_bucket_take(&s->game_messages, limits->game_messages_per_s, 1, 1, now_us);
}

static session_request_type drop(session *s, session_drop why) {
    session_count_drop(s, why);
    return SESSION_NOTHING;
}

static session_request_type take_hello(session *s, byte_span hello) {
    uint8_t bytes[CHALLENGE_BYTES];
    pack_writer challenge = pack_into(bytes, sizeof bytes);
    close_message refusal;
    if (handshake_answer(s->hub, hello, &s->peer, &s->seal, &challenge, &refusal)) {
        s->state = AWAITING_PROOF;
        transmit(s, CHANNEL_CONTROL, challenge.bytes, challenge.size);
    } else {
        session_close(s, refusal.reason, refusal.cause);
    }
    return SESSION_NOTHING;
}

static session_request_type take_ping(session *s, unsigned channel, pack_reader *r) {
    int64_t number;
    if (!number_read(r, &number)) return drop(s, DROP_MALFORMED);
    pack_writer w = session_compose(s, PONG_BYTES);
    number_write(&w, MESSAGE_PONG, number);
    session_send(s, channel, &w);
    return SESSION_NOTHING;
}

// Whatever reason the client gives, to the server it has left.
static session_request_type take_goodbye(session *s, pack_reader *r) {
    close_read(r, &s->ending);
    s->ending.reason = CLOSE_LEFT;
    s->hub->counters.closed[CLOSE_LEFT]++;
    s->state = CLOSED;
    return SESSION_NOTHING;
}

static session_request_type pass_on(session *s, session_request_type type, bool well_formed) {
    return well_formed ? type : drop(s, DROP_MALFORMED);
}

static session_request_type dispatch(session *s, unsigned channel, size_t size, int64_t now_us,
                                     session_request *out) {
    if (input_read_directly((byte_span){s->hub->inbox, size}, &out->input))
        return within_rate(s, channel, size, now_us) ? SESSION_INPUT : drop(s, DROP_RATE);
    pack_reader r;
    message_type type = message_open(s->hub->unpacker, s->hub->inbox, size, &r);
    // A download runs as fast as the link allows, and has a limit of its own.
    if (type == MESSAGE_MAP_REQUEST)
        return pass_on(s, SESSION_MAP_CHUNK, number_read(&r, &out->chunk_index));
    if (!within_rate(s, channel, size, now_us)) return drop(s, DROP_RATE);
    switch (type) {
    case MESSAGE_INPUT: return pass_on(s, SESSION_INPUT, input_read(&r, &out->input));
    case MESSAGE_JOIN:
        out->choice = (choose_command){0};
        return pass_on(s, SESSION_JOIN, join_read(&r, &out->choice));
    case MESSAGE_GAME: return pass_on(s, SESSION_GAME_MESSAGE, game_read(&r, &out->game));
    case MESSAGE_CAMERA:
        out->camera = (stream_camera){0};
        return pass_on(s, SESSION_CAMERA, camera_read(&r, &out->camera));
    case MESSAGE_PING: return take_ping(s, channel, &r);
    case MESSAGE_GOODBYE: return take_goodbye(s, &r);
    default: return drop(s, read_ok(&r) ? DROP_UNEXPECTED : DROP_MALFORMED);
    }
}

static session_request_type take_proof(session *s, size_t size) {
    pack_reader r;
    message_type type = message_open(s->hub->unpacker, s->hub->inbox, size, &r);
    if (type == MESSAGE_GOODBYE) return take_goodbye(s, &r);
    if (type != MESSAGE_PROOF) {
        session_close(s, CLOSE_MALFORMED, "the challenge must be answered with a proof");
        return drop(s, DROP_MALFORMED);
    }
    s->state = PROVEN;
    return SESSION_ADMIT;
}

static session_request_type receive(session *s, unsigned channel, const uint8_t *bytes, size_t size,
                                    int64_t now_us, session_request *out) {
    if (s->state == CLOSED) return SESSION_NOTHING;
    if (channel >= CHANNEL_COUNT || (s->state != PROVEN && channel != CHANNEL_CONTROL))
        return drop(s, DROP_UNEXPECTED);
    if (size > MAX_CLIENT_MESSAGE_BYTES) {
        if (s->state != PROVEN)
            session_close(s, CLOSE_MALFORMED, "a message may have at most 1200 bytes");
        return drop(s, DROP_OVERSIZED);
    }
    if (s->state == AWAITING_HELLO) return take_hello(s, (byte_span){bytes, size});

    size_t body_size = 0;
    seal_result result = seal_open(&s->seal, channel, bytes, size, s->hub->inbox, &body_size);
    if (result != SEAL_OK) {
        if (s->state == AWAITING_PROOF)
            session_close(s, CLOSE_BAD_PROOF, "the proof is not sealed with the ticket's key");
        return drop(s, result == SEAL_REPLAYED ? DROP_REPLAYED : DROP_FORGED);
    }
    // Only now is the message known to be the client's, so forgeries cannot use up its allowance.
    s->heard_us = now_us;
    if (s->state == AWAITING_PROOF) return take_proof(s, body_size);
    return dispatch(s, channel, body_size, now_us, out);
}

void session_receive(session *s, unsigned channel, const uint8_t *bytes, size_t size,
                     int64_t now_us, session_request *out) {
    out->type = receive(s, channel, bytes, size, now_us, out);
}
