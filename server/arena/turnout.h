// What a booked match does about who has come: it starts, is forfeited, or is called off.
#ifndef ARENA_TURNOUT_H
#define ARENA_TURNOUT_H

#include "seats.h"

typedef struct turnout {
    bool has_roster, start_short, start_sent;
    bool opposed; // two sides have had seats since it stopped waiting
    lockon_tick no_show_tick;
} turnout;

enum { TURNOUT_COMMANDS = 2 }; // a forfeit and a start

// Call it after this tick's seats_command. `started` is whether play has begun.
size_t turnout_command(turnout *booking, const seating *t, bool started, command *out);

// Whether the no-show timeout has passed without the match having been started.
bool turnout_is_overdue(const turnout *booking, lockon_tick tick, bool started);

#endif
