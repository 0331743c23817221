// From the events of mouse, keyboard and gamepad to what the player means by them.
#ifndef PLAY_CONTROLS_H
#define PLAY_CONTROLS_H

#include <SDL.h>

#include "settings.h"

// Bits beside the LOCKON_BUTTON_ ones, which stay in this program.
enum {
    CONTROL_FORWARD = 1 << 20,
    CONTROL_BACK = 1 << 21,
    CONTROL_LEFT = 1 << 22,
    CONTROL_RIGHT = 1 << 23,
    CONTROL_DESCEND = 1 << 24,
    CONTROL_LAST_WEAPON = 1 << 25,
    CONTROL_NEXT_WEAPON = 1 << 26,
    CONTROL_SCORES = 1 << 27,
    SERVER_BUTTONS = CONTROL_FORWARD - 1,
};

// On a gamepad, the first abilities of the loadout are on the face buttons while LB is held.
enum { PAD_ABILITIES = 4 };
extern const char *const pad_ability_names[PAD_ABILITIES];

// One frame's worth.
typedef struct intent {
    float ahead, right; // together at most 1 long
    float turn_right_deg, turn_up_deg;
    float look; // as in lockon_input
    uint32_t held, pressed;
    uint32_t weapon_key, ability; // from 1, or 0
} intent;

// All zero is at rest.
typedef struct controls {
    uint32_t held[PLAY_DEVICES], pressed, weapon_key, ability;
    uint32_t ability_count; // of the loadout; a button with none keeps its usual meaning
    float axes[SDL_CONTROLLER_AXIS_MAX];
    float mouse_x, mouse_y; // moved in this frame
    int wheel;
    float mouse_swipe_deg, mouse_rest_s, stick_out_s; // what tells a flick from a push
    int stick_side; // -1 or 1 while the right stick is pushed sideways
    bool stick_flicked;
} controls;

// Also notes in `s` which device is in use.
void controls_take(controls *c, settings *s, const SDL_Event *event);

// Under a hard lock, the wheel and a flick switch targets; otherwise the wheel picks a weapon.
intent controls_read(controls *c, const settings *s, bool hard_locked, float elapsed_s);

typedef struct control_help {
    const char *action; // NULL ends the table
    const char *how[PLAY_DEVICES];
    enum { HELP_IN_MENU, HELP_IN_PLAY, HELP_LOCK } kind; // the last is shown in play too
} control_help;

extern const control_help control_helps[];

#endif
