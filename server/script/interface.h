// Everything that a script is given, in tables. The globals `game` and `on`, the checks on what a
// script passes, the manual and the annotations for the language server are all made from them.
#ifndef SCRIPT_INTERFACE_H
#define SCRIPT_INTERFACE_H

#include "game.h"

// Types are written as the language server has them.
typedef struct interface_field {
    const char *name, *type, *help;
} interface_field;

typedef struct interface_call {
    const char *name; // with "game."
    game_call *run;
    const char *help;
    const parameter *parameters;
    bool by_name;        // it takes one table
    bool while_loading;  // the top level may call it
    const char *returns; // or NULL
} interface_call;

typedef struct interface_handler {
    const char *name, *help;
    const char *parameter, *type, *returns; // or NULL
} interface_handler;

// Each event type is also the number of its handler, and these follow.
enum {
    HANDLER_ROUND = NAME_LIST_COUNT(LOCKON_EVENT_TYPES),
    HANDLER_TICK,
    HANDLER_MESSAGE,
    HANDLER_COUNT,
};

// Each ends with a NULL name. The handlers are those from HANDLER_ROUND on.
extern const interface_field interface_fields[], interface_message_fields[];
extern const interface_call interface_calls[];
extern const interface_handler interface_handlers[];

// A bit for each handler that the script has set.
typedef uint64_t handler_set;

static inline bool handler_is_set(handler_set set, int handler) {
    return set >> handler & 1;
}

// Sets the globals, and takes `game.settings` from the top of the stack. It keeps both pointers.
void interface_open(lua_State *L, game *g, handler_set *handlers);

// A script that has assigned a table of its own to `on` would never be called.
void interface_check_globals(lua_State *L);

// Pushes a handler that is set.
void interface_push_handler(lua_State *L, int handler);

#endif
