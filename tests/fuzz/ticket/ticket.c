// The input as a pass, as a ticket, and as claims that are then issued and verified.
#include <stdlib.h>
#include <string.h>

#include "ticket_claims.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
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
        return 0;
    if (!ticket_split(pass, ticket, key, &error)) abort();
    ticket_result result = ticket_verify(&verifier, ticket, strlen(ticket), &again, key, &error);
    if (result != TICKET_OK && result != TICKET_WRONG_AUDIENCE) abort();
    if (strcmp(again.name, claims.name) != 0 || again.expires_s != claims.expires_s) abort();
    return 0;
}
