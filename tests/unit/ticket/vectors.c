// proto/vectors/sealing.json was computed with Python's hmac, PyNaCl and cryptography, not with
// this code.
#include <criterion/criterion.h>
#include <jansson.h>
#include <sodium.h>

#include "auth/ticket.h"

typedef struct blob {
    uint8_t bytes[128];
    size_t size;
} blob;

static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static blob hex(const json_t *object, const char *key) {
    blob b;
    const char *digits = text(object, key);
    cr_assert_eq(sodium_hex2bin(b.bytes, 128, digits, strlen(digits), NULL, &b.size, NULL), 0);
    return b;
}

static bool is_key(const uint8_t *key, blob expected) {
    return memcmp(key, expected.bytes, SEAL_KEY_BYTES) == 0;
}

static void check_message(seal ends[2], const json_t *vector) {
    seal_side from = strcmp(text(vector, "from"), "client") == 0 ? SEAL_CLIENT : SEAL_SERVER;
    unsigned channel = (unsigned)json_integer_value(json_object_get(vector, "channel"));
    ends[from].sent[channel] = (uint32_t)json_integer_value(json_object_get(vector, "counter"));
    blob body = hex(vector, "body"), expected = hex(vector, "message"), made;
    memcpy(made.bytes + SEAL_HEADER_BYTES, body.bytes, body.size);
    cr_assert_eq(seal_close(&ends[from], channel, made.bytes, body.size), expected.size);
    cr_assert_arr_eq(made.bytes, expected.bytes, expected.size);
    cr_assert_eq(
        seal_open(&ends[!from], channel, expected.bytes, expected.size, made.bytes, &made.size),
        SEAL_OK);
    cr_assert_eq(made.size, body.size);
    cr_assert_arr_eq(made.bytes, body.bytes, body.size);
}

static void check_case(const secrets *all, const json_t *vector) {
    char ticket[TICKET_BYTES];
    uint8_t client_key[SEAL_KEY_BYTES], server_key[SEAL_KEY_BYTES];
    ticket_claims claims;
    cr_assert(ticket_split(text(vector, "pass"), ticket, client_key, NULL));
    ticket_verifier verifier = {all, "lockon", NULL, 1999999999};
    cr_assert_eq(ticket_verify(&verifier, ticket, strlen(ticket), &claims, server_key, NULL),
                 TICKET_OK);
    seal_suite suite = (seal_suite)name_find(&seal_suite_names, text(vector, "suite"));
    cr_assert_eq(claims.suite, suite == SEAL_AES ? SEAL_CHACHA : suite);
    if (suite == SEAL_AES && !seal_has_aes()) return;
    cr_assert(is_key(server_key, hex(vector, "sessionKey")));

    blob hello = hex(vector, "hello"), challenge = hex(vector, "challenge");
    seal_handshake said = {hello.bytes, challenge.bytes, hello.size, challenge.size};
    seal ends[2];
    seal_start(&ends[SEAL_CLIENT], suite, SEAL_CLIENT, client_key, &said);
    seal_start(&ends[SEAL_SERVER], suite, SEAL_SERVER, server_key, &said);
    cr_assert(is_key(ends[SEAL_CLIENT].send_key, hex(vector, "clientKey")));
    cr_assert(is_key(ends[SEAL_SERVER].send_key, hex(vector, "serverKey")));
    const json_t *messages = json_object_get(vector, "messages");
    cr_assert_eq(json_array_size(messages), 3);
    for (size_t i = 0; i < 3; i++) check_message(ends, json_array_get(messages, i));
}

Test(vectors, tickets_keys_and_messages_match_the_published_bytes) {
    json_t *file = json_load_file(LOCKON_SOURCE_DIR "/proto/vectors/sealing.json", 0, NULL);
    cr_assert(file);
    secrets all;
    cr_assert(secrets_parse(&all, text(file, "secret"), strlen(text(file, "secret")), NULL));
    for (size_t i = 0; i < 3; i++)
        check_case(&all, json_array_get(json_object_get(file, "cases"), i));
    json_decref(file);
}
