// What is drawn over the arena while the game is in play.
#ifndef PLAY_HUD_H
#define PLAY_HUD_H

#include "frame.h"

void hud_draw(const frame *f);    // health, weapons, the match, kills and hints, at the edges
void scores_draw(const frame *f); // the table of players, best first

#endif
