#include "controls.h"

#include <assert.h>
#include <stdio.h>

const name_list control_names = NAME_LIST(CONTROLS);

_Static_assert(CONTROL_COUNT < 32, "a control_set has a bit for each");

// Just short of the true diagonal, so that the input is never longer than 1.
#define DIAGONAL 0.7071f

const control_input *control_input_of(control c) {
    static const control_input inputs[CONTROL_COUNT] = {
        [CONTROL_RIGHT] = {.move = {0, 0, -1}},
        [CONTROL_LEFT] = {.move = {0, 0, 1}},
        [CONTROL_FORWARD_RIGHT] = {.move = {-DIAGONAL, 0, -DIAGONAL}},
        [CONTROL_FORWARD_LEFT] = {.move = {-DIAGONAL, 0, DIAGONAL}},
        [CONTROL_BACK_RIGHT] = {.move = {DIAGONAL, 0, -DIAGONAL}},
        [CONTROL_BACK_LEFT] = {.move = {DIAGONAL, 0, DIAGONAL}},
        [CONTROL_FORWARD] = {.move = {-1, 0, 0}},
        [CONTROL_BACK] = {.move = {1, 0, 0}},
        [CONTROL_UP] = {.move = {0, 1, 0}},
        [CONTROL_JUMP] = {.pressed = LOCKON_BUTTON_JUMP},
        [CONTROL_SUPER_JUMP] = {.pressed = LOCKON_BUTTON_SUPER_JUMP},
        [CONTROL_DODGE] = {.pressed = LOCKON_BUTTON_DODGE},
        [CONTROL_BOOST] = {.held = LOCKON_BUTTON_BOOST},
        [CONTROL_FLY] = {.pressed = LOCKON_BUTTON_JUMP, .held = LOCKON_BUTTON_JUMP},
        [CONTROL_PARRY] = {.pressed = LOCKON_BUTTON_PARRY},
        [CONTROL_BLOCK] = {.held = LOCKON_BUTTON_BLOCK},
    };
    assert(c < CONTROL_COUNT);
    return &inputs[c];
}

static bool class_has(const settings *s, const class_settings *class, control c) {
    const movement_settings *m = &class->movement;
    bool flies = m->flight != FLIGHT_NONE && m->jump_height > 0;
    (void)s;
    switch (c) {
    case CONTROL_UP: return flies && m->flight == FLIGHT_FLY;
    case CONTROL_JUMP: return m->jump_height > 0;
    case CONTROL_SUPER_JUMP: return m->super_jump_height > 0;
    case CONTROL_DODGE: return m->dodge_ticks > 0;
    case CONTROL_BOOST: return m->boost_speed > 0;
    case CONTROL_FLY: return flies;
    case CONTROL_PARRY: return class->defence.parry_ticks > 0;
    case CONTROL_BLOCK: return class->defence.block_arc_deg > 0;
    default: return true; // even one that cannot walk may point a dodge
    }
}

control_set controls_of_class(const settings *s, const class_settings *class) {
    control_set set = 0;
    for (control c = 0; c < CONTROL_COUNT; c++)
        if (class_has(s, class, c)) set |= CONTROL_BIT(c);
    return set;
}

const char *controls_list(control_set set, char *out, size_t capacity) {
    size_t length = 0;
    *out = '\0';
    for (control c = 0; c < CONTROL_COUNT && length < capacity; c++)
        if (set & CONTROL_BIT(c))
            length += (size_t)snprintf(out + length, capacity - length, "%s%s", length ? ", " : "",
                                       name_of(&control_names, c));
    return out;
}
