#include "mistakes.h"

#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "traceback.h"

void mistake(lua_State *L, const char *format, ...) {
    char text[TRACEBACK_CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    luaL_error(L, "%s", text);
    abort(); // it does not return
}

void mistake_unknown(lua_State *L, const choices *known, const char *place, const char *thing) {
    char advice[TRACEBACK_CAUSE_BYTES];
    mistake(L, "%s: there is no %s called \"%.64s\"; %s", place, thing, known->wrong,
            choices_advice(known, advice, sizeof advice));
}

const char *mistake_key(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : luaL_typename(L, index);
}
