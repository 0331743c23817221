// The conversation with a server: its handshake, its seal, what it welcomed the client to, and how
// it ended. It also keeps the clock and the status that the other parts go by.
#ifndef SDK_SESSION_H
#define SDK_SESSION_H

#include "auth/ticket.h"
#include "base/error.h"
#include "sdk/core.h"

typedef enum handshake_step {
    AWAIT_CONNECTION,
    AWAIT_CHALLENGE,
    AWAIT_WELCOME,
    WELCOMED,
} handshake_step;

typedef struct handshake {
    handshake_step step;
    hello_message hello; // its ticket is the one below
    char ticket[TICKET_BYTES];
    uint8_t key[SEAL_KEY_BYTES];
} handshake;

typedef struct client_session {
    void (*send)(void *context, unsigned channel, const uint8_t *bytes, size_t size);
    void *context;
    client_shared *shared;
    bool owns_shared;
    char address[128];
    uint32_t timeout_ms;
    size_t packet_limit_bytes;

    lockon_client_status status;
    char reason[LOCKON_NAME_BYTES];
    lockon_error cause;
    int64_t created_us, now_us, heard_us, spoke_us;
    uint64_t ignored;

    handshake handshake;
    seal seal;
    welcome_message welcome;
    const arena_summary *summary; // held in `shared`; NULL before the welcome

    bool joined;
    lockon_preferences preferences;
    char class_name[LOCKON_NAME_BYTES];
} client_session;

// `s` starts as all zero, must not move, and needs session_release even if this fails.
bool session_prepare(client_session *s, const client_plan *plan, int64_t now_us,
                     lockon_error *error);
void session_release(client_session *s);

void session_greet(client_session *s, size_t packet_limit_bytes, int64_t now_us);

// Opens what has arrived; `r` lasts until the next call. False if nothing is left to do with it,
// because it was part of the handshake or failed the seal.
bool session_unseal(client_session *s, unsigned channel, const uint8_t *bytes, size_t size,
                    int64_t now_us, message_type *type, pack_reader *r);

// Each returns false if the message is malformed.
bool session_take_welcome(client_session *s, pack_reader *r, bool *new_map);
bool session_take_goodbye(client_session *s, pack_reader *r);
bool session_take_pong(client_session *s, pack_reader *r, int64_t now_us);

void session_note_round_trip(client_session *s, int64_t sample_us);

// Asks for a body, with the class and preferences that were chosen. It does nothing for a
// spectator.
void session_send_join(client_session *s);
bool session_choose(client_session *s, const lockon_preferences *preferences, size_t size,
                    const char *class_name);

void session_check_silence(client_session *s);
void session_keep_alive(client_session *s);

// Only the first ending counts. session_fail also tells the server.
void session_note_end(client_session *s, const char *reason, const char *cause);
void session_fail(client_session *s, close_reason reason, const char *format, ...)
    PRINTF_LIKE(3, 4);

static inline bool session_has_ended(const client_session *s) {
    return s->status.state == LOCKON_CLIENT_CLOSED;
}

static inline bool session_is_welcomed(const client_session *s) {
    return s->handshake.step == WELCOMED;
}

// A message on its way out: write its body into `w`.
typedef struct outgoing {
    pack_writer w;
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
} outgoing;

pack_writer *outgoing_begin(outgoing *out);
void outgoing_send(client_session *s, outgoing *out, unsigned channel); // sealed

#endif
