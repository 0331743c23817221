// A Lua state that can take only so much memory and processor time, whatever its code does.
//
// A limit is not raised as a Lua error, which `pcall` could catch. It leaves Lua altogether by a
// long jump, and the state is never entered again. So C code that runs inside must own nothing that
// Lua did not allocate, except between sandbox_hold and sandbox_release.
#ifndef SCRIPT_SANDBOX_H
#define SCRIPT_SANDBOX_H

#include <lauxlib.h>

#include "base/error.h"
#include "traceback.h"

typedef struct sandbox sandbox;

// It serves only the calling thread. `name` stands for the code where no line is known, and is
// borrowed.
sandbox *sandbox_create(const char *name, size_t memory_bytes, void *owner, lockon_error *error);
void sandbox_destroy(sandbox *b); // takes NULL

// Calls `body` with an empty stack. False if that fails, or if an earlier call did.
bool sandbox_run(sandbox *b, lua_CFunction body, double time_s);

const traceback *sandbox_failure(const sandbox *b); // NULL until a call has failed

// ---- From inside

void *sandbox_owner(lua_State *L);

// Fails the call, past any `pcall`.
_Noreturn void sandbox_fail(lua_State *L, const char *format, ...) PRINTF_LIKE(2, 3);

// Around brief work that must not be cut short, such as taking a lock. It must not call Lua.
void sandbox_hold(lua_State *L);
void sandbox_release(lua_State *L);

// Says which coroutine is about to run, so that a limit finds it.
void sandbox_switch(lua_State *L, lua_State *next);

#endif
