// The settings menu: its rows, and what keys do to them.
#ifndef PLAY_MENU_H
#define PLAY_MENU_H

#include <SDL.h>

#include "lockon/client.h"
#include "settings.h"

// clang-format off
#define MENU_ROWS(X) \
    X(MENU_RESUME, "Resume") \
    X(MENU_HARD_LOCK, "Hard lock") \
    X(MENU_ASSIST, "Assist strength") \
    X(MENU_LARGE_RETICLE, "Large reticle") \
    X(MENU_LOOK_SPEED, "Look speed") \
    X(MENU_INVERT_LOOK, "Invert look") \
    X(MENU_MOVE_DEAD_ZONE, "Left stick dead zone") \
    X(MENU_LOOK_DEAD_ZONE, "Right stick dead zone") \
    X(MENU_TRIGGER_DEAD_ZONE, "Trigger dead zone") \
    X(MENU_CLASS, "Class, next life") \
    X(MENU_TRAINING_VIEW, "Training view (F2)") \
    X(MENU_NETWORK_VIEW, "Network view (F3)") \
    X(MENU_SOUND, "Sound") \
    X(MENU_QUIT, "Quit")
// clang-format on

typedef enum menu_row { MENU_ROWS(LOCKON_ENUMERATOR) MENU_ROW_COUNT } menu_row;
extern const char *const menu_row_names[MENU_ROW_COUNT];

// All zero is closed.
typedef struct menu {
    bool open, quit;
    menu_row row;
    bool pointer_seen;
    SDL_Point pointer;    // where it first was
    lockon_error trouble; // why the settings are not being kept, or empty
} menu;

// True if the event was the menu's, and so is not the game's. A click acts on `m->row`, which the
// caller keeps under the pointer. `client` is told of a new class.
bool menu_take(menu *m, settings *s, lockon_client *client, const SDL_Event *event);

// False until the pointer has left the place where the menu found it, which is no choice of a row.
bool menu_pointer_moved(menu *m, int x, int y);

// Writes the row's value, which may be empty, and returns `out`.
const char *menu_value(const settings *s, menu_row row, char out[LOCKON_NAME_BYTES]);

#endif
