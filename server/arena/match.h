// A match as its host sees it: from a booking or a first arrival to the result and the next setup.
#ifndef ARENA_MATCH_H
#define ARENA_MATCH_H

#include "report.h"
#include "turnout.h"

// What lasts for one match. All zero between matches.
typedef struct match_state {
    char id[LOCKON_NAME_BYTES];
    world *world; // from the first player's arrival
    struct recording *recording;
    bool booked;
    bool started; // play has begun
    int64_t started_wall_us;
    lockon_tick played_ticks;
    lockon_tick resting_tick; // the last in which no round ran, and so nobody counted as idle
    bool order_waits;
    match_command order;
    turnout turnout;
    match_report report;
    bool ending_told; // to the feed
} match_state;

void match_begin_world(struct arena *a);

// The operator's order, or else those of a booking. At most TURNOUT_COMMANDS.
size_t match_command_world(struct arena *a, command *out);

// After each tick of a match, with or without a world. It may close the match.
void match_advance(struct arena *a);

// Tells the spectators how it ends, once. match_close does so too.
void match_tell_ending(struct arena *a, lockon_match_end ending);

// Gives the result if it is still owed, and moves the arena on to its next setup.
void match_close(struct arena *a, lockon_match_end ending);

void match_free(match_state *m);

#endif
