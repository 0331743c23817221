// The least that an honest client does to get into a host and stay there. It costs a target far
// less than the client library would. It sends only when asked, so a host's callback may feed it.
#ifndef FUZZ_VISITOR_H
#define FUZZ_VISITOR_H

#include "auth/ticket.h"
#include "wire/snapshot.h"

typedef enum visitor_state {
    VISITOR_NEW,
    VISITOR_GREETED,
    VISITOR_CHALLENGED,
    VISITOR_PROVED,
    VISITOR_WELCOMED,
    VISITOR_INSIDE,
} visitor_state;

typedef struct visitor_message {
    uint8_t channel;
    size_t size; // 0 for none
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
} visitor_message;

typedef struct visitor {
    visitor_state state;
    visitor_message hello;
    uint8_t key[SEAL_KEY_BYTES];
    seal seal;
    unpacker *unpacker;
    snapshot_decoder *decoder; // NULL for a spectator
    int64_t inputs;
} visitor;

// The host must send a snapshot on each of its `tick_rate` ticks.
void visitor_start(visitor *v, const secrets *signing, const ticket_claims *claims,
                   uint32_t tick_rate);
void visitor_free(visitor *v);

// What does not open under its key is ignored.
void visitor_hear(visitor *v, unsigned channel, const uint8_t *bytes, size_t size);

// The next step of joining or, once it is inside, a player's input or a spectator's ping.
void visitor_speak(visitor *v, visitor_message *out);

#endif
