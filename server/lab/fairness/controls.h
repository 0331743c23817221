// What the bench's target can do: the words of a route, and the changes of a search for an escape.
#ifndef LAB_CONTROLS_H
#define LAB_CONTROLS_H

#include "math/trig.h"
#include "sim/settings.h"

// clang-format off
// Directions come first, and are as the target sees them while it faces the attacker.
#define CONTROLS(X) \
    X(CONTROL_RIGHT, "right") \
    X(CONTROL_LEFT, "left") \
    X(CONTROL_FORWARD_RIGHT, "forwardRight") \
    X(CONTROL_FORWARD_LEFT, "forwardLeft") \
    X(CONTROL_BACK_RIGHT, "backRight") \
    X(CONTROL_BACK_LEFT, "backLeft") \
    X(CONTROL_FORWARD, "forward") \
    X(CONTROL_BACK, "back") \
    X(CONTROL_STOP, "stop") \
    X(CONTROL_UP, "up") \
    X(CONTROL_JUMP, "jump") \
    X(CONTROL_SUPER_JUMP, "superJump") \
    X(CONTROL_DODGE, "dodge") \
    X(CONTROL_BOOST, "boost") \
    X(CONTROL_FLY, "fly") \
    X(CONTROL_FLARE, "flare") \
    X(CONTROL_SMOKE, "smoke") \
    X(CONTROL_CLOAK, "cloak") \
    X(CONTROL_SHIELD, "shield") \
    X(CONTROL_PARRY, "parry") \
    X(CONTROL_BLOCK, "block")
typedef enum control { CONTROLS(LOCKON_ENUMERATOR) CONTROL_COUNT } control;
// clang-format on

enum { LEVEL_DIRECTIONS = CONTROL_STOP, FIRST_BUTTON = CONTROL_JUMP };

extern const name_list control_names;

// A bit for each control.
typedef uint32_t control_set;
#define CONTROL_BIT(c) ((control_set)1 << (c))

// What a control puts into an input. The attacker lies along -X.
typedef struct control_input {
    vec3 move;
    uint32_t pressed, held;
} control_input;

const control_input *control_input_of(control c);

// These use a countermeasure: a weapon of the class's loadout, known by what it makes.
#define COUNTERMEASURES (CONTROL_BIT(CONTROL_PARRY) - CONTROL_BIT(CONTROL_FLARE))

// The first such weapon that the class carries; NULL without one, and for any other control.
const weapon_settings *control_weapon(const settings *s, const class_settings *class, control c);

// The decoy that a weapon makes, or NULL.
const object_settings *decoy_of(const settings *s, const weapon_settings *weapon);

// Those that the class has the moves for.
control_set controls_of_class(const settings *s, const class_settings *class);

// Their names, with commas between them. Returns `out`.
const char *controls_list(control_set set, char *out, size_t capacity);

#endif
