#include "timers.h"

// Pushes the table from ticks to their lists.
static void push_agenda(lua_State *L, const timers *t) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, t) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, t);
}

// Before play it counts from the first tick of play, as a wait from on.round does.
void timers_add(lua_State *L, timers *t, int64_t ticks) {
    lockon_tick due = (t->played_ticks ? t->played_ticks : 1) + (ticks > 0 ? ticks : 1);
    int function = lua_gettop(L);
    push_agenda(L, t);
    if (lua_rawgeti(L, -1, due) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, function + 1, due);
        t->lists[due % TIMER_SPOKES]++;
    }
    lua_pushvalue(L, function);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_settop(L, function - 1);
}

// Its upvalues are the script's function, the timers and the wait.
static int call_and_repeat(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_call(L, 0, 1);
    if (lua_isboolean(L, -1) && !lua_toboolean(L, -1)) return 0;
    lua_pushvalue(L, lua_upvalueindex(1));
    timers_add_repeating(L, lua_touserdata(L, lua_upvalueindex(2)),
                         lua_tointeger(L, lua_upvalueindex(3)));
    return 0;
}

void timers_add_repeating(lua_State *L, timers *t, int64_t ticks) {
    lua_pushlightuserdata(L, t);
    lua_pushinteger(L, ticks);
    lua_pushcclosure(L, call_and_repeat, 3);
    timers_add(L, t, ticks);
}

void timers_call(lua_State *L, timers *t) {
    int top = lua_gettop(L);
    push_agenda(L, t);
    if (lua_rawgeti(L, -1, t->played_ticks) == LUA_TTABLE) {
        lua_pushnil(L);
        lua_rawseti(L, top + 1, t->played_ticks);
        t->lists[t->played_ticks % TIMER_SPOKES]--;
        for (lua_Integer i = 1; lua_rawgeti(L, top + 2, i) == LUA_TFUNCTION; i++) lua_call(L, 0, 0);
    }
    lua_settop(L, top);
}
