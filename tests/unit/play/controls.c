#include <criterion/criterion.h>

#include "game/controls.h"
#include "game/menu.h"

#define FRAME_S (1.f / 60)

static controls c;
static settings s;

static void reset(void) {
    c = (controls){0};
    s = settings_default();
}

TestSuite(controls, .init = reset);

static SDL_Event button_event(SDL_GameControllerButton button, bool down) {
    return (SDL_Event){.cbutton = {.type = down ? SDL_CONTROLLERBUTTONDOWN : SDL_CONTROLLERBUTTONUP,
                                   .button = (Uint8)button,
                                   .state = down}};
}

static void pad(SDL_GameControllerButton button, bool down) {
    const SDL_Event event = button_event(button, down);
    controls_take(&c, &s, &event);
}

static void tilt(SDL_GameControllerAxis axis, float value) {
    controls_take(&c, &s,
                  &(SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                                         .axis = (Uint8)axis,
                                         .value = (Sint16)(value * SDL_JOYSTICK_AXIS_MAX)}});
}

static void key(SDL_Scancode code, bool down) {
    controls_take(&c, &s,
                  &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                                       .state = down,
                                       .keysym = {.scancode = code}}});
}

static void move_mouse(int right) {
    controls_take(&c, &s, &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .xrel = right}});
}

static intent frame(bool hard_locked) {
    return controls_read(&c, &s, hard_locked, FRAME_S);
}

Test(controls, each_device_brings_its_own_defaults) {
    cr_assert(settings_preferences(&s).hold_to_lock);
    cr_assert_eq(settings_preferences(&s).assist_reduction, 0.5f);
    tilt(SDL_CONTROLLER_AXIS_LEFTX, 0.1f); // a stick that drifts is not in use
    cr_assert_eq(s.device, LOCKON_DEVICE_MOUSE);
    pad(SDL_CONTROLLER_BUTTON_A, true);
    const lockon_preferences p = settings_preferences(&s);
    cr_assert(p.device == LOCKON_DEVICE_GAMEPAD && !p.hold_to_lock && p.assist_reduction == 0);
    key(SDL_SCANCODE_W, true);
    cr_assert_eq(s.device, LOCKON_DEVICE_MOUSE);
}

Test(controls, a_tap_within_one_frame_is_pressed_once) {
    pad(SDL_CONTROLLER_BUTTON_B, true);
    pad(SDL_CONTROLLER_BUTTON_B, false);
    const intent in = frame(false);
    cr_assert(in.pressed == LOCKON_BUTTON_DODGE && in.held == 0);
    cr_assert_eq(frame(false).pressed, 0);
}

Test(controls, a_trigger_presses_once_however_it_trembles) {
    tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0.6f);
    cr_assert_eq(frame(false).pressed, LOCKON_BUTTON_ATTACK);
    tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0.9f);
    const intent in = frame(false);
    cr_assert(in.pressed == 0 && in.held == LOCKON_BUTTON_ATTACK);
}

Test(controls, the_lock_button_unlocks_only_as_a_toggle) {
    pad(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, true);
    cr_assert_eq(frame(true).pressed, LOCKON_BUTTON_UNLOCK);
    s.devices[LOCKON_DEVICE_GAMEPAD].hard_lock = LOCK_HOLD;
    pad(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, false);
    pad(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, true);
    cr_assert_eq(frame(true).pressed, LOCKON_BUTTON_LOCK);
}

Test(controls, a_diagonal_is_no_faster_and_a_dead_zone_is_still) {
    tilt(SDL_CONTROLLER_AXIS_LEFTX, 0.15f);
    cr_assert_eq(frame(false).right, 0);
    tilt(SDL_CONTROLLER_AXIS_LEFTX, 1);
    tilt(SDL_CONTROLLER_AXIS_LEFTY, -1);
    intent in = frame(false);
    cr_assert(fabsf(in.right - 0.7071f) < 1e-3f && fabsf(in.ahead - 0.7071f) < 1e-3f);
    key(SDL_SCANCODE_S, true);
    key(SDL_SCANCODE_A, true);
    in = frame(false);
    cr_assert(fabsf(in.right + 0.7071f) < 1e-3f && fabsf(in.ahead + 0.7071f) < 1e-3f);
}

Test(controls, a_flick_of_the_stick_switches_once_and_leaves_the_camera) {
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, -1);
    cr_assert_eq(frame(true).pressed, LOCKON_BUTTON_CYCLE_LEFT);
    const intent in = frame(true);
    cr_assert(in.pressed == 0 && in.turn_right_deg == 0);
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, 0);
    frame(true);
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, 1);
    cr_assert_eq(frame(true).pressed, LOCKON_BUTTON_CYCLE_RIGHT);
}

// At rest for a second, and then at the edge. Returns what that pressed.
static uint32_t flick_from(float rest_x, float rest_y, float edge) {
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, rest_x);
    tilt(SDL_CONTROLLER_AXIS_RIGHTY, rest_y);
    for (int i = 0; i < 60; i++) cr_assert_eq(frame(true).pressed, 0);
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, edge);
    return frame(true).pressed;
}

Test(controls, a_stick_flicks_from_any_rest_whatever_its_dead_zone) {
    const float rests[] = {7500 / 32767.f, -8000 / 32767.f, 0}, zones[] = {STICK_REST, 0, 0.6f};
    for (int i = 0; i < 27; i++) {
        s.look_dead_zone = zones[i / 9];
        cr_assert_eq(flick_from(rests[i % 3], rests[i / 3 % 3], 1), LOCKON_BUTTON_CYCLE_RIGHT);
        cr_assert_eq(flick_from(rests[i % 3], rests[i / 3 % 3], -1), LOCKON_BUTTON_CYCLE_LEFT);
    }
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, 1); // across the middle within a frame
    cr_assert_eq(frame(true).pressed, LOCKON_BUTTON_CYCLE_RIGHT);
}

