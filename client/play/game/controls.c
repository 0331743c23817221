#include "controls.h"

#include "math/trig.h"

#define MOUSE_DEG_PER_COUNT 0.11f
#define MOUSE_FULL_LOOK_DEG_S 400.f
#define MOUSE_FLICK_DEG 14.f // of a sum that halves every FLICK_S / 2
#define MOUSE_FLICK_REST_S 0.3f
#define STICK_EDGE 0.88f
#define STICK_YAW_DEG_S 220.f
#define STICK_PITCH_DEG_S 130.f
#define FLICK_S 0.12f      // a stick that takes longer to reach its edge steers the camera instead
#define TRIGGER_PULL 0.05f // past the dead zone, so that trembling at its edge presses nothing
#define PRECISION_LOOK_FACTOR 0.45f

static const uint32_t key_bindings[SDL_NUM_SCANCODES] = {
    [SDL_SCANCODE_W] = CONTROL_FORWARD,
    [SDL_SCANCODE_S] = CONTROL_BACK,
    [SDL_SCANCODE_A] = CONTROL_LEFT,
    [SDL_SCANCODE_D] = CONTROL_RIGHT,
    [SDL_SCANCODE_SPACE] = LOCKON_BUTTON_JUMP,
    [SDL_SCANCODE_C] = LOCKON_BUTTON_SUPER_JUMP,
    [SDL_SCANCODE_LSHIFT] = LOCKON_BUTTON_DODGE,
    [SDL_SCANCODE_LCTRL] = CONTROL_DESCEND,
    [SDL_SCANCODE_E] = LOCKON_BUTTON_BOOST,
    [SDL_SCANCODE_F] = LOCKON_BUTTON_PARRY,
    [SDL_SCANCODE_Q] = LOCKON_BUTTON_BLOCK,
    [SDL_SCANCODE_R] = LOCKON_BUTTON_RELOAD,
    [SDL_SCANCODE_V] = LOCKON_BUTTON_PRECISION,
    [SDL_SCANCODE_X] = LOCKON_BUTTON_FREE_AIM,
    [SDL_SCANCODE_TAB] = CONTROL_SCORES,
};

static const uint32_t mouse_bindings[] = {
    [SDL_BUTTON_LEFT] = LOCKON_BUTTON_ATTACK,
    [SDL_BUTTON_RIGHT] = LOCKON_BUTTON_LOCK,
    [SDL_BUTTON_MIDDLE] = LOCKON_BUTTON_PRECISION,
};

static const uint32_t pad_bindings[SDL_CONTROLLER_BUTTON_MAX] = {
    [SDL_CONTROLLER_BUTTON_A] = LOCKON_BUTTON_JUMP,
    [SDL_CONTROLLER_BUTTON_B] = LOCKON_BUTTON_DODGE,
    [SDL_CONTROLLER_BUTTON_X] = LOCKON_BUTTON_PARRY,
    [SDL_CONTROLLER_BUTTON_Y] = LOCKON_BUTTON_RELOAD,
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = LOCKON_BUTTON_BLOCK,
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = LOCKON_BUTTON_LOCK,
    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = LOCKON_BUTTON_LOCK,
    [SDL_CONTROLLER_BUTTON_LEFTSTICK] = LOCKON_BUTTON_BOOST,
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = LOCKON_BUTTON_SUPER_JUMP,
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = CONTROL_DESCEND,
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = CONTROL_LAST_WEAPON,
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = CONTROL_NEXT_WEAPON,
    [SDL_CONTROLLER_BUTTON_BACK] = CONTROL_SCORES,
};

static const uint32_t trigger_bindings[SDL_CONTROLLER_AXIS_MAX] = {
    [SDL_CONTROLLER_AXIS_TRIGGERRIGHT] = LOCKON_BUTTON_ATTACK,
    [SDL_CONTROLLER_AXIS_TRIGGERLEFT] = LOCKON_BUTTON_PRECISION,
};

static const SDL_GameControllerButton pad_abilities[PAD_ABILITIES] = {
    SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B, SDL_CONTROLLER_BUTTON_X,
    SDL_CONTROLLER_BUTTON_Y};
const char *const pad_ability_names[PAD_ABILITIES] = {"LB + A", "LB + B", "LB + X", "LB + Y"};

