// What a booked match does about who has come: it starts, is forfeited, or is called off.
#ifndef ARENA_TURNOUT_H
#define ARENA_TURNOUT_H

#include "state.h"

// Writes at most MATCH_COMMANDS orders for the world. Call after this tick's seats_command.
size_t turnout_command(arena *a, command *out);

// Whether the no-show timeout has passed without the match having been started.
bool turnout_is_overdue(const arena *a);

#endif
