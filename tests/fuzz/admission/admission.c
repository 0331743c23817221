// What stands between a stranger and a session. The first byte chooses the reader.
#include <stdlib.h>
#include <string.h>

#include "datagram.h"
#include "ticket_claims.h"

// The reader that every datagram meets before ENet does.
static void try_datagram(const uint8_t *bytes, size_t size) {
    datagram d = datagram_read(bytes, size, 2400);
    if (d.peer > 4095 || d.session > 3) abort();
    // A refusal is 10 bytes, and must never be more than what drew it.
    if (d.kind == DATAGRAM_CONNECT && size < 50) abort();
}

// The input as a pass, as a ticket, and as claims that are then issued and verified.
static void try_ticket(const uint8_t *bytes, size_t size) {
    static const secrets all = {.items = {{.id = "test"}}, .count = 1};
    ticket_verifier verifier = {&all, TICKET_DEFAULT_AUDIENCE, "fleet", 0};
    char ticket[TICKET_BYTES], pass[TICKET_PASS_BYTES];
    uint8_t key[SEAL_KEY_BYTES];
    ticket_claims claims, again;
    lockon_error error;

    char *text = strndup((const char *)bytes, size);
    if (text) ticket_split(text, ticket, key, &error);
    free(text);
    if (ticket_verify(&verifier, (const char *)bytes, size, &claims, key, &error) == TICKET_OK)
        abort(); // no seed is signed with this secret

    if (!ticket_claims_parse(&claims, (const char *)bytes, size, &error) ||
        !ticket_issue(&all, &claims, pass, &error))
        return;
    if (!ticket_split(pass, ticket, key, &error)) abort();
    ticket_result result = ticket_verify(&verifier, ticket, strlen(ticket), &again, key, &error);
    if (result != TICKET_OK && result != TICKET_WRONG_AUDIENCE) abort();
    if (strcmp(again.name, claims.name) != 0 || again.expires_s != claims.expires_s) abort();
}

// A secrets file; what is read must print and read back the same.
static void try_secrets(const uint8_t *bytes, size_t size) {
    secrets all, again;
    lockon_error error;
    if (!secrets_parse(&all, (const char *)bytes, size, &error)) return;
    for (size_t i = 0; i < all.count; i++) {
        char line[SECRET_LINE_BYTES];
        secret_print(&all.items[i], line);
        if (!secrets_parse(&again, line, strlen(line), &error) ||
            memcmp(&again.items[0], &all.items[i], sizeof(secret)) != 0)
            abort();
    }
}

// The input as a message, which must not open; then as counters, against a plain replay window.
static void try_seal(const uint8_t *bytes, size_t size) {
    if (size == 0) return;
    static const uint8_t key[SEAL_KEY_BYTES] = {1};
    const seal_handshake said = {key, key, 1, 1};
    seal_suite suite = bytes[0] & 1 ? SEAL_CHACHA : SEAL_HMAC;
    if (bytes[0] & 2 && seal_has_aes()) suite = SEAL_AES;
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
        uint8_t scratch[sizeof message];
        bool is_newest = i == 1 || bytes[i] > newest;
        if (seal_is_newest(&server, 0, message, sizeof message, scratch) != is_newest) abort();
        seal_result result =
            seal_open(&server, 0, message, sizeof message, message + SEAL_HEADER_BYTES, &body_size);
        if (result != (fresh ? SEAL_OK : SEAL_REPLAYED)) abort();
        seen[bytes[i]] = true;
        if (bytes[i] > newest) newest = bytes[i];
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static void (*const readers[])(const uint8_t *, size_t) = {try_datagram, try_ticket,
                                                               try_secrets, try_seal};
    if (size > 0) readers[bytes[0] % 4](bytes + 1, size - 1);
    return 0;
}
