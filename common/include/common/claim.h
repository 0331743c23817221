// The one rule of claims that belongs to a connection rather than to a world.
#ifndef COMMON_CLAIM_H
#define COMMON_CLAIM_H

#include "lockon/types.h"

// `floor` holds the latest ticks that a connection has claimed, and starts zeroed. Returns false if
// the claim goes back on either, and raises the floor otherwise. Such a claim lies before `now`, so
// a window of 0 has the rules refuse it as too old.
bool claim_advance(lockon_claim *floor, const lockon_claim *claim, lockon_tick now);

#endif
