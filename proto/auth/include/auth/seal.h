// Sealing: the envelope of every message after the hello and the challenge.
//
//   counter (4 bytes, big-endian) | body | tag (16 bytes; none in the open suite)
//
// Each direction has its own key and each channel its own counter, which starts at 0.
#ifndef PROTO_SEAL_H
#define PROTO_SEAL_H

#include "base/names.h"

enum {
    SEAL_KEY_BYTES = 32,
    SEAL_NONCE_BYTES = 16, // of the hello and of the challenge
    SEAL_HEADER_BYTES = 4,
    SEAL_TAG_BYTES = 16,
    SEAL_OVERHEAD_BYTES = SEAL_HEADER_BYTES + SEAL_TAG_BYTES, // at most
    SEAL_CHANNELS = 4,
    SEAL_WINDOW = 64, // how far behind the newest a message may arrive
    SEAL_SCHEDULE_BYTES = 512,
};

// clang-format off
#define SEAL_SUITES(X) \
    X(SEAL_OPEN, "open") \
    X(SEAL_CHACHA, "chacha20poly1305") \
    X(SEAL_HMAC, "hmacSha256") \
    X(SEAL_AES, "aes256gcm")
typedef enum seal_suite { SEAL_SUITES(LOCKON_ENUMERATOR) } seal_suite;
// clang-format on
extern const name_list seal_suite_names;

// A ticket names one of these. SEAL_AES stands in for SEAL_CHACHA where both ends agree on it.
static inline bool seal_suite_is_for_tickets(int suite) {
    return suite == SEAL_CHACHA || suite == SEAL_HMAC;
}

// Whether this processor has the instructions for SEAL_AES, which must not be started otherwise.
bool seal_has_aes(void);

typedef enum seal_side { SEAL_CLIENT, SEAL_SERVER } seal_side;

typedef enum seal_result {
    SEAL_OK,
    SEAL_FORGED,   // too short, altered, or under another key or channel
    SEAL_REPLAYED, // genuine, but seen before or older than the window
} seal_result;

typedef struct seal_window {
    uint64_t next; // one more than the highest counter opened
    uint64_t seen; // bit n: counter next - 1 - n
} seal_window;

// An AES key, expanded once for all of its messages.
typedef struct seal_schedule {
    _Alignas(16) uint8_t bytes[SEAL_SCHEDULE_BYTES];
} seal_schedule;

// One end of a connection. All zero is the open suite, ready for use.
typedef struct seal {
    seal_suite suite;
    uint8_t send_key[SEAL_KEY_BYTES], receive_key[SEAL_KEY_BYTES];
    uint32_t sent[SEAL_CHANNELS];
    seal_window received[SEAL_CHANNELS];
    seal_schedule send_schedule, receive_schedule; // of SEAL_AES
} seal;

// The two messages that travel unsealed, byte for byte as they were sent. Each holds a fresh nonce.
typedef struct seal_handshake {
    const uint8_t *hello, *challenge;
    size_t hello_size, challenge_size;
} seal_handshake;

// Fills `out` from the system's generator: for nonces and secrets.
void seal_random(void *out, size_t size);

// Zeroes memory that held a key, in a way that the compiler cannot drop.
void seal_wipe(void *memory, size_t size);

// Derives this end's keys and resets the counters. The open suite reads neither key nor handshake.
void seal_start(seal *s, seal_suite suite, seal_side side, const uint8_t key[SEAL_KEY_BYTES],
                const seal_handshake *handshake);

// Seals, in place, the body that starts at `message + SEAL_HEADER_BYTES` and has SEAL_TAG_BYTES of
// room after it. Returns the size of the message, or 0 once the channel's counter has run out.
size_t seal_close(seal *s, unsigned channel, uint8_t *message, size_t body_size);

// Opens a message into `body`, which has room for `size` bytes and is either apart from `message`
// or exactly `message + SEAL_HEADER_BYTES`. Nothing in `s` changes unless the result is SEAL_OK.
seal_result seal_open(seal *s, unsigned channel, const uint8_t *message, size_t size, uint8_t *body,
                      size_t *body_size);

// Whether a message is genuine and later than any that has been opened on its channel. It can still
// be opened afterwards. The open suite proves nothing, so there none is. `scratch` is as `body`.
bool seal_is_newest(const seal *s, unsigned channel, const uint8_t *message, size_t size,
                    uint8_t *scratch);

#endif
