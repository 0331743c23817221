// What is drawn about the middle of the screen, for a fight.
#ifndef PLAY_RETICLE_H
#define PLAY_RETICLE_H

#include "frame.h"

// The crosshair, the ring round the target, the marks and the warnings.
void reticle_draw(const frame *f);

#endif
