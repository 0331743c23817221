// Telling a script's author what is wrong. These raise Lua errors, at the line of the caller.
#ifndef SCRIPT_MISTAKES_H
#define SCRIPT_MISTAKES_H

#include <lua.h>

#include "base/choices.h"
#include "base/error.h"

_Noreturn void mistake(lua_State *L, const char *format, ...) PRINTF_LIKE(2, 3);

// `place: there is no thing called "wrong"`, with the nearest of those that there are.
_Noreturn void mistake_unknown(lua_State *L, const choices *known, const char *place,
                               const char *thing);

// The key at that index if it is text, and otherwise the name of its type.
const char *mistake_key(lua_State *L, int index);

#endif
