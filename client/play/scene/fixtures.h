// The objects that a mode is played over: pickups, zones and barriers.
#ifndef PLAY_FIXTURES_H
#define PLAY_FIXTURES_H

#include "frame.h"

void fixtures_draw(const frame *f);

#endif
