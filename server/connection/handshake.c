#include <stdio.h>
#include <string.h>

#include "connection.h"

enum { CHALLENGE_BYTES = 128 };

static bool read_hello(session *s, const uint8_t *bytes, size_t size, hello_message *hello) {
    pack_reader r;
    if (message_open(s->hub->unpacker, bytes, size, &r) != MESSAGE_HELLO ||
        !hello_read(&r, hello)) {
        session_count_drop(s, DROP_MALFORMED);
        session_close(
            s, CLOSE_MALFORMED,
            "the first message must be a hello, with a nonce of 16 bytes and a name of at "
            "most 64 bytes of UTF-8");
        return false;
    }
    if (hello->version != PROTOCOL_VERSION) {
        char cause[MAX_CAUSE_BYTES];
        snprintf(cause, sizeof cause, "the server speaks protocol version %d, and the client %u",
                 PROTOCOL_VERSION, hello->version);
        session_close(s, CLOSE_VERSION, cause);
        return false;
    }
    return true;
}

static void ask_for_arena(ticket_claims *identity, const hello_message *hello) {
    identity->arena = hello->arena;
    memcpy(identity->arena_name, hello->arena_name, sizeof identity->arena_name);
}

static bool check_ticket(session *s, const hello_message *hello, uint8_t key[SEAL_KEY_BYTES]) {
    session_hub *hub = s->hub;
    lockon_error error;
    ticket_result result = ticket_verify(&hub->verifier, (const char *)hello->ticket.bytes,
                                         hello->ticket.size, &s->identity, key, &error);
    hub->counters.tickets[result]++;
    if (result != TICKET_OK) {
        session_close(s, CLOSE_BAD_TICKET, error.message);
        return false;
    }
    s->has_ticket = true;
    // A player's ticket cannot watch: the feed would show it what culling withholds.
    if (hello->spectator && !s->identity.spectator) {
        session_close(s, CLOSE_FORBIDDEN, "this ticket is for a player, not a spectator");
        return false;
    }
    if (!s->identity.arena && !s->identity.arena_name[0]) ask_for_arena(&s->identity, hello);
    return true;
}

// Sets who the client says it is, and the key that it must prove.
static bool identify(session *s, const hello_message *hello, uint8_t key[SEAL_KEY_BYTES]) {
    const session_hub *hub = s->hub;
    bool has_secret = hub->verifier.secrets && hub->verifier.secrets->count;
    if (has_secret && hello->ticket.size) return check_ticket(s, hello, key);
    if (has_secret && !(hello->spectator && hub->open_spectators)) {
        session_close(s, CLOSE_TICKET_NEEDED, "this server admits only those with a ticket");
        return false;
    }
    memcpy(s->identity.name, hello->name, sizeof s->identity.name);
    s->identity.spectator = hello->spectator;
    ask_for_arena(&s->identity, hello);
    s->identity.suite = SEAL_OPEN;
    return true;
}

void handshake_greet(session *s, const uint8_t *bytes, size_t size) {
    hello_message hello;
    uint8_t key[SEAL_KEY_BYTES] = {0};
    if (read_hello(s, bytes, size, &hello) && identify(s, &hello, key)) {
        challenge_message challenge = {.suite = s->identity.suite, .features = hello.features};
        seal_random(challenge.nonce, sizeof challenge.nonce);
        uint8_t answer[CHALLENGE_BYTES];
        pack_writer w = pack_into(answer, sizeof answer);
        challenge_write(&w, &challenge);
        seal_handshake handshake = {
            .hello = bytes, .hello_size = size, .challenge = answer, .challenge_size = w.size};
        seal_start(&s->seal, challenge.suite, SEAL_SERVER, key, &handshake);
        s->features = hello.features;
        s->state = AWAITING_PROOF;
        s->hub->network.send(s->hub->network.context, s->connection, CHANNEL_CONTROL, answer,
                             w.size);
    }
    seal_wipe(key, sizeof key);
}
