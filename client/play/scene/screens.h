// What covers the game: the menu, and the state of a connection that is not in play.
#ifndef PLAY_SCREENS_H
#define PLAY_SCREENS_H

#include "frame.h"
#include "game/menu.h"

void screen_draw_menu(const frame *f, const menu *m);

// MENU_ROW_COUNT if there is none there.
menu_row screen_menu_row_at(const lens *l, spot at);

// Connecting, loading, or why it is closed.
void screen_draw_connection(const frame *f, const char *address);

#endif
