// Fillers: the server-run players with which `match.fill` makes up the numbers.
//
// They have seats of their own beside the people's, so a person is never kept out by one. They
// score, die and respawn as players do, but only people start, hold up or forfeit a match.
#ifndef SIM_FILL_H
#define SIM_FILL_H

#include "world/state.h"

// Seats and dismisses fillers until the players are as many as they should be, on even teams.
void fill_stage(world *w);

#endif
