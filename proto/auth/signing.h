// What tickets and seals share of libsodium.
#ifndef SIGNING_H
#define SIGNING_H

#include "auth/seal.h"

enum { SIGNING_TEXT_BYTES = 43 }; // a key or a signature in base64url

// Lets libsodium choose its code for this processor. Safe to repeat, on any thread.
void signing_prepare(void);

// HMAC-SHA256 of the label followed by the bytes. Each use of a key has its own label.
void signing_mac(uint8_t out[SEAL_KEY_BYTES], const uint8_t key[SEAL_KEY_BYTES], const char *label,
                 const void *bytes, size_t size);

// Appends base64url with no padding to the string `out`. False if it does not fit.
bool signing_append_base64(char *out, size_t capacity, const void *bytes, size_t size);

// Padding is optional. Returns the size decoded, or 0 if the text is malformed or too long.
size_t signing_read_base64(void *out, size_t capacity, const char *text, size_t size);

#endif
