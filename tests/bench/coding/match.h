// A match of load bots against the real host, in one process and on a virtual clock.
#ifndef BENCH_CODING_MATCH_H
#define BENCH_CODING_MATCH_H

#include "base/error.h"
#include "wire/snapshot.h"

typedef struct link_plan {
    double round_trip_s, jitter_s, loss;
} link_plan;

typedef struct match_plan {
    const char *settings_file;
    link_plan link;
    snapshot_coding coding;
    uint64_t seed;
    double seconds;
} match_plan;

// Of all players together, once they have joined. The bytes are those of the messages, unsealed.
typedef struct match_traffic {
    uint64_t snapshots, bytes;
} match_traffic;

bool match_play(const match_plan *plan, match_traffic *traffic, lockon_error *error);

#endif
