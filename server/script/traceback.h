// Where a script was when it failed.
#ifndef SCRIPT_TRACEBACK_H
#define SCRIPT_TRACEBACK_H

#include <lua.h>

enum { TRACEBACK_CAUSE_BYTES = 400, TRACEBACK_CALLS_BYTES = 300 };

// Both may hold any bytes.
typedef struct traceback {
    char cause[TRACEBACK_CAUSE_BYTES]; // starts with the file and the line
    char calls[TRACEBACK_CALLS_BYTES]; // from the innermost outwards
} traceback;

// Reads the stack of `inner`, a coroutine, and then that of `outer` if it is another. Either may be
// NULL. It allocates nothing and runs no Lua, so it serves for a state that cannot be entered.
void traceback_take(traceback *out, const char *file, const char *cause, lua_State *inner,
                    lua_State *outer);

#endif
