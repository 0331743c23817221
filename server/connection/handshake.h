// A client's hello: who it says it is, and the challenge that makes it prove that.
#ifndef CONNECTION_HANDSHAKE_H
#define CONNECTION_HANDSHAKE_H

#include "connection/session.h"

enum { CHALLENGE_BYTES = 128 };

typedef struct peer {
    uint32_t features;
    bool has_ticket;
    ticket_claims identity;
} peer;

// Fills in `who`, which starts zeroed, starts the seal and writes the challenge. If the hello is
// refused, the result is false and `refusal` says why.
bool handshake_answer(session_hub *hub, byte_span hello, peer *who, seal *link_seal,
                      pack_writer *challenge, close_message *refusal);

#endif