Test(controls, a_gamepad_that_rests_as_far_out_as_sdl_allows_does_nothing) {
    for (int axis = 0; axis < SDL_CONTROLLER_AXIS_MAX; axis++) tilt(axis, 8000 / 32767.f);
    const intent in = frame(false);
    cr_assert(in.ahead == 0 && in.right == 0 && in.look == 0 && !in.held && !in.pressed);
    cr_assert(in.turn_right_deg == 0 && in.turn_up_deg == 0 && s.device == LOCKON_DEVICE_MOUSE);
}

Test(controls, each_dead_zone_has_its_setting) {
    s.move_dead_zone = 0.1f;
    s.look_dead_zone = s.trigger_dead_zone = 0.55f;
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, 0.5f);
    tilt(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 0.5f);
    cr_assert_eq(s.device, LOCKON_DEVICE_MOUSE);
    tilt(SDL_CONTROLLER_AXIS_LEFTX, 0.19f);
    const intent in = frame(false);
    cr_assert(fabsf(in.right - 0.1f) < 1e-3f && in.look == 0 && in.held == 0);
    cr_assert_eq(flick_from(0.5f, 0, -1), LOCKON_BUTTON_CYCLE_LEFT);
}

Test(controls, a_trigger_that_trembles_where_it_bites_presses_once) {
    int presses = 0;
    for (int i = 0; i < 10; i++) {
        tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, i % 2 ? 0.29f : 0.31f);
        presses += frame(false).pressed == LOCKON_BUTTON_ATTACK;
    }
    cr_assert_eq(presses, 1);
    tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 8000 / 32767.f);
    cr_assert_eq(frame(false).held, 0);
}

Test(controls, a_slow_push_steers_the_camera_and_switches_nothing) {
    float turned_deg = 0;
    for (int i = 1; i <= 30; i++) {
        tilt(SDL_CONTROLLER_AXIS_RIGHTX, (float)i / 30);
        move_mouse(10);
        const intent in = frame(true);
        cr_assert_eq(in.pressed, 0);
        turned_deg += in.turn_right_deg;
    }
    cr_assert_gt(turned_deg, 50);
}

Test(controls, one_sweep_of_the_mouse_switches_once_and_only_under_a_lock) {
    int switches = 0;
    for (int i = 0; i < 30; i++) {
        move_mouse(70);
        switches += frame(true).pressed == LOCKON_BUTTON_CYCLE_RIGHT;
    }
    cr_assert_eq(switches, 1);
    reset();
    move_mouse(500);
    const intent in = frame(false);
    cr_assert(in.pressed == 0 && in.turn_right_deg > 50 && in.look == 1);
}

Test(controls, the_wheel_switches_targets_under_a_lock_and_weapons_without) {
    const SDL_Event down = {.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}};
    controls_take(&c, &s, &down);
    cr_assert_eq(frame(true).pressed, LOCKON_BUTTON_CYCLE_RIGHT);
    controls_take(&c, &s, &down);
    cr_assert_eq(frame(false).pressed, CONTROL_NEXT_WEAPON);
}

Test(controls, an_unplugged_gamepad_lets_go_of_everything) {
    tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1);
    tilt(SDL_CONTROLLER_AXIS_LEFTX, 1);
    controls_take(&c, &s, &(SDL_Event){.type = SDL_CONTROLLERDEVICEREMOVED});
    const intent in = frame(false);
    cr_assert(in.held == 0 && in.right == 0);
}

static bool menu_press(menu *m, SDL_GameControllerButton button) {
    const SDL_Event event = button_event(button, true);
    return menu_take(m, &s, NULL, &event);
}

Test(controls, the_menu_changes_only_the_device_that_works_it) {
    menu m = {0};
    cr_assert_not(menu_press(&m, SDL_CONTROLLER_BUTTON_A));
    cr_assert(menu_press(&m, SDL_CONTROLLER_BUTTON_START));
    menu_press(&m, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    menu_press(&m, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    menu_press(&m, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    menu_press(&m, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    cr_assert(menu_press(&m, SDL_CONTROLLER_BUTTON_B)); // closes it, and is no dodge
    cr_assert_not(m.open);
    cr_assert(settings_preferences(&s).hard_lock_off);
    cr_assert_eq(settings_preferences(&s).assist_reduction, 0.25f);
    cr_assert_eq(s.devices[LOCKON_DEVICE_MOUSE].hard_lock, LOCK_HOLD);
}

Test(controls, lb_turns_a_face_button_into_an_ability_that_the_loadout_has) {
    c.ability_count = 1;
    pad(SDL_CONTROLLER_BUTTON_LEFTSHOULDER, true);
    pad(SDL_CONTROLLER_BUTTON_A, true);
    pad(SDL_CONTROLLER_BUTTON_B, true);
    intent in = frame(false);
    cr_assert_eq(in.ability, 1);
    cr_assert_eq(in.pressed, LOCKON_BUTTON_BLOCK | LOCKON_BUTTON_DODGE);

    pad(SDL_CONTROLLER_BUTTON_LEFTSHOULDER, false);
    pad(SDL_CONTROLLER_BUTTON_A, false);
    pad(SDL_CONTROLLER_BUTTON_A, true);
    in = frame(false);
    cr_assert_eq(in.ability, 0);
    cr_assert_eq(in.pressed, LOCKON_BUTTON_JUMP);
}
