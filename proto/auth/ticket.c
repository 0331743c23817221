#include "auth/ticket.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "signing.h"
#include "ticket_claims.h"

const name_list ticket_result_names = NAME_LIST(TICKET_RESULTS);

static const char prefix[] = "lk1.", fleet_prefix[] = "fleet:";
static const char signature_label[] = "lockon ticket ", key_label[] = "lockon key ";

// Appends the separator and the MAC of the first `signed_size` bytes of the pass.
static void append_mac(char *pass, size_t signed_size, const secret *s, const char *label,
                       char separator) {
    uint8_t mac[SEAL_KEY_BYTES];
    signing_mac(mac, s->bytes, label, pass, signed_size);
    size_t size = strlen(pass);
    pass[size] = separator;
    pass[size + 1] = '\0';
    signing_append_base64(pass, TICKET_PASS_BYTES, mac, sizeof mac);
    seal_wipe(mac, sizeof mac);
}

bool ticket_issue(const secrets *all, const ticket_claims *claims, char pass[TICKET_PASS_BYTES],
                  lockon_error *error) {
    if (all->count == 0) return error_fail(error, "there is no secret to sign with");
    const secret *s = &all->items[all->count - 1];
    char json[TICKET_BYTES];
    size_t size = ticket_claims_print(claims, json, sizeof json);
    if (size == 0) return error_fail(error, "a claim is not UTF-8");
    snprintf(pass, TICKET_PASS_BYTES, "%s%s.", prefix, s->id);
    if (size > sizeof json ||
        !signing_append_base64(pass, TICKET_BYTES - 1 - SIGNING_TEXT_BYTES, json, size))
        return error_fail(error, "the claims do not fit a ticket of %d bytes", TICKET_BYTES - 1);

    // Read back, so that nothing is issued that a server would refuse.
    ticket_claims checked;
    if (!ticket_claims_parse(&checked, json, size, error)) return false;

    size_t signed_size = strlen(pass);
    append_mac(pass, signed_size, s, signature_label, '.');
    append_mac(pass, signed_size, s, key_label, ':');
    return true;
}

typedef struct parts {
    const char *id, *claims;
    size_t id_size, claims_size, signed_size;
    uint8_t signature[SEAL_KEY_BYTES];
} parts;

static bool cut(parts *out, const char *ticket, size_t size) {
    if (size >= TICKET_BYTES || size < sizeof prefix || memcmp(ticket, prefix, strlen(prefix)) != 0)
        return false;
    const char *end = ticket + size;
    out->id = ticket + strlen(prefix);
    const char *first = memchr(out->id, '.', (size_t)(end - out->id));
    const char *second = first ? memchr(first + 1, '.', (size_t)(end - first - 1)) : NULL;
    if (!second) return false;
    out->id_size = (size_t)(first - out->id);
    out->claims = first + 1;
    out->claims_size = (size_t)(second - out->claims);
    out->signed_size = (size_t)(second - ticket);
    return signing_read_base64(out->signature, sizeof out->signature, second + 1,
                               (size_t)(end - second - 1)) == sizeof out->signature;
}

static bool is_for(const ticket_verifier *verifier, const char *audience) {
    if (strncmp(audience, fleet_prefix, strlen(fleet_prefix)) != 0)
        return strcmp(audience, verifier->server) == 0;
    return verifier->fleet && verifier->fleet[0] &&
           strcmp(audience + strlen(fleet_prefix), verifier->fleet) == 0;
}

// Not its id, which a new secret may be given too.
static uint64_t fingerprint(const secret *s) {
    uint8_t digest[crypto_generichash_BYTES_MIN];
    crypto_generichash(digest, sizeof digest, (const uint8_t *)s->id, strlen(s->id), s->bytes,
                       sizeof s->bytes);
    uint64_t first;
    memcpy(&first, digest, sizeof first);
    return first;
}

bool ticket_stands(const ticket_verifier *verifier, const ticket_claims *claims,
                   lockon_error *error) {
    if (!is_for(verifier, claims->audience))
        return error_fail(error, "the ticket is for another audience: %s", claims->audience);
    for (size_t i = verifier->secrets->count; i-- > 0;)
        if (fingerprint(&verifier->secrets->items[i]) == claims->signer) return true;
    return error_fail(error, "the secret that signed the ticket has been removed");
}

#define refuse(result, ...) (error_set(error, __VA_ARGS__), result)

ticket_result ticket_verify(const ticket_verifier *verifier, const char *ticket, size_t size,
                            ticket_claims *claims, uint8_t key[SEAL_KEY_BYTES],
                            lockon_error *error) {
    parts p;
    if (!cut(&p, ticket, size)) return refuse(TICKET_MALFORMED, "the ticket is malformed");
    const secret *s = secrets_find(verifier->secrets, p.id, p.id_size);
    if (!s) return refuse(TICKET_UNKNOWN_SECRET, "the ticket is signed with a secret unknown here");
    uint8_t signature[SEAL_KEY_BYTES];
    signing_mac(signature, s->bytes, signature_label, ticket, p.signed_size);
    if (crypto_verify_32(signature, p.signature) != 0)
        return refuse(TICKET_FORGED, "the ticket does not match its signature");

    char json[TICKET_BYTES];
    size_t json_size = signing_read_base64(json, sizeof json, p.claims, p.claims_size);
    lockon_error cause;
    if (!ticket_claims_parse(claims, json, json_size, &cause))
        return refuse(TICKET_BAD_CLAIMS, "the ticket's claims are wrong: %s", cause.message);
    if (!is_for(verifier, claims->audience))
        return refuse(TICKET_WRONG_AUDIENCE, "the ticket is for another audience: %s",
                      claims->audience);
    if (verifier->now_s >= claims->expires_s)
        return refuse(TICKET_EXPIRED, "the ticket expired %lld s ago",
                      (long long)(verifier->now_s - claims->expires_s));
    claims->signer = fingerprint(s);
    signing_mac(key, s->bytes, key_label, ticket, p.signed_size);
    return TICKET_OK;
}

unsigned ticket_spectator_rank(const ticket_claims *claims) {
    return !claims ? 0 : claims->live || claims->observer ? 2 : 1;
}
