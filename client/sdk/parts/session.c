// The handshake runs hello, challenge, proof, welcome, join.
#include "session.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "shared.h"
#include "sized.h"

enum { ANSWER_TIMEOUT_MS = 5000, SILENCE_TIMEOUT_MS = 10000, PING_INTERVAL_US = 500000 };
enum { MAX_PLAIN_BYTES = MAX_CLIENT_MESSAGE_BYTES - SEAL_OVERHEAD_BYTES };

static void send_raw(client_session *s, unsigned channel, const uint8_t *bytes, size_t size) {
    assert(size <= MAX_CLIENT_MESSAGE_BYTES);
    s->status.bytes_sent += size;
    s->spoke_us = s->now_us;
    s->send(s->context, channel, bytes, size);
}

pack_writer *outgoing_begin(outgoing *out) {
    out->w = pack_into(out->bytes + SEAL_HEADER_BYTES, MAX_PLAIN_BYTES);
    return &out->w;
}

void outgoing_send(client_session *s, outgoing *out, unsigned channel) {
    if (session_has_ended(s) || s->handshake.step < AWAIT_WELCOME || out->w.overflowed) return;
    size_t size = seal_close(&s->seal, channel, out->bytes, out->w.size);
    if (size) send_raw(s, channel, out->bytes, size);
}

void session_note_end(client_session *s, const char *reason, const char *cause) {
    if (session_has_ended(s)) return;
    s->status.state = LOCKON_CLIENT_CLOSED;
    text_copy(s->reason, sizeof s->reason, reason);
    error_set(&s->cause, "%s", cause[0] ? cause : reason);
}

void session_fail(client_session *s, close_reason reason, const char *format, ...) {
    char cause[MAX_CAUSE_BYTES];
    lockon_error written;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    text_copy(cause, sizeof cause, written.message);

    outgoing out;
    close_write(outgoing_begin(&out), MESSAGE_GOODBYE, reason, cause);
    outgoing_send(s, &out, CHANNEL_CONTROL);
    session_note_end(s, name_of(&close_reason_names, reason), cause);
}

static bool copy_name(char out[LOCKON_NAME_BYTES], const char *what, const char *text,
                      lockon_error *error) {
    if (!text || (text_is_utf8(text, strlen(text)) && text_copy(out, LOCKON_NAME_BYTES, text)))
        return true;
    return error_fail(error, "a %s is at most %d bytes of UTF-8", what, LOCKON_NAME_BYTES - 1);
}

static bool prepare_hello(client_session *s, const lockon_client_options *options,
                          lockon_error *error) {
    handshake *h = &s->handshake;
    h->hello = (hello_message){.version = PROTOCOL_VERSION,
                               .features = FEATURE_ALL,
                               .spectator = options->spectator,
                               .arena = options->arena};
    if (seal_has_aes()) h->hello.features |= FEATURE_AES;
    seal_random(h->hello.nonce, sizeof h->hello.nonce);
    if (options->arena > MAX_ARENAS)
        return error_fail(error, "arenas are numbered from 1 to %d", MAX_ARENAS);
    if (!copy_name(h->hello.name, "name", options->name, error) ||
        !copy_name(h->hello.arena_name, "arena name", options->arena_name, error) ||
        !copy_name(s->class_name, "class name", options->class_name, error))
        return false;
    if (!options->ticket || !options->ticket[0]) return true;
    if (!ticket_split(options->ticket, h->ticket, h->key, error)) return false;
    h->hello.ticket = (byte_span){(const uint8_t *)h->ticket, strlen(h->ticket)};
    return true;
}

bool session_prepare(client_session *s, const client_plan *plan, int64_t now_us,
                     lockon_error *error) {
    assert(plan->send);
    s->send = plan->send;
    s->context = plan->context;
    s->timeout_ms = plan->options.timeout_ms;
    s->status.reason = s->reason;
    s->status.cause = s->cause.message;
    s->created_us = s->now_us = s->heard_us = s->spoke_us = now_us;
    const char *address = plan->options.address;
    text_copy(s->address, sizeof s->address, address ? address : "the server");
    s->owns_shared = !plan->shared;
    s->shared = s->owns_shared ? client_shared_create() : plan->shared;
    if (!s->shared) return error_fail(error, "out of memory");
    if (!prepare_hello(s, &plan->options, error)) return false;
    if (plan->plain_snapshots) s->handshake.hello.features &= ~(uint32_t)FEATURE_COMPACT;
    return true;
}

