// What the host's observer is told of a match, and whether the match is worth keeping.
#ifndef ARENA_REPORT_H
#define ARENA_REPORT_H

#include "arena/result.h"

struct arena;

typedef struct match_report {
    bool given;      // the match is decided, and has had its result if it deserved one
    uint64_t serial; // 0 until the observer first hears of the match
    int64_t opened_wall_us;
    lockon_tick next_standing_tick;
    bool eventful;                            // it is worth a result and a replay
    bool attacked;                            // until then: a player has
    lockon_tick attended_ticks, shared_ticks; // and for how long it has had a player, and several
} match_report;

// After each step.
void report_watch_play(struct arena *a);

// Each of these does nothing unless it is due.
void report_result(struct arena *a, lockon_match_end ending);
void report_standing(struct arena *a);
void report_withdraw(struct arena *a);

// Shows `use` the result that the match would have with that ending.
void report_lend(struct arena *a, lockon_match_end ending,
                 void (*use)(void *context, const match_result *result), void *context);

#endif
