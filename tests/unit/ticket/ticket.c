#include <criterion/criterion.h>
#include <sodium.h>
#include <stdio.h>

#include "auth/ticket.h"

static secrets all;
static ticket_verifier verifier = {&all, "eu-1", "europe", 1000};
static ticket_claims claims = {.audience = "eu-1", .expires_s = 2000, .player = "p"}, seen;
static char pass[TICKET_PASS_BYTES], ticket[TICKET_BYTES];
static uint8_t held_key[SEAL_KEY_BYTES], derived_key[SEAL_KEY_BYTES];
static lockon_error error;

static void add_secret(void) {
    all.items[all.count++] = secret_generate();
}

TestSuite(ticket, .init = add_secret);

static ticket_result verify(void) {
    return ticket_verify(&verifier, ticket, strlen(ticket), &seen, derived_key, &error);
}

static ticket_result issue_and_verify(void) {
    cr_assert(ticket_issue(&all, &claims, pass, &error), "%s", error.message);
    cr_assert(ticket_split(pass, ticket, held_key, &error), "%s", error.message);
    return verify();
}

static void append_base64(const void *bytes, size_t size) {
    size_t used = strlen(ticket);
    sodium_bin2base64(ticket + used, sizeof ticket - used, bytes, size,
                      sodium_base64_VARIANT_URLSAFE);
}

// As another issuer would: with padding, and whatever JSON it likes.
static ticket_result verify_json(const char *json) {
    snprintf(ticket, sizeof ticket, "lk1.%s.", all.items[0].id);
    append_base64(json, strlen(json));
    char labelled[2 * TICKET_BYTES];
    int size = snprintf(labelled, sizeof labelled, "lockon ticket %s", ticket);
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(mac, (uint8_t *)labelled, (size_t)size, all.items[0].bytes);
    memcpy(ticket + strlen(ticket), ".", 2);
    append_base64(mac, sizeof mac);
    return verify();
}

Test(ticket, every_claim_arrives_and_both_ends_have_the_key) {
    claims = (ticket_claims){.audience = "eu-1",
                             .expires_s = 2000,
                             .player = "p",
                             .name = "日本 \"<b>\"",
                             .spectator = true,
                             .live = true,
                             .observer = true,
                             .arena = 256,
                             .match = "m",
                             .team = "red",
                             .class_name = "mech",
                             .loadout = {"a", "b"},
                             .loadout_count = 2,
                             .suite = SEAL_HMAC,
                             .data = "{\"hat\":3}"};
    cr_assert_eq(issue_and_verify(), TICKET_OK);
    cr_assert(seen.spectator && seen.live && seen.observer && seen.suite == SEAL_HMAC);
    cr_assert(seen.arena == 256 && seen.loadout_count == 2 && seen.expires_s == 2000);
    cr_assert_str_eq(seen.name, claims.name);
    cr_assert_str_eq(seen.match, "m");
    cr_assert_str_eq(seen.team, "red");
    cr_assert_str_eq(seen.class_name, "mech");
    cr_assert_str_eq(seen.loadout[1], "b");
    cr_assert_str_eq(seen.data, claims.data);
    cr_assert_arr_eq(held_key, derived_key, SEAL_KEY_BYTES);
    cr_assert_null(strstr(ticket, strchr(pass, ':') + 1), "the key is not in the ticket");
}

Test(ticket, no_changed_or_cut_ticket_passes) {
    cr_assert_eq(issue_and_verify(), TICKET_OK);
    for (size_t i = 0, size = strlen(ticket); i < size; i++) {
        char original = ticket[i];
        for (int other = 0; other < 256; other++) {
            ticket[i] = (char)other;
            if (ticket[i] != original) cr_assert_neq(verify(), TICKET_OK, "%d at %zu", other, i);
        }
        ticket[i] = original;
    }
}

Test(ticket, it_expires_on_the_second) {
    verifier.now_s = 1999;
    cr_assert_eq(issue_and_verify(), TICKET_OK);
    verifier.now_s = 2000;
    cr_assert_eq(verify(), TICKET_EXPIRED);
}

