// The functions that a script has put off with game.after and game.every.
#ifndef SCRIPT_TIMERS_H
#define SCRIPT_TIMERS_H

#include <lua.h>

#include "lockon/types.h"

enum { TIMER_SPOKES = 256 };

// Starts zeroed. The functions are in the registry, in a list for each tick.
typedef struct timers {
    lockon_tick played_ticks;     // counts the tick that has just run, if that was one of play
    uint32_t lists[TIMER_SPOKES]; // counted by their tick, modulo TIMER_SPOKES
} timers;

// False for most ticks in which none is due, which spares them the cost of entering Lua.
static inline bool timers_may_be_due(const timers *t) {
    return t->lists[t->played_ticks % TIMER_SPOKES];
}

// Takes the function on top of the stack. It waits at least one tick.
void timers_add(lua_State *L, timers *t, int64_t ticks);

// Likewise, and it waits as long again after each call that does not return false.
void timers_add_repeating(lua_State *L, timers *t, int64_t ticks);

// Calls those that are due at `played_ticks`, in the order in which they were added.
void timers_call(lua_State *L, timers *t);

#endif
