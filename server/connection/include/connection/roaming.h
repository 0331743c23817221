// Whether a client has moved to another address. Three proofs are needed, each against one attack:
//
// 1. Its newest sealed message comes from there, while its own address has fallen silent. So a
//    replay counts for nothing, and a copy that outruns its original is undone by that original.
// 2. A random token that is sent there comes back. So the holder of a key cannot aim its traffic at
//    somebody else's address.
// 3. It acknowledges a snapshot that was sent only there. So whoever copies its messages, and
//    answers the token in its stead, still does not get the connection.
//
// The connection is on *trial* at the address between the second and the third. Play goes on, but
// nothing from there is believed except what is sealed. A client that acknowledges no snapshots, as
// a spectator does not, cannot give the third proof, and has a longer silence asked of it instead.
#ifndef CONNECTION_ROAMING_H
#define CONNECTION_ROAMING_H

#include <stddef.h>

#include "base/token_bucket.h"

enum { ROAMING_CANDIDATES = 4 };

// The two ends of a route, in host byte order.
typedef struct route {
    uint32_t ip, local_ip;
    uint16_t port;
} route;

// A datagram in a connection's name, from another address than its own.
typedef struct stray {
    route from;
    uint64_t echo;         // the token that it returns, or 0
    int64_t home_heard_us; // when a datagram last came from the connection's own address
    unsigned channel;
    const uint8_t *bytes; // of its last message
    size_t size;
} stray;

typedef struct candidate_route {
    route route;
    uint64_t token; // 0 while the entry is unused
    int64_t heard_us, probed_us;
    int64_t alone_since_us;   // its first proof of the key since the own address last spoke
    int64_t resting_until_us; // after it has been refused, or has had its turn
    bool answered;
} candidate_route;

// All zero has seen no stray.
typedef struct roaming {
    candidate_route candidates[ROAMING_CANDIDATES];
    candidate_route *on_trial; // or NULL
    int64_t trial_began_us;
    int64_t trial_after; // the last snapshot that was sent elsewhere
    token_bucket trials;
} roaming;

typedef enum roaming_step {
    ROAMING_IGNORE,
    ROAMING_PROBE,     // send the token to that address
    ROAMING_BEGIN,     // call roaming_begin_trial, or roaming_refuse
    ROAMING_TOO_OFTEN, // it has been refused
    ROAMING_ON_TRIAL,  // take its message, and then ask roaming_is_proven
} roaming_step;

// What the session makes of a stray.
typedef struct stray_facts {
    bool newest;       // as session_is_newest
    bool acknowledges; // the client has acknowledged some snapshot
} stray_facts;

roaming_step roaming_judge(roaming *r, const stray *s, stray_facts facts, int64_t now_us,
                           uint64_t *token);

// `last_sent` is the number of the last snapshot so far.
void roaming_begin_trial(roaming *r, const stray *s, int64_t last_sent, int64_t now_us);
void roaming_refuse(roaming *r, const stray *s, int64_t now_us);

// `last_seen` is the newest snapshot acknowledged, or -1. If it returns true, the address on trial
// is the client's own from now on.
bool roaming_is_proven(roaming *r, int64_t last_seen);

#endif