Test(ticket, a_fleet_must_be_named_as_one) {
    static const struct {
        const char *audience, *fleet;
        ticket_result result;
    } cases[] = {
        {"fleet:europe", "europe", TICKET_OK},     {"europe", "europe", TICKET_WRONG_AUDIENCE},
        {"eu-2", "europe", TICKET_WRONG_AUDIENCE}, {"fleet:eu-1", NULL, TICKET_WRONG_AUDIENCE},
        {"fleet:", "", TICKET_WRONG_AUDIENCE},     {"fleet:asia", "europe", TICKET_WRONG_AUDIENCE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        snprintf(claims.audience, sizeof claims.audience, "%s", cases[i].audience);
        verifier.fleet = cases[i].fleet;
        cr_assert_eq(issue_and_verify(), cases[i].result, "%s", cases[i].audience);
    }
}

Test(ticket, an_old_secret_verifies_until_it_is_deleted) {
    cr_assert_eq(issue_and_verify(), TICKET_OK);
    add_secret();
    cr_assert_eq(verify(), TICKET_OK);
    cr_assert(ticket_issue(&all, &claims, pass, NULL) && strstr(pass, all.items[1].id));
    all.items[0] = all.items[--all.count];
    cr_assert_eq(verify(), TICKET_UNKNOWN_SECRET);
}

#define LEAST "\"audience\": \"eu-1\", \"player\": \"p\""

Test(ticket, claims_from_another_issuer_get_defaults) {
    cr_assert_eq(verify_json("{" LEAST ", \"expires\": 2000.7, \"team\": null, \"arena\": \"a\"}"),
                 TICKET_OK);
    cr_assert(seen.suite == SEAL_CHACHA && !seen.spectator && !seen.team[0] && !seen.arena);
    cr_assert_str_eq(seen.name, "p");
    cr_assert_str_eq(seen.arena_name, "a");
}

Test(ticket, a_signed_mistake_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"{" LEAST "}", "expires"},
        {"{" LEAST ", \"expires\": 1798178137000}", "expires"},
        {"{" LEAST ", \"expires\": \"soon\"}", "expires"},
        {"{\"audience\": \"eu-1\", \"expires\": 2000}", "player"},
        {"{" LEAST ", \"expires\": 2000, \"mach\": \"m\"}", "mach"},
        {"{" LEAST ", \"expires\": 2000, \"suite\": \"open\"}", "suite"},
        {"{" LEAST ", \"expires\": 2000, \"role\": \"admin\"}", "role"},
        {"{" LEAST ", \"expires\": 2000, \"live\": true}", "spectator"},
        {"{" LEAST ", \"expires\": 2000, \"arena\": 1.5}", "arena"},
        {"{" LEAST ", \"expires\": 2000, \"loadout\": [1]}", "loadout"},
        {"{" LEAST ", \"expires\": 2000, \"name\": \"a\\u0000b\"}", "JSON"},
        {"{" LEAST ", \"expires\": 2000, \"player\": \"q\"}", "once"},
        {"[]", "object"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_assert_eq(verify_json(cases[i][0]), TICKET_BAD_CLAIMS, "%s", cases[i][0]);
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

Test(ticket, the_longest_that_is_issued_still_verifies) {
    memset(claims.data, 'x', TICKET_DATA_BYTES - 1);
    claims.loadout_count = MAX_LOADOUT;
    size_t longest = 0;
    for (size_t n = 0; ticket_issue(&all, &claims, pass, &error); n++) {
        cr_assert_eq(issue_and_verify(), TICKET_OK);
        longest = strlen(ticket);
        claims.loadout[n % MAX_LOADOUT][n / MAX_LOADOUT] = 'w';
    }
    cr_assert(strstr(error.message, "do not fit") && longest >= TICKET_BYTES - 2);
}

Test(ticket, a_pass_without_its_key_or_a_pasted_secret_is_never_sent) {
    cr_assert_eq(issue_and_verify(), TICKET_OK);
    char out[TICKET_BYTES], line[TICKET_PASS_BYTES + 4];
    snprintf(line, sizeof line, " %s\r\n", pass);
    cr_assert(ticket_split(line, out, held_key, NULL));
    cr_assert_not(ticket_split(ticket, out, held_key, &error));
    cr_assert(strstr(error.message, "lacks its key"));
    pass[strlen(pass) - 2] = '\0';
    cr_assert_not(ticket_split(pass, out, held_key, NULL));
    secret_print(&all.items[0], line);
    cr_assert_not(ticket_split(line, out, held_key, &error));
    cr_assert_null(strstr(error.message, all.items[0].id));
}
