#include "handshake.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool refuse(close_message *refusal, close_reason reason, const char *cause) {
    refusal->reason = reason;
    text_copy(refusal->cause, sizeof refusal->cause, cause);
    return false;
}

static bool read_hello(session_hub *hub, byte_span bytes, hello_message *hello,
                       close_message *refusal) {
    pack_reader r;
    if (message_open(hub->unpacker, bytes.bytes, bytes.size, &r) != MESSAGE_HELLO ||
        !hello_read(&r, hello)) {
        hub->counters.dropped[DROP_MALFORMED]++;
        return refuse(refusal, CLOSE_MALFORMED,
                      "the first message must be a hello, with a nonce of 16 bytes and a name of "
                      "at most 64 bytes of UTF-8");
    }
    if (hello->version == PROTOCOL_VERSION) return true;
    char cause[MAX_CAUSE_BYTES];
    snprintf(cause, sizeof cause, "the server speaks protocol version %d, and the client %u",
             PROTOCOL_VERSION, hello->version);
    return refuse(refusal, CLOSE_VERSION, cause);
}

static void ask_for_arena(ticket_claims *identity, const hello_message *hello) {
    identity->arena = hello->arena;
    memcpy(identity->arena_name, hello->arena_name, sizeof identity->arena_name);
}

static bool check_ticket(session_hub *hub, const hello_message *hello, peer *who,
                         uint8_t key[SEAL_KEY_BYTES], close_message *refusal) {
    lockon_error error;
    ticket_result result = ticket_verify(&hub->verifier, (const char *)hello->ticket.bytes,
                                         hello->ticket.size, &who->identity, key, &error);
    hub->counters.tickets[result]++;
    if (result != TICKET_OK) return refuse(refusal, CLOSE_BAD_TICKET, error.message);
    who->has_ticket = true;
    // A player's ticket cannot watch: the feed would show it what culling withholds.
    if (hello->spectator && !who->identity.spectator)
        return refuse(refusal, CLOSE_FORBIDDEN, "this ticket is for a player, not a spectator");
    if (!who->identity.arena && !who->identity.arena_name[0]) ask_for_arena(&who->identity, hello);
    return true;
}

// Sets who the client says it is, and the key that it must prove.
static bool identify(session_hub *hub, const hello_message *hello, peer *who,
                     uint8_t key[SEAL_KEY_BYTES], close_message *refusal) {
    bool has_secret = hub->verifier.secrets && hub->verifier.secrets->count;
    if (has_secret && hello->ticket.size) return check_ticket(hub, hello, who, key, refusal);
    if (has_secret && !(hello->spectator && hub->open_spectators))
        return refuse(refusal, CLOSE_TICKET_NEEDED, "this server admits only those with a ticket");
    memcpy(who->identity.name, hello->name, sizeof who->identity.name);
    who->identity.spectator = hello->spectator;
    ask_for_arena(&who->identity, hello);
    who->identity.suite = SEAL_OPEN;
    return true;
}

// The challenge is part of what the keys derive from, so nobody on the path can change the choice.
static challenge_message agree(seal_suite ticket_suite, uint32_t wanted) {
    if (ticket_suite == SEAL_CHACHA && wanted & FEATURE_AES && seal_has_aes())
        return (challenge_message){.suite = SEAL_AES, .features = wanted};
    return (challenge_message){.suite = ticket_suite, .features = wanted & ~(uint32_t)FEATURE_AES};
}

bool handshake_answer(session_hub *hub, byte_span hello, peer *who, seal *link_seal,
                      pack_writer *challenge, close_message *refusal) {
    hello_message said;
    uint8_t key[SEAL_KEY_BYTES] = {0};
    bool welcome =
        read_hello(hub, hello, &said, refusal) && identify(hub, &said, who, key, refusal);
    if (welcome) {
        challenge_message answer = agree(who->identity.suite, said.features);
        seal_random(answer.nonce, sizeof answer.nonce);
        challenge_write(challenge, &answer);
        seal_handshake both = {.hello = hello.bytes,
                               .hello_size = hello.size,
                               .challenge = challenge->bytes,
                               .challenge_size = challenge->size};
        seal_start(link_seal, answer.suite, SEAL_SERVER, key, &both);
        who->features = answer.features;
    }
    seal_wipe(key, sizeof key);
    return welcome;
}
