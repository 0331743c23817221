// The input as a message, which must not open; then as counters, against a plain replay window.
#include <stdlib.h>

#include "proto/seal.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) return 0;
    static const uint8_t key[SEAL_KEY_BYTES] = {1};
    const seal_handshake said = {key, key, 1, 1};
    seal_suite suite = bytes[0] & 1 ? SEAL_CHACHA : SEAL_HMAC;
    seal client, server;
    seal_start(&client, suite, SEAL_CLIENT, key, &said);
    seal_start(&server, suite, SEAL_SERVER, key, &said);

    size_t body_size;
    uint8_t *body = malloc(size);
    if (body && seal_open(&server, bytes[0] % 5, bytes, size, body, &body_size) != SEAL_FORGED)
        abort();
    free(body);

    bool seen[256] = {0};
    int newest = 0;
    for (size_t i = 1; i < size && i < 300; i++) {
        uint8_t message[SEAL_OVERHEAD_BYTES];
        client.sent[0] = bytes[i];
        seal_close(&client, 0, message, 0);
        bool fresh = !seen[bytes[i]] && bytes[i] > newest - SEAL_WINDOW;
        seal_result result =
            seal_open(&server, 0, message, sizeof message, message + SEAL_HEADER_BYTES, &body_size);
        if (result != (fresh ? SEAL_OK : SEAL_REPLAYED)) abort();
        seen[bytes[i]] = true;
        if (bytes[i] > newest) newest = bytes[i];
    }
    return 0;
}
