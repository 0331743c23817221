// The functions that a script has put off with game.after and game.every.
#ifndef SCRIPT_TIMERS_H
#define SCRIPT_TIMERS_H

#include <lua.h>

#include "lockon/types.h"

// Starts zeroed. The functions are in the registry, in a list for each tick.
typedef struct timers {
    lockon_tick played_ticks; // counts the tick that has just run, if that was one of play
    size_t due_ticks;         // how many have a list
} timers;

// Takes the function on top of the stack. It waits at least one tick.
void timers_add(lua_State *L, timers *t, int64_t ticks);

// Likewise, and it waits as long again after each call that does not return false.
void timers_add_repeating(lua_State *L, timers *t, int64_t ticks);

// Calls those that are due at `played_ticks`, in the order in which they were added.
void timers_call(lua_State *L, timers *t);

#endif