const control_help control_helps[] = {
    {"Move", {"Left stick", "W A S D"}, HELP_IN_PLAY},
    {"Lock", {"RB or R3", "Right button"}, HELP_LOCK},
    {"Attack", {"RT", "Left button"}, HELP_IN_PLAY},
    {"Switch target", {"Flick right stick", "Wheel or flick"}, HELP_IN_PLAY},
    {"Dodge", {"B", "Shift"}, HELP_IN_PLAY},
    {"Jump, fly up", {"A", "Space"}, HELP_IN_MENU},
    {"Super jump", {"D-pad up", "C"}, HELP_IN_MENU},
    {"Fly down", {"D-pad down", "Ctrl"}, HELP_IN_MENU},
    {"Boost", {"L3", "E"}, HELP_IN_MENU},
    {"Parry", {"X", "F"}, HELP_IN_MENU},
    {"Block", {"LB", "Q"}, HELP_IN_MENU},
    {"Precision aim", {"LT", "V or middle button"}, HELP_IN_MENU},
    {"Free aim", {"", "X"}, HELP_IN_MENU},
    {"Weapon", {"D-pad left, right", "1 to 9, or wheel"}, HELP_IN_MENU},
    {"Ability", {"LB + A, B, X, Y", "Its number"}, HELP_IN_MENU},
    {"Reload", {"Y", "R"}, HELP_IN_MENU},
    {"Scores", {"Back", "Tab"}, HELP_IN_MENU},
    {"Menu", {"Start", "Esc"}, HELP_IN_PLAY},
    {0},
};

#define BOUND(table, index) ((size_t)(index) < SDL_arraysize(table) ? (table)[index] : 0)

static void set_buttons(controls *c, settings *s, lockon_device device, uint32_t bits, bool down) {
    if (down) {
        s->device = device;
        c->pressed |= bits & ~c->held[device];
        c->held[device] |= bits;
    } else {
        c->held[device] &= ~bits;
    }
}

static void take_key(controls *c, settings *s, const SDL_KeyboardEvent *key) {
    const SDL_Scancode code = key->keysym.scancode;
    if (key->repeat) return;
    if (key->state && code >= SDL_SCANCODE_1 && code <= SDL_SCANCODE_0)
        c->weapon_key = 1 + code - SDL_SCANCODE_1;
    set_buttons(c, s, LOCKON_DEVICE_MOUSE, BOUND(key_bindings, code), key->state);
}

static void take_pad_button(controls *c, settings *s, const SDL_ControllerButtonEvent *button) {
    const bool chords = button->state && c->held[LOCKON_DEVICE_GAMEPAD] & LOCKON_BUTTON_BLOCK;
    for (uint32_t i = 0; chords && i < PAD_ABILITIES && i < c->ability_count; i++) {
        if (button->button != pad_abilities[i]) continue;
        c->ability = i + 1;
        return;
    }
    set_buttons(c, s, LOCKON_DEVICE_GAMEPAD, BOUND(pad_bindings, button->button), button->state);
}

// x is right and y is up, from 0 at the edge of the dead zone to a length of 1.
static vec3 stick(const controls *c, SDL_GameControllerAxis x_axis, float dead_zone) {
    vec3 raw = {c->axes[x_axis], -c->axes[x_axis + 1], 0};
    float push = float_clamp((vec3_length(raw) - dead_zone) / (1 - dead_zone), 0, 1);
    return vec3_scale(vec3_unit_or(raw, (vec3){0}), push);
}

static vec3 move_stick(const controls *c, const settings *s) {
    return stick(c, SDL_CONTROLLER_AXIS_LEFTX, s->move_dead_zone);
}

static vec3 look_stick(const controls *c, const settings *s) {
    return stick(c, SDL_CONTROLLER_AXIS_RIGHTX, s->look_dead_zone);
}

static void take_axis(controls *c, settings *s, const SDL_ControllerAxisEvent *axis) {
    if (axis->axis >= SDL_CONTROLLER_AXIS_MAX) return;
    const float value = c->axes[axis->axis] = (float)axis->value / SDL_JOYSTICK_AXIS_MAX;
    const uint32_t button = trigger_bindings[axis->axis];
    if (button) {
        const float pull = c->held[LOCKON_DEVICE_GAMEPAD] & button ? 0 : TRIGGER_PULL;
        set_buttons(c, s, LOCKON_DEVICE_GAMEPAD, button, value > s->trigger_dead_zone + pull);
    } else if (fabsf(value) > STICK_REST &&
               vec3_length(move_stick(c, s)) + vec3_length(look_stick(c, s)) > 0) {
        s->device = LOCKON_DEVICE_GAMEPAD;
    }
}

void controls_take(controls *c, settings *s, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(c, s, &event->key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        set_buttons(c, s, LOCKON_DEVICE_MOUSE, BOUND(mouse_bindings, event->button.button),
                    event->button.state);
        break;
    case SDL_MOUSEMOTION:
        c->mouse_x += (float)event->motion.xrel;
        c->mouse_y += (float)event->motion.yrel;
        break;
    case SDL_MOUSEWHEEL: c->wheel -= event->wheel.y; break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: take_pad_button(c, s, &event->cbutton); break;
    case SDL_CONTROLLERAXISMOTION: take_axis(c, s, &event->caxis); break;
    case SDL_CONTROLLERDEVICEREMOVED:
        c->held[LOCKON_DEVICE_GAMEPAD] = 0;
        SDL_zeroa(c->axes);
        break;
    default: break;
    }
}

