// How effects look. Each goes by what the effect does, so a game's new one needs no look of its
// own.
#ifndef PLAY_EFFECTS_H
#define PLAY_EFFECTS_H

#include "frame.h"

// A bubble, a shimmer, sparks, embers or a ring, about the body.
void effects_draw_on(const frame *f, const lockon_actor *a);

// The names of the first few, upwards from `at`.
void effects_draw_names(const frame *f, const lockon_actor *a, spot at);

// The player's own, with the time that each has left, upwards from the top of `below`.
void effects_draw_own(const frame *f, box below);

#endif
