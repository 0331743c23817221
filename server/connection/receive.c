// From a client's bytes to what they ask for.
#include "state.h"

enum { PONG_BYTES = 16 };

static const session_request nothing = {.type = SESSION_NOTHING};

static bool within_rate(session *s, unsigned channel, size_t size, int64_t now_us) {
    const network_settings *limits = &s->hub->settings;
    return token_bucket_take(&s->messages[channel], limits->messages_per_s, 1, 1, now_us) &&
           token_bucket_take(&s->bytes[channel], limits->bytes_per_s, 1, size, now_us);
}

static session_request drop(session *s, session_drop why) {
    session_count_drop(s, why);
    return nothing;
}

static session_request take_input(session *s, pack_reader *r, int64_t now_us) {
    input_message message;
    if (!input_read(r, &message)) return drop(s, DROP_MALFORMED);
    // Inputs are on another channel than the join, and may overtake it.
    if (s->viewer) viewer_receive(s->viewer, &message, now_us);
    return nothing;
}

static session_request take_ping(session *s, unsigned channel, pack_reader *r) {
    int64_t number;
    if (!number_read(r, &number)) return drop(s, DROP_MALFORMED);
    pack_writer w = session_compose(s, PONG_BYTES);
    number_write(&w, MESSAGE_PONG, number);
    session_send(s, channel, &w);
    return nothing;
}

static session_request take_map_request(session *s, pack_reader *r) {
    int64_t index;
    if (!number_read(r, &index)) return drop(s, DROP_MALFORMED);
    if (!s->room || !setup_send_chunk(&s->room->setup, s, index)) return drop(s, DROP_UNEXPECTED);
    return nothing;
}

static session_request take_game_message(session *s, pack_reader *r, int64_t now_us) {
    const network_settings *limits = &s->hub->settings;
    game_message message;
    if (!game_read(r, &message)) return drop(s, DROP_MALFORMED);
    if (!s->viewer) return drop(s, DROP_UNEXPECTED);
    if (message.bytes.size > limits->game_message_bytes ||
        !token_bucket_take(&s->game_messages, limits->game_messages_per_s, 1, 1, now_us))
        return drop(s, DROP_GAME_MESSAGE);
    room_relay(s->room, s->viewer, message);
    return nothing;
}

static session_request take_join(session *s, pack_reader *r) {
    session_request request = {.type = SESSION_JOIN};
    if (!join_read(r, &request.choice)) return drop(s, DROP_MALFORMED);
    return s->room && s->player_id ? request : drop(s, DROP_UNEXPECTED);
}

static session_request take_camera(session *s, pack_reader *r) {
    session_request request = {.type = SESSION_CAMERA};
    if (!camera_read(r, &request.camera)) return drop(s, DROP_MALFORMED);
    return s->room && !s->player_id ? request : drop(s, DROP_UNEXPECTED);
}

// Whatever reason the client gives, to the server it has left.
static session_request take_goodbye(session *s, pack_reader *r) {
    close_read(r, &s->ending);
    s->ending.reason = CLOSE_LEFT;
    s->hub->counters.closed[CLOSE_LEFT]++;
    s->state = CLOSED;
    return nothing;
}

static session_request dispatch(session *s, unsigned channel, const uint8_t *body, size_t size,
                                int64_t now_us) {
    if (s->viewer) event_queue_prefetch(&s->viewer->events);
    pack_reader r;
    message_type type = message_open(s->hub->unpacker, body, size, &r);
    // A download runs as fast as the link allows, and has a limit of its own.
    if (type == MESSAGE_MAP_REQUEST) return take_map_request(s, &r);
    if (!within_rate(s, channel, size, now_us)) return drop(s, DROP_RATE);
    switch (type) {
    case MESSAGE_INPUT: return take_input(s, &r, now_us);
    case MESSAGE_PING: return take_ping(s, channel, &r);
    case MESSAGE_JOIN: return take_join(s, &r);
    case MESSAGE_GAME: return take_game_message(s, &r, now_us);
    case MESSAGE_CAMERA: return take_camera(s, &r);
    case MESSAGE_GOODBYE: return take_goodbye(s, &r);
    default: return drop(s, read_ok(&r) ? DROP_UNEXPECTED : DROP_MALFORMED);
    }
}

static session_request take_proof(session *s, const uint8_t *body, size_t size) {
    pack_reader r;
    message_type type = message_open(s->hub->unpacker, body, size, &r);
    if (type == MESSAGE_GOODBYE) return take_goodbye(s, &r);
    if (type != MESSAGE_PROOF) {
        session_close(s, CLOSE_MALFORMED, "the challenge must be answered with a proof");
        return drop(s, DROP_MALFORMED);
    }
    s->state = PROVEN;
    return (session_request){.type = SESSION_ADMIT};
}

session_request session_receive(session *s, unsigned channel, const uint8_t *bytes, size_t size,
                                int64_t now_us) {
    prefetch(s, offsetof(session, identity));
    if (s->viewer) viewer_prefetch(s->viewer);
    if (s->state == CLOSED) return nothing;
    if (channel >= CHANNEL_COUNT || (s->state != PROVEN && channel != CHANNEL_CONTROL))
        return drop(s, DROP_UNEXPECTED);
    if (size > MAX_CLIENT_MESSAGE_BYTES) {
        if (s->state != PROVEN)
            session_close(s, CLOSE_MALFORMED, "a message may have at most 1200 bytes");
        return drop(s, DROP_OVERSIZED);
    }
    if (s->state == AWAITING_HELLO) {
        handshake_greet(s, bytes, size);
        return nothing;
    }

    uint8_t body[MAX_CLIENT_MESSAGE_BYTES];
    size_t body_size = 0;
    seal_result result = seal_open(&s->seal, channel, bytes, size, body, &body_size);
    if (result != SEAL_OK) {
        if (s->state == AWAITING_PROOF)
            session_close(s, CLOSE_BAD_PROOF, "the proof is not sealed with the ticket's key");
        return drop(s, result == SEAL_REPLAYED ? DROP_REPLAYED : DROP_FORGED);
    }
    // Only now is the message known to be the client's, so forgeries cannot use up its allowance.
    s->heard_us = now_us;
    if (s->state == AWAITING_PROOF) return take_proof(s, body, body_size);
    return dispatch(s, channel, body, body_size, now_us);
}
