// Checks all that a client guarantees about itself, for tests and fuzzers to call at every step.
#ifndef SDK_VALIDATE_H
#define SDK_VALIDATE_H

#include "lockon/client.h"

typedef enum server_trust {
    ANY_SERVER,    // what holds whatever bytes have come
    HONEST_SERVER, // and what holds if the server keeps to the protocol
} server_trust;

// False, with the first breach in `error`. It changes nothing that the game or the server can see.
bool client_validate(lockon_client *c, server_trust trust, lockon_error *error);

#endif
