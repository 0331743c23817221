#include "signing.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum { BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

void signing_prepare(void) {
    // It fails only where the system has no random source, and then nothing here is safe.
    if (sodium_init() < 0) abort();
}

void signing_mac(uint8_t out[SEAL_KEY_BYTES], const uint8_t key[SEAL_KEY_BYTES], const char *label,
                 const void *bytes, size_t size) {
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key, SEAL_KEY_BYTES);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)label, strlen(label));
    crypto_auth_hmacsha256_update(&state, bytes, size);
    crypto_auth_hmacsha256_final(&state, out);
    sodium_memzero(&state, sizeof state);
}

bool signing_append_base64(char *out, size_t capacity, const void *bytes, size_t size) {
    size_t used = strlen(out);
    if (sodium_base64_encoded_len(size, BASE64) > capacity - used) return false;
    sodium_bin2base64(out + used, capacity - used, bytes, size, BASE64);
    return true;
}

size_t signing_read_base64(void *out, size_t capacity, const char *text, size_t size) {
    for (int i = 0; i < 2 && size > 0 && text[size - 1] == '='; i++) size--;
    // libsodium 1.0.18 takes some bytes above 127 for digits where char is signed.
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] > 127) return 0;
    size_t decoded = 0;
    if (sodium_base642bin(out, capacity, text, size, NULL, &decoded, NULL, BASE64) != 0) return 0;
    return decoded;
}
