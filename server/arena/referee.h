// An arena's side of its script: starting one for each match, its log lines and messages, and the
// wait after it has failed.
#ifndef ARENA_REFEREE_H
#define ARENA_REFEREE_H

#include "context.h"
#include "script/script.h"

// Starts zeroed, and lasts from match to match.
typedef struct referee {
    script *script;        // of the match, or NULL
    uint32_t failures;     // in matches on end
    lockon_tick rest_tick; // until then a match whose script has failed stays at its results
} referee;

struct arena;

// Starts the script of the arena's setup, if it has one, on the match's new world.
bool referee_begin(struct arena *a, uint64_t seed, lockon_error *error);

// Call it before the world is destroyed.
void referee_end(referee *r);

// As room_plan.screen, with the arena as its context.
message_fate referee_screen(void *context, const game_message *message);

#endif
