#include "auth/seal.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

#include "signing.h"

const name_list seal_suite_names = NAME_LIST(SEAL_SUITES);

enum { NONCE_BYTES = crypto_aead_chacha20poly1305_ietf_NPUBBYTES };

typedef crypto_aead_aes256gcm_state aes_state;
_Static_assert(sizeof(aes_state) <= sizeof(seal_schedule), "a schedule holds libsodium's state");
_Static_assert(_Alignof(aes_state) <= _Alignof(seal_schedule), "and is aligned for it");
_Static_assert(crypto_aead_aes256gcm_NPUBBYTES == NONCE_BYTES, "the suites share one nonce");

bool seal_has_aes(void) {
    signing_prepare();
    return crypto_aead_aes256gcm_is_available();
}

void seal_random(void *out, size_t size) {
    signing_prepare();
    randombytes_buf(out, size);
}

void seal_wipe(void *memory, size_t size) {
    sodium_memzero(memory, size);
}

static void put_u32(uint8_t *out, uint32_t value) {
    for (int i = 0; i < 4; i++) out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static uint32_t get_u32(const uint8_t *in) {
    return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
}

void seal_start(seal *s, seal_suite suite, seal_side side, const uint8_t key[SEAL_KEY_BYTES],
                const seal_handshake *handshake) {
    *s = (seal){.suite = suite};
    if (suite == SEAL_OPEN) return;
    signing_prepare();

    // Hashed apart, so that no byte can move from the end of one to the start of the other.
    uint8_t transcript[2 * crypto_hash_sha256_BYTES];
    crypto_hash_sha256(transcript, handshake->hello, handshake->hello_size);
    crypto_hash_sha256(transcript + crypto_hash_sha256_BYTES, handshake->challenge,
                       handshake->challenge_size);
    bool client = side == SEAL_CLIENT;
    signing_mac(client ? s->send_key : s->receive_key, key, "lockon client ", transcript,
                sizeof transcript);
    signing_mac(client ? s->receive_key : s->send_key, key, "lockon server ", transcript,
                sizeof transcript);
    if (suite != SEAL_AES) return;
    assert(seal_has_aes());
    crypto_aead_aes256gcm_beforenm((aes_state *)&s->send_schedule, s->send_key);
    crypto_aead_aes256gcm_beforenm((aes_state *)&s->receive_schedule, s->receive_key);
}

static void make_nonce(uint8_t nonce[NONCE_BYTES], unsigned channel, uint32_t counter) {
    memset(nonce, 0, NONCE_BYTES);
    nonce[NONCE_BYTES - 5] = (uint8_t)channel;
    put_u32(nonce + NONCE_BYTES - 4, counter);
}

static void hmac_tag(uint8_t tag[SEAL_TAG_BYTES], const uint8_t key[SEAL_KEY_BYTES],
                     const uint8_t nonce[NONCE_BYTES], const uint8_t *body, size_t size) {
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key, SEAL_KEY_BYTES);
    crypto_auth_hmacsha256_update(&state, nonce, NONCE_BYTES);
    crypto_auth_hmacsha256_update(&state, body, size);
    crypto_auth_hmacsha256_final(&state, mac);
    memcpy(tag, mac, SEAL_TAG_BYTES);
}

size_t seal_close(seal *s, unsigned channel, uint8_t *message, size_t body_size) {
    if (channel >= SEAL_CHANNELS || s->sent[channel] == UINT32_MAX) return 0;
    uint32_t counter = s->sent[channel]++;
    put_u32(message, counter);
    if (s->suite == SEAL_OPEN) return SEAL_HEADER_BYTES + body_size;

    uint8_t nonce[NONCE_BYTES], *body = message + SEAL_HEADER_BYTES;
    make_nonce(nonce, channel, counter);
    if (s->suite == SEAL_AES) {
        crypto_aead_aes256gcm_encrypt_detached_afternm(body, body + body_size, NULL, body,
                                                       body_size, NULL, 0, NULL, nonce,
                                                       (const aes_state *)&s->send_schedule);
    } else if (s->suite == SEAL_HMAC) {
        hmac_tag(body + body_size, s->send_key, nonce, body, body_size);
    } else {
        crypto_aead_chacha20poly1305_ietf_encrypt_detached(
            body, body + body_size, NULL, body, body_size, NULL, 0, NULL, nonce, s->send_key);
    }
    return SEAL_OVERHEAD_BYTES + body_size;
}

static bool authenticate(const seal *s, const uint8_t nonce[NONCE_BYTES], const uint8_t *sealed,
                         size_t size, uint8_t *body) {
    if (s->suite == SEAL_AES) {
        return crypto_aead_aes256gcm_decrypt_detached_afternm(
                   body, NULL, sealed, size, sealed + size, NULL, 0, nonce,
                   (const aes_state *)&s->receive_schedule) == 0;
    }
    if (s->suite == SEAL_CHACHA) {
        return crypto_aead_chacha20poly1305_ietf_decrypt_detached(
                   body, NULL, sealed, size, sealed + size, NULL, 0, nonce, s->receive_key) == 0;
    }
    if (s->suite == SEAL_HMAC) {
        uint8_t tag[SEAL_TAG_BYTES];
        hmac_tag(tag, s->receive_key, nonce, sealed, size);
        if (crypto_verify_16(tag, sealed + size) != 0) return false;
    }
    memmove(body, sealed, size);
    return true;
}

// Records the counter, unless it was seen before or is too old to tell.
static bool window_admit(seal_window *window, uint32_t counter) {
    if (counter >= window->next) {
        uint64_t step = counter - window->next + 1;
        window->seen = (step < SEAL_WINDOW ? window->seen << step : 0) | 1;
        window->next = (uint64_t)counter + 1;
        return true;
    }
    uint64_t age = window->next - 1 - counter;
    if (age >= SEAL_WINDOW || (window->seen >> age & 1)) return false;
    window->seen |= (uint64_t)1 << age;
    return true;
}

seal_result seal_open(seal *s, unsigned channel, const uint8_t *message, size_t size, uint8_t *body,
                      size_t *body_size) {
    size_t overhead = s->suite == SEAL_OPEN ? SEAL_HEADER_BYTES : SEAL_OVERHEAD_BYTES;
    if (channel >= SEAL_CHANNELS || size < overhead) return SEAL_FORGED;
    uint32_t counter = get_u32(message);
    uint8_t nonce[NONCE_BYTES];
    make_nonce(nonce, channel, counter);
    if (!authenticate(s, nonce, message + SEAL_HEADER_BYTES, size - overhead, body))
        return SEAL_FORGED;
    if (!window_admit(&s->received[channel], counter)) return SEAL_REPLAYED;
    *body_size = size - overhead;
    return SEAL_OK;
}

bool seal_is_newest(const seal *s, unsigned channel, const uint8_t *message, size_t size,
                    uint8_t *scratch) {
    if (s->suite == SEAL_OPEN || channel >= SEAL_CHANNELS || size < SEAL_OVERHEAD_BYTES)
        return false;
    uint32_t counter = get_u32(message);
    if (counter < s->received[channel].next) return false;
    uint8_t nonce[NONCE_BYTES];
    make_nonce(nonce, channel, counter);
    return authenticate(s, nonce, message + SEAL_HEADER_BYTES, size - SEAL_OVERHEAD_BYTES, scratch);
}
