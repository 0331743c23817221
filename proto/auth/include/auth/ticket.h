// Tickets: signed, expiring claims that admit one player or spectator.
//
//   signed = "lk1." secret id "." base64url(claims as JSON)
//   ticket = signed "." base64url(HMAC-SHA256(secret, "lockon ticket " signed))
//   key    =                      HMAC-SHA256(secret, "lockon key " signed)
//   pass   = ticket ":" base64url(key)
//
// The issuer hands a player the pass. The hello carries the ticket alone.
#ifndef PROTO_TICKET_H
#define PROTO_TICKET_H

#include "auth/seal.h"
#include "auth/secrets.h"
#include "base/limits.h"

enum {
    TICKET_BYTES = 961, // with the NUL; what a hello has room for
    TICKET_PASS_BYTES = TICKET_BYTES + 44,
    TICKET_DATA_BYTES = 257, // with the NUL
};

// What a server is called until its settings say otherwise.
#define TICKET_DEFAULT_AUDIENCE "lockon"

// Optional text is empty when absent. Teams, classes and weapons go by their names in the settings.
typedef struct ticket_claims {
    char audience[LOCKON_NAME_BYTES + 6]; // a server's name, or "fleet:" and a fleet's
    int64_t expires_s;                    // since 1970
    char player[LOCKON_NAME_BYTES];       // the studio's lasting id: rejoins and bans go by it
    char name[LOCKON_NAME_BYTES];
    bool spectator;
    bool live;                          // a spectator that skips the delay
    bool observer;                      // a spectator whose camera the overlays follow
    uint32_t arena;                     // from 1; 0 for any
    char arena_name[LOCKON_NAME_BYTES]; // in place of the number
    char match[LOCKON_NAME_BYTES];
    char team[LOCKON_NAME_BYTES], class_name[LOCKON_NAME_BYTES];
    char loadout[MAX_LOADOUT][LOCKON_NAME_BYTES];
    uint32_t loadout_count;
    seal_suite suite;             // to ticket_issue, SEAL_OPEN means the default, SEAL_CHACHA
    char data[TICKET_DATA_BYTES]; // the game's own text, which the server passes on unread
    uint64_t signer; // set by ticket_verify: tells the secret that signed it from any other
} ticket_claims;

// clang-format off
#define TICKET_RESULTS(X) \
    X(TICKET_OK, "ok") \
    X(TICKET_MALFORMED, "malformed") \
    X(TICKET_UNKNOWN_SECRET, "unknownSecret") \
    X(TICKET_FORGED, "forged") \
    X(TICKET_BAD_CLAIMS, "badClaims") \
    X(TICKET_EXPIRED, "expired") \
    X(TICKET_WRONG_AUDIENCE, "wrongAudience")
typedef enum ticket_result { TICKET_RESULTS(LOCKON_ENUMERATOR) } ticket_result;
// clang-format on
extern const name_list ticket_result_names;

// Signs with the last secret. Fails if a claim is missing or out of range, or all are too long.
bool ticket_issue(const secrets *all, const ticket_claims *claims, char pass[TICKET_PASS_BYTES],
                  lockon_error *error);

// What a client does with a pass. White space around it is ignored.
bool ticket_split(const char *pass, char ticket[TICKET_BYTES], uint8_t key[SEAL_KEY_BYTES],
                  lockon_error *error);

typedef struct ticket_verifier {
    const secrets *secrets;
    const char *server; // this server's name
    const char *fleet;  // the fleet that it belongs to; NULL or empty for none
    int64_t now_s;      // since 1970
} ticket_verifier;

// Reads the claims only once the signature holds. On TICKET_OK, `claims` and `key` are set; the
// holder has proved nothing until a message opens under that key. Otherwise `error` has a cause
// that is fit for the client and the log.
ticket_result ticket_verify(const ticket_verifier *verifier, const char *ticket, size_t size,
                            ticket_claims *claims, uint8_t key[SEAL_KEY_BYTES],
                            lockon_error *error);

// Whether a ticket that was verified earlier would still be, but for its expiry: its secret is
// still there, and its audience is still this server. If not, `error` has the cause.
bool ticket_stands(const ticket_verifier *verifier, const ticket_claims *claims,
                   lockon_error *error);

// A full server lets a spectator take the place of one of a lower rank. A broadcast's crew ranks
// above its audience, whose tickets can be shared. `claims` is NULL without a ticket.
unsigned ticket_spectator_rank(const ticket_claims *claims);

#endif
