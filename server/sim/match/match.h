// The phases of a match: waiting, warm-up, rounds and their limits, pauses and the end.
#ifndef SIM_MATCH_H
#define SIM_MATCH_H

#include "match/standings.h"

void match_create(world *w, const world_plan *plan);
void match_copy(match_state *to, const match_state *from);
uint64_t match_hash(uint64_t hash, const match_state *m);

void match_control(world *w, match_command control);

// Has the round that is being played end when it is next judged, before any limit. The first call
// stands.
void match_call_round(world *w, side winner);

// Moves to the next phase when the one that is running is over. Before movement, so that a new
// round's first tick is a whole one.
void match_begin_stage(world *w);

// Answers the deaths that have been sent since it last ran: scores them, and starts the waits for a
// respawn.
void deaths_stage(world *w);

// Judges the limits, runs the clock and sends the match event.
void match_end_stage(world *w);

// Whether a new life may start now, rather than with the next round.
bool match_admits_spawn(const world *w);

#endif
