// The time that a delay is counted in: ticks, less those in which the match was paused. A pause
// changes no position, so what is old by the wall clock may still be the present.
//
// The delayed view stands still for one tick for each that was paused. It need not do so before it
// has come to the paused match, so an earlier match plays out undisturbed.
#ifndef FEED_PLAY_CLOCK_H
#define FEED_PLAY_CLOCK_H

#include "lockon/types.h"

// Starts zeroed but for the delay. All times are in play ticks.
typedef struct play_clock {
    lockon_tick delay_ticks;
    lockon_tick now;   // of the last tick
    lockon_tick shown; // the newest that the delayed view may show
    bool standing;     // `shown` did not move in the last tick

    lockon_tick paused_ticks, stood_ticks;
    lockon_tick match_start;
    lockon_tick stands_before; // while it owes standing time, the view does not reach this
} play_clock;

static inline void play_clock_advance(play_clock *c, lockon_tick tick, bool opens_match,
                                      bool paused) {
    if (opens_match) c->match_start = tick - c->paused_ticks - paused;
    if (c->stood_ticks == c->paused_ticks) c->stands_before = c->match_start;
    c->paused_ticks += paused;
    c->now = tick - c->paused_ticks;
    c->standing = c->stood_ticks < c->paused_ticks &&
                  tick - c->delay_ticks - c->stood_ticks >= c->stands_before;
    c->stood_ticks += c->standing;
    c->shown = tick - c->delay_ticks - c->stood_ticks;
}

#endif
