// Simulates a replay's commands again, and compares every tick with what was recorded.
#ifndef REPLAY_VERIFY_H
#define REPLAY_VERIFY_H

#include "replay/reader.h"

typedef enum verify_outcome {
    VERIFY_SAME,       // as far as the replay goes; see replay_get_ending
    VERIFY_DIFFERENT,  // the error names the first tick that differs
    VERIFY_IMPOSSIBLE, // another simulation version, or a header that makes no world
} verify_outcome;

// `r` must not have been read from. `*ticks` counts those that agreed.
verify_outcome replay_verify(replay *r, int64_t *ticks, lockon_error *error);

#endif
