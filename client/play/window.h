// The window, and a frame's way from the game's state to it.
#ifndef PLAY_WINDOW_H
#define PLAY_WINDOW_H

#include "game/feedback.h"
#include "game/menu.h"

typedef struct window window;

// A width of 0 fills the screen.
window *window_open(int width_px, int height_px, lockon_error *error);
void window_close(window *w);

// Drops what it kept of a connection: its map, trails and history.
void window_forget_game(window *w);

// What there is to show.
typedef struct scene {
    const char *address;
    game game;
    settings settings;
    feedback feedback;
    menu menu;
} scene;

// Also sets the title, and holds the pointer while the game is in play.
void window_show(window *w, const scene *s, int64_t now_us, float elapsed_s);

// The least time from one frame to the next, for displays that do not pace them.
int64_t window_frame_us(const window *w);

// Under the pointer at these coordinates of an event, or MENU_ROW_COUNT.
menu_row window_menu_row_at(const window *w, int x, int y);

#endif
