// What is neither an actor nor a projectile.
#ifndef PLAY_OBJECTS_H
#define PLAY_OBJECTS_H

#include "frame.h"

// Draw them before the actors, whose glows then show in front of smoke.
void objects_draw(const frame *f);

#endif
