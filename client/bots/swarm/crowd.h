// What bots have in common: all those of a run, and those of one thread.
#ifndef BOTS_CROWD_H
#define BOTS_CROWD_H

#include <stdatomic.h>

#include "atlas.h"
#include "bots/plan.h"
#include "ledger.h"
#include "ring.h"
#include "sdk/core.h"

// Every thread of a run reads and writes it. Bots that are playing only read.
typedef struct crowd {
    const plan *plan;
    atlas *atlas;
    int64_t started_us;
    _Atomic int64_t joining; // bots that are doing so now
    _Atomic int64_t tried;   // bots that have joined for the first time, or failed to
    atomic_bool ending;
    struct {
        atomic_bool answered;
        atomic_bool given_up;   // it never answered, so no more bots try
        _Atomic uint32_t arena; // the last that a player got, for spectators to watch
    } servers[MAX_PLAN_SERVERS];
} crowd;

// Only one thread touches it.
typedef struct workspace {
    books books;
    client_shared *shared;
    navigator navigator;
    ring *ring;  // or NULL
    bool ending; // as the crowd said before this pass over the bots
} workspace;

#endif
