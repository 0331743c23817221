// What a load test is to do.
#ifndef BOTS_PLAN_H
#define BOTS_PLAN_H

#include "auth/secrets.h"
#include "base/names.h"
#include "transport/transport.h"

// clang-format off
#define BEHAVIOURS(X) \
    X(BEHAVIOUR_FIGHTER, "fighter") \
    X(BEHAVIOUR_DODGER, "dodger") \
    X(BEHAVIOUR_IDLER, "idler") \
    X(BEHAVIOUR_SPECTATOR, "spectator") \
    X(BEHAVIOUR_CHEATER, "cheater")
typedef enum behaviour { BEHAVIOURS(LOCKON_ENUMERATOR) BEHAVIOUR_COUNT } behaviour;
// clang-format on
extern const name_list behaviour_names;

// The network that each bot pretends to be behind.
typedef struct impairment {
    double latency_s;       // of the round trip
    double jitter_s;        // the most that a round trip differs from that, either way
    double loss;            // in each direction
    double down_bits_per_s; // the most that it carries to the bot; 0 for no limit
    double rebind_s;        // how long a player keeps its source port, on average; 0 for good
} impairment;

enum { MAX_PLAN_SERVERS = 64, MAX_PLAN_THREADS = 256 };

typedef struct plan {
    transport_address servers[MAX_PLAN_SERVERS]; // bots take them in turn
    size_t server_count;
    int64_t players, cheaters; // the cheaters are among the players; the rest follow the mix
    double mix[BEHAVIOUR_COUNT];
    int64_t arena; // 0 for the first free seat
    const char *class_name;
    int64_t seed;
    impairment network;
    int64_t threads; // 0 to go by the bots and the cores

    double ramp_s;
    double hold_s;  // from when all have joined or failed to; 0 until interrupted
    double churn_s; // how long a bot stays, on average; 0 for good

    const char *name;      // bots are NAME-NUMBER
    int64_t first_number;  // from 1
    const char *id_suffix; // after the name, in a minted ticket's player id
    secrets secrets;       // to mint tickets with, if there are any
    const char *audience, *match;
    char **passes; // or else one for each bot, or NULL
} plan;

// Reads "fighter=3,idler=1". A name alone weighs 1.
bool plan_read_mix(plan *p, const char *text, lockon_error *error);

// Reads a rate such as "128kbit" or "1.5 Mbit/s".
bool plan_read_bandwidth(plan *p, const char *text, lockon_error *error);

// How many threads play the bots, on a machine that gives the process this many cores.
int64_t plan_thread_count(const plan *p, int cores);

// Fills in `players` behaviours, so that every stretch of them is close to the mix.
void plan_deal_behaviours(const plan *p, behaviour *dealt);

// Takes this generator's lines, from line `first_number` on, of a text with a ticket a line.
// `p->passes`, which the caller frees, then points into `text`.
bool plan_read_passes(plan *p, char *text, lockon_error *error);

#endif
