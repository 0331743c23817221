// The part of Lua's own library that a script gets, and its `require`.
#ifndef SCRIPT_LIBRARY_H
#define SCRIPT_LIBRARY_H

#include <lua.h>

#include "chunks.h"

// The program must outlast the state.
void library_open(lua_State *L, const script_program *program, uint64_t seed);

// Runs the chunk, and pushes what it returns.
void library_run_chunk(lua_State *L, const chunk *c);

#endif
