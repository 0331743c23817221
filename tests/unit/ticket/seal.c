#include <criterion/criterion.h>

#include "auth/seal.h"

typedef struct sealed {
    uint8_t bytes[64];
    size_t size;
} sealed;

static const char body[] = "fire at will";
static seal client, server;

// The last that this processor can run.
static seal_suite last_suite(void) {
    return seal_has_aes() ? SEAL_AES : SEAL_HMAC;
}

static void start(seal *s, seal_suite suite, seal_side side, const char *hello,
                  const char *challenge) {
    const uint8_t key[SEAL_KEY_BYTES] = {7};
    seal_handshake said = {(const uint8_t *)hello, (const uint8_t *)challenge, strlen(hello),
                           strlen(challenge)};
    seal_start(s, suite, side, key, &said);
}

static void start_both(seal_suite suite) {
    start(&client, suite, SEAL_CLIENT, "hello", "challenge");
    start(&server, suite, SEAL_SERVER, "hello", "challenge");
}

static sealed say(unsigned channel) {
    sealed m;
    memcpy(m.bytes + SEAL_HEADER_BYTES, body, sizeof body);
    m.size = seal_close(&client, channel, m.bytes, sizeof body);
    return m;
}

static seal_result hear(seal *s, unsigned channel, sealed m) {
    size_t size;
    uint8_t *opened = m.bytes + SEAL_HEADER_BYTES;
    seal_result result = seal_open(s, channel, m.bytes, m.size, opened, &size);
    if (result == SEAL_OK) cr_assert(size == sizeof body && memcmp(opened, body, size) == 0);
    return result;
}

Test(seal, any_flipped_bit_or_cut_is_forged_and_moves_no_window) {
    for (seal_suite suite = SEAL_CHACHA; suite <= last_suite(); suite++) {
        start_both(suite);
        sealed m = say(1);
        for (size_t bit = 0; bit < 8 * m.size; bit++) {
            sealed altered = m, cut = m;
            altered.bytes[bit / 8] ^= 1 << bit % 8;
            cut.size = bit / 8;
            cr_assert_eq(hear(&server, 1, altered), SEAL_FORGED);
            cr_assert_eq(hear(&server, 1, cut), SEAL_FORGED);
        }
        cr_assert_eq(hear(&server, 1, m), SEAL_OK);
    }
}

Test(seal, a_message_opens_only_on_its_channel_direction_and_connection) {
    for (seal_suite suite = SEAL_CHACHA; suite <= last_suite(); suite++) {
        start_both(suite);
        sealed m = say(0);
        cr_assert_eq(hear(&server, 1, m), SEAL_FORGED);
        cr_assert_eq(hear(&server, SEAL_CHANNELS, m), SEAL_FORGED);
        cr_assert_eq(hear(&client, 0, m), SEAL_FORGED, "reflected");
        start(&server, suite, SEAL_SERVER, "hello", "another challenge");
        cr_assert_eq(hear(&server, 0, m), SEAL_FORGED);
        start(&server, suite, SEAL_SERVER, "helloc", "hallenge");
        cr_assert_eq(hear(&server, 0, m), SEAL_FORGED);
    }
}

Test(seal, late_messages_open_once_within_the_window) {
    for (seal_suite suite = SEAL_OPEN; suite <= last_suite(); suite++) {
        start_both(suite);
        sealed m[SEAL_WINDOW + 1];
        for (size_t i = 0; i <= SEAL_WINDOW; i++) m[i] = say(1);
        for (size_t i = SEAL_WINDOW; i > 0; i--) {
            cr_assert_eq(hear(&server, 1, m[i]), SEAL_OK);
            cr_assert_eq(hear(&server, 1, m[i]), SEAL_REPLAYED);
        }
        cr_assert_eq(hear(&server, 1, m[0]), SEAL_REPLAYED, "older than the window");
        cr_assert_eq(hear(&server, 0, say(0)), SEAL_OK, "each channel has its own");
    }
}

Test(seal, only_the_ciphers_hide_the_body) {
    for (seal_suite suite = SEAL_OPEN; suite <= last_suite(); suite++) {
        start_both(suite);
        sealed m = say(0);
        bool hidden = memcmp(m.bytes + SEAL_HEADER_BYTES, body, sizeof body) != 0;
        cr_assert_eq(hidden, suite == SEAL_CHACHA || suite == SEAL_AES);
    }
}

Test(seal, a_counter_never_wraps) {
    start_both(SEAL_CHACHA);
    client.sent[1] = UINT32_MAX - 1;
    cr_assert_eq(hear(&server, 1, say(1)), SEAL_OK);
    cr_assert_eq(say(1).size, 0);
}
