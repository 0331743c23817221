// Which suite a connection gets.
#include "fixture.h"

TestSuite(suites, .fini = fixture_close);

// Seats a client, which proves that both ends seal alike, and returns the server's answer.
static challenge_message answer_to(rig *r, const ticket_claims *claims, uint32_t features) {
    client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
    cr_assert(client_greet(c, claims, features));
    challenge_message challenge;
    pack_reader reader = client_latest(c, MESSAGE_CHALLENGE);
    cr_assert(challenge_read(&reader, &challenge));
    client_sit(c, (lockon_id)(c - r->clients) + 1);
    cr_assert_eq((challenge.features & FEATURE_AES) != 0, challenge.suite == SEAL_AES);
    return challenge;
}

Test(suites, aes_replaces_only_chacha_and_only_for_a_client_that_offers_it) {
    rig *r = fixture_open(FLOOR);
    cr_assert_eq(answer_to(r, NULL, FEATURE_AES).suite, SEAL_OPEN);
    rig_require_tickets(r);
    ticket_claims ana = {.audience = TICKET_DEFAULT_AUDIENCE, .expires_s = 2000, .player = "ana"};
    cr_assert_eq(answer_to(r, &ana, FEATURE_ALL).suite, SEAL_CHACHA);
    cr_assert_eq(answer_to(r, &ana, FEATURE_AES).suite, seal_has_aes() ? SEAL_AES : SEAL_CHACHA);
    ana.suite = SEAL_HMAC;
    cr_assert_eq(answer_to(r, &ana, FEATURE_AES).suite, SEAL_HMAC);
}
