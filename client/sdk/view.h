// From snapshots to what the game draws.
#ifndef VIEW_H
#define VIEW_H

#include "state.h"

// Notes the snapshot that the decoder has just applied. False without memory.
bool view_take_snapshot(lockon_client *c);

void view_advance(lockon_client *c, int64_t elapsed_us);

// The tick at which the others are drawn.
double view_tick(const lockon_client *c);

#endif