void session_release(client_session *s) {
    shared_release(s->shared, s->summary);
    if (s->owns_shared) client_shared_destroy(s->shared);
    seal_wipe(&s->handshake, sizeof s->handshake);
    seal_wipe(&s->seal, sizeof s->seal);
}

static pack_writer write_hello(const client_session *s, uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES]) {
    pack_writer w = pack_into(bytes, MAX_CLIENT_MESSAGE_BYTES);
    hello_write(&w, &s->handshake.hello);
    return w;
}

void session_greet(client_session *s, size_t packet_limit_bytes, int64_t now_us) {
    if (session_has_ended(s) || s->handshake.step != AWAIT_CONNECTION) return;
    s->packet_limit_bytes = packet_limit_bytes;
    s->heard_us = now_us;
    s->handshake.step = AWAIT_CHALLENGE;
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
    send_raw(s, CHANNEL_CONTROL, bytes, write_hello(s, bytes).size);
}

static void take_challenge(client_session *s, const challenge_message *challenge,
                           const uint8_t *bytes, size_t size) {
    handshake *h = &s->handshake;
    // Or anyone on the path could strip the seal from a ticket holder's connection.
    if (h->hello.ticket.size && challenge->suite == SEAL_OPEN) {
        session_note_end(s, name_of(&close_reason_names, CLOSE_BAD_TICKET),
                         "the server has no secret to check the ticket with; join without one");
        return;
    }
    if (challenge->suite == SEAL_AES && !(h->hello.features & FEATURE_AES)) {
        session_fail(s, CLOSE_MALFORMED, "the server chose a suite that was not offered");
        return;
    }
    uint8_t hello[MAX_CLIENT_MESSAGE_BYTES];
    seal_handshake said = {hello, bytes, write_hello(s, hello).size, size};
    seal_start(&s->seal, challenge->suite, SEAL_CLIENT, h->key, &said);
    seal_wipe(h->key, sizeof h->key);
    h->step = AWAIT_WELCOME;

    outgoing out;
    message_begin(outgoing_begin(&out), MESSAGE_PROOF, 0);
    outgoing_send(s, &out, CHANNEL_CONTROL);
}

static void take_unsealed(client_session *s, const uint8_t *bytes, size_t size) {
    pack_reader r;
    message_type type = message_open(shared_unpacker(s->shared), bytes, size, &r);
    close_message refusal;
    challenge_message challenge;
    if (type == MESSAGE_REFUSAL && close_read(&r, &refusal)) {
        session_note_end(s, name_of(&close_reason_names, refusal.reason), refusal.cause);
    } else if (s->handshake.step != AWAIT_CHALLENGE) {
        s->ignored++;
    } else if (type == MESSAGE_CHALLENGE && challenge_read(&r, &challenge)) {
        take_challenge(s, &challenge, bytes, size);
    } else {
        session_fail(s, CLOSE_MALFORMED, "the server does not speak Lockon's protocol %d",
                     PROTOCOL_VERSION);
    }
}

// Until the welcome, a sealed message starts with the zero of a small counter, and no array does.
static bool is_unsealed(const client_session *s, const uint8_t *bytes, size_t size) {
    handshake_step step = s->handshake.step;
    return step == AWAIT_CHALLENGE || (step == AWAIT_WELCOME && size > 0 && bytes[0] != 0);
}

bool session_unseal(client_session *s, unsigned channel, const uint8_t *bytes, size_t size,
                    int64_t now_us, message_type *type, pack_reader *r) {
    if (session_has_ended(s) || s->handshake.step == AWAIT_CONNECTION) return false;
    s->status.bytes_received += size;
    if (is_unsealed(s, bytes, size)) {
        take_unsealed(s, bytes, size);
        if (s->handshake.step == AWAIT_WELCOME && !s->ignored) s->heard_us = now_us;
        return false;
    }
    uint8_t *body = shared_scratch(s->shared, size);
    size_t body_size;
    if (!body || seal_open(&s->seal, channel, bytes, size, body, &body_size) != SEAL_OK) {
        s->ignored++;
        return false;
    }
    s->heard_us = now_us;
    *type = message_open(shared_unpacker(s->shared), body, body_size, r);
    return true;
}

