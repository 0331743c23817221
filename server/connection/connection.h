// A session from the inside.
#ifndef SESSION_CONNECTION_H
#define SESSION_CONNECTION_H

#include "base/token_bucket.h"
#include "connection/session.h"

typedef enum session_state {
    AWAITING_HELLO,
    AWAITING_PROOF,
    PROVEN,
    CLOSED,
} session_state;

struct session {
    session_hub *hub;
    uint32_t connection;
    session_state state;
    size_t packet_limit_bytes;
    int64_t heard_us; // the last sealed message, or else the start
    uint32_t features;
    seal seal;
    token_bucket messages[CHANNEL_COUNT], bytes[CHANNEL_COUNT], game_messages;

    struct room *room;        // from its admission on
    struct viewer *viewer;    // from its seating on
    session *previous, *next; // in the room
    lockon_id player_id;
    uint32_t chunks_served; // of the current map

    bool has_ticket;
    ticket_claims identity;
    close_message ending;
};

// A writer for a message of at most that size, in the hub's outbox, with room for its seal. Without
// memory it has overflowed already.
pack_writer session_compose(session *s, size_t capacity);

// Seals and sends what was composed. A message that overflowed closes the session.
void session_send(session *s, unsigned channel, const pack_writer *w);

// Sends a copy of a message that several sessions get.
void session_send_copy(session *s, const pack_writer *w);

static inline void session_count_drop(session *s, session_drop drop) {
    s->hub->counters.dropped[drop]++;
}

// Answers the first message with a challenge or a refusal.
void handshake_greet(session *s, const uint8_t *bytes, size_t size);

#endif
