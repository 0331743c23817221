// The health of bosses, whose own tags may be far above the screen.
#ifndef PLAY_BOSSES_H
#define PLAY_BOSSES_H

#include "frame.h"

// A wide bar at the bottom for each living boss of the view, up to three, the target first.
void bosses_draw(const frame *f);

#endif
