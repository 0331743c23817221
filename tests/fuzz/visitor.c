#include "visitor.h"

#include <string.h>

#include "fuzz.h"

void visitor_start(visitor *v, const secrets *signing, const ticket_claims *claims,
                   uint32_t tick_rate) {
    *v = (visitor){.unpacker = unpacker_create(), .hello.channel = CHANNEL_CONTROL};
    if (!claims->spectator) v->decoder = snapshot_decoder_create(tick_rate, 1);
    char pass[TICKET_PASS_BYTES], ticket[TICKET_BYTES];
    REQUIRE(ticket_issue(signing, claims, pass, NULL) && ticket_split(pass, ticket, v->key, NULL));
    pack_writer w = pack_into(v->hello.bytes, sizeof v->hello.bytes);
    hello_write(&w, &(hello_message){.version = PROTOCOL_VERSION,
                                     .ticket = {(uint8_t *)ticket, strlen(ticket)}});
    v->hello.size = w.size;
}

void visitor_free(visitor *v) {
    snapshot_decoder_destroy(v->decoder);
    unpacker_destroy(v->unpacker);
    *v = (visitor){0};
}

static void take_challenge(visitor *v, const uint8_t *bytes, size_t size) {
    pack_reader r;
    challenge_message challenge;
    if (message_open(v->unpacker, bytes, size, &r) != MESSAGE_CHALLENGE) return;
    REQUIRE(challenge_read(&r, &challenge));
    seal_start(&v->seal, challenge.suite, SEAL_CLIENT, v->key,
               &(seal_handshake){v->hello.bytes, bytes, v->hello.size, size});
    v->state = VISITOR_CHALLENGED;
}

void visitor_hear(visitor *v, unsigned channel, const uint8_t *bytes, size_t size) {
    if (v->state == VISITOR_GREETED) take_challenge(v, bytes, size);
    // A sealed message is the welcome, or comes after it.
    if (v->state == VISITOR_PROVED && size && bytes[0] == 0) v->state = VISITOR_WELCOMED;

    uint8_t body[MAX_SNAPSHOT_BYTES];
    pack_reader r;
    if (v->state != VISITOR_INSIDE || !v->decoder || channel != CHANNEL_PLAY ||
        size > sizeof body || seal_open(&v->seal, channel, bytes, size, body, &size) != SEAL_OK ||
        message_open(v->unpacker, body, size, &r) != MESSAGE_SNAPSHOT)
        return;
    snapshot_header header;
    snapshot_result result = snapshot_decode(v->decoder, &r, &header);
    REQUIRE(result != SNAPSHOT_MALFORMED);
    lockon_event event;
    while (result == SNAPSHOT_APPLIED && snapshot_next_event(v->decoder, &event)) continue;
}

void visitor_speak(visitor *v, visitor_message *out) {
    out->size = 0;
    out->channel = v->state == VISITOR_INSIDE ? CHANNEL_PLAY : CHANNEL_CONTROL;
    pack_writer w = pack_into(out->bytes + SEAL_HEADER_BYTES, sizeof out->bytes / 2);
    switch (v->state) {
    case VISITOR_GREETED:
    case VISITOR_PROVED: return;
    case VISITOR_NEW: *out = v->hello; break;
    case VISITOR_CHALLENGED: message_begin(&w, MESSAGE_PROOF, 0); break;
    case VISITOR_WELCOMED:
        if (v->decoder) join_write(&w, &(choose_command){.class_index = COMMAND_ANY});
        break;
    case VISITOR_INSIDE:
        v->inputs++;
        if (v->decoder)
            input_write(
                &w, &(input_message){snapshot_acknowledgement(v->decoder), v->inputs, .count = 1});
        else
            number_write(&w, MESSAGE_PING, v->inputs);
    }
    if (w.size) out->size = seal_close(&v->seal, out->channel, out->bytes, w.size);
    if (v->state != VISITOR_INSIDE) v->state++;
}
