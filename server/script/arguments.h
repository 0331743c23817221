// What a script passes to a call, read and checked by the call's list of parameters.
#ifndef SCRIPT_ARGUMENTS_H
#define SCRIPT_ARGUMENTS_H

#include <lua.h>

#include "sim/settings.h"

// X(constant, its type for the language server)
// clang-format off
#define PARAMETER_TYPES(X) \
    X(TAKES_INTEGER, "integer") \
    X(TAKES_NUMBER, "number") \
    X(TAKES_VECTOR, "lockon.Vector") \
    X(TAKES_TEXT, "string") \
    X(TAKES_SCALAR, "number|string|boolean") \
    X(TAKES_FUNCTION, "fun()") \
    X(TAKES_ANYTHING, "any") \
    X(TAKES_TEAM, "string") \
    X(TAKES_CLASS, "string") \
    X(TAKES_ENEMY, "string") \
    X(TAKES_OBJECT, "string") \
    X(TAKES_EFFECT, "string") \
    X(TAKES_WEAPONS, "string[]")
typedef enum parameter_type { PARAMETER_TYPES(LOCKON_ENUMERATOR) } parameter_type;
// clang-format on

typedef struct argument {
    bool given;
    int place;      // of its value on the stack
    uint32_t index; // of a name, as commands number it; of a list, its length
    double number;
    union {
        lockon_vec3 vector;
        uint8_t weapons[MAX_LOADOUT];
    };
} argument;

// Those of every call. What is not given is zero.
typedef struct arguments {
    argument id, actor_id, player_id, source_id, target_id, team;
    argument number, position, health, class, loadout, ammo;
    argument enemy, object, effect, text, value;
} arguments;

static inline lockon_id argument_id(argument a) {
    return (lockon_id)a.number;
}

typedef struct parameter {
    const char *name; // NULL ends a list
    size_t offset;    // in `arguments`
    bool required;
    parameter_type type;
    double min, max;
} parameter;

// Reads them from the one table on the stack if `by_name`, and otherwise from the stack in order.
// Anything wrong is a mistake of the call with that name.
void arguments_read(lua_State *L, const settings *s, const char *call, const parameter *list,
                    bool by_name, arguments *out);

#endif