// Another arena's ticks and slots would mean something else, and so would all that the client has
// kept as one player if it became another, or a spectator.
static bool is_same_place(const welcome_message *a, const welcome_message *b) {
    return a->arena == b->arena && a->player_id == b->player_id && a->tick_rate == b->tick_rate &&
           a->snapshot_ticks == b->snapshot_ticks;
}

bool session_take_welcome(client_session *s, pack_reader *r, bool *new_map) {
    welcome_message welcome;
    bool first = s->handshake.step != WELCOMED;
    arena_summary *read = calloc(1, sizeof *read);
    if (!read || !welcome_read(r, &welcome, read) ||
        (s->handshake.hello.spectator && welcome.player_id) ||
        !(first || is_same_place(&welcome, &s->welcome))) {
        free(read);
        return false;
    }
    const arena_summary *summary = shared_add_summary(s->shared, read);
    if (!summary) return false;
    shared_release(s->shared, s->summary);
    s->summary = summary;

    *new_map = first || memcmp(&welcome.map, &s->welcome.map, sizeof welcome.map) != 0;
    s->welcome = welcome;
    s->handshake.step = WELCOMED;
    s->status.arena = welcome.arena;
    s->status.tick_rate = welcome.tick_rate;
    s->status.player_id = welcome.player_id;
    return true;
}

static int32_t find_class(const client_session *s, const char *name) {
    for (uint32_t i = 0; i < s->summary->class_count; i++) {
        const class_summary *candidate = &s->summary->classes[i];
        if (candidate->playable && strcmp(candidate->name, name) == 0) return (int32_t)i;
    }
    return COMMAND_ANY;
}

void session_send_join(client_session *s) {
    assert(session_is_welcomed(s));
    if (!s->welcome.player_id) return;
    choose_command choice = {s->preferences, find_class(s, s->class_name)};
    outgoing out;
    join_write(outgoing_begin(&out), &choice);
    outgoing_send(s, &out, CHANNEL_CONTROL);
    s->joined = true;
}

bool session_choose(client_session *s, const lockon_preferences *preferences, size_t size,
                    const char *class_name) {
    if (class_name && (strlen(class_name) >= sizeof s->class_name ||
                       (s->summary && find_class(s, class_name) == COMMAND_ANY)))
        return false;
    if (class_name) text_copy(s->class_name, sizeof s->class_name, class_name);
    if (preferences) {
        lockon_preferences *own = &s->preferences;
        copy_sized(own, sizeof *own, preferences, size);
        own->assist_reduction = float_clamp(own->assist_reduction, 0, 1);
    }
    if (s->joined) session_send_join(s);
    return true;
}

bool session_take_goodbye(client_session *s, pack_reader *r) {
    close_message goodbye;
    if (!close_read(r, &goodbye)) return false;
    session_note_end(s, name_of(&close_reason_names, goodbye.reason), goodbye.cause);
    return true;
}

void session_note_round_trip(client_session *s, int64_t sample_us) {
    if (sample_us < 0) return;
    float sample_ms = (float)sample_us / 1000, *mean_ms = &s->status.round_trip_ms;
    *mean_ms += *mean_ms > 0 ? (sample_ms - *mean_ms) / 8 : sample_ms;
}

bool session_take_pong(client_session *s, pack_reader *r, int64_t now_us) {
    int64_t sent_us;
    if (!number_read(r, &sent_us)) return false;
    session_note_round_trip(s, now_us - s->created_us - sent_us);
    return true;
}

void session_check_silence(client_session *s) {
    bool answered = s->handshake.step != AWAIT_CONNECTION;
    uint32_t timeout_ms = s->timeout_ms;
    if (!timeout_ms) timeout_ms = answered ? SILENCE_TIMEOUT_MS : ANSWER_TIMEOUT_MS;
    if (s->now_us - s->heard_us < timeout_ms * INT64_C(1000)) return;
    if (answered) {
        session_fail(s, CLOSE_TIMED_OUT, "nothing came from %s for %g s", s->address,
                     timeout_ms / 1000.0);
        return;
    }
    lockon_error cause;
    error_set(&cause, "%s is unreachable: no answer in %g s", s->address, timeout_ms / 1000.0);
    session_note_end(s, "unreachable", cause.message);
}

void session_keep_alive(client_session *s) {
    if (s->handshake.step != WELCOMED || s->now_us - s->spoke_us < PING_INTERVAL_US) return;
    outgoing out;
    number_write(outgoing_begin(&out), MESSAGE_PING, s->now_us - s->created_us);
    outgoing_send(s, &out, CHANNEL_PLAY);
}
