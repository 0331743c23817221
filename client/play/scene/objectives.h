// What the arena's script has published. It knows no mode.
#ifndef PLAY_OBJECTIVES_H
#define PLAY_OBJECTIVES_H

#include "frame.h"

// A panel that grows down from `corner`. More values than it has rows take turns.
void objectives_draw(const frame *f, spot corner, float width);

#endif