static float opposed(uint32_t held, uint32_t more, uint32_t less) {
    return (float)((held & more) != 0) - (float)((held & less) != 0);
}

static vec3 movement(const controls *c, const settings *s, uint32_t held) {
    vec3 keys = {opposed(held, CONTROL_RIGHT, CONTROL_LEFT),
                 opposed(held, CONTROL_FORWARD, CONTROL_BACK), 0};
    return vec3_unit_or(keys, move_stick(c, s));
}

static vec3 as_chosen(vec3 turn_deg, const device_settings *d) {
    if (d->invert_look) turn_deg.y = -turn_deg.y;
    return vec3_scale(turn_deg, d->look_speed);
}

// These two give the flick's direction, or 0.
static float mouse_flick(controls *c, float turn_deg, float elapsed_s) {
    c->mouse_swipe_deg = c->mouse_swipe_deg * trig_decay(2 * elapsed_s / FLICK_S) + turn_deg;
    c->mouse_rest_s = float_max(c->mouse_rest_s - elapsed_s, 0);
    if (fabsf(c->mouse_swipe_deg) < MOUSE_FLICK_DEG) return 0;
    bool rested = c->mouse_rest_s == 0;
    c->mouse_rest_s = MOUSE_FLICK_REST_S;
    return rested ? c->mouse_swipe_deg : 0;
}

// It goes by the raw axis, so that a flick works from any rest whatever the dead zone is.
static float stick_flick(controls *c, const settings *s, float elapsed_s) {
    const float x = c->axes[SDL_CONTROLLER_AXIS_RIGHTX];
    const int side = fabsf(x) <= float_max(s->look_dead_zone, STICK_REST) ? 0 : x > 0 ? 1 : -1;
    if (side != c->stick_side) {
        c->stick_side = side;
        c->stick_out_s = 0;
        c->stick_flicked = false;
    }
    bool flicks = !c->stick_flicked && fabsf(x) > STICK_EDGE && c->stick_out_s < FLICK_S;
    c->stick_flicked |= flicks;
    c->stick_out_s += elapsed_s;
    return flicks ? x : 0;
}

intent controls_read(controls *c, const settings *s, bool hard_locked, float elapsed_s) {
    intent in = {.held = c->held[LOCKON_DEVICE_MOUSE] | c->held[LOCKON_DEVICE_GAMEPAD],
                 .pressed = c->pressed,
                 .weapon_key = c->weapon_key,
                 .ability = c->ability};
    const vec3 move = movement(c, s, in.held), look = look_stick(c, s);
    in.right = move.x;
    in.ahead = move.y;

    const vec3 by_mouse = vec3_scale((vec3){c->mouse_x, -c->mouse_y, 0}, MOUSE_DEG_PER_COUNT);
    float flick = mouse_flick(c, by_mouse.x, elapsed_s) + stick_flick(c, s, elapsed_s);
    // Squared, so that a small push aims finely.
    vec3 by_stick = vec3_scale((vec3){look.x * STICK_YAW_DEG_S, look.y * STICK_PITCH_DEG_S, 0},
                               vec3_length(look) * elapsed_s);
    vec3 turn = vec3_add(as_chosen(by_mouse, &s->devices[LOCKON_DEVICE_MOUSE]),
                         as_chosen(by_stick, &s->devices[LOCKON_DEVICE_GAMEPAD]));
    if (in.held & LOCKON_BUTTON_PRECISION) turn = vec3_scale(turn, PRECISION_LOOK_FACTOR);
    if (hard_locked && (c->stick_flicked || c->mouse_rest_s > 0)) turn = (vec3){0};
    in.turn_right_deg = turn.x;
    in.turn_up_deg = turn.y;
    float mouse_push = vec3_length(by_mouse) / (MOUSE_FULL_LOOK_DEG_S * elapsed_s + 1e-6f);
    in.look = float_min(float_max(vec3_length(look), mouse_push), 1);

    float step = (float)c->wheel + (hard_locked ? flick : 0);
    if (step > 0) in.pressed |= hard_locked ? LOCKON_BUTTON_CYCLE_RIGHT : CONTROL_NEXT_WEAPON;
    if (step < 0) in.pressed |= hard_locked ? LOCKON_BUTTON_CYCLE_LEFT : CONTROL_LAST_WEAPON;
    if (hard_locked && in.pressed & LOCKON_BUTTON_LOCK &&
        settings_in_use(s)->hard_lock == LOCK_TOGGLE)
        in.pressed ^= LOCKON_BUTTON_LOCK | LOCKON_BUTTON_UNLOCK;

    c->pressed = c->weapon_key = c->ability = 0;
    c->mouse_x = c->mouse_y = 0;
    c->wheel = 0;
    return in;
}
