#include "library.h"

#include <lualib.h>
#include <string.h>

#include "math/random.h"
#include "mistakes.h"
#include "sandbox.h"

void library_run_chunk(lua_State *L, const chunk *c) {
    if (luaL_loadbufferx(L, (const char *)c->code.data, c->code.size, "=script", "b") != LUA_OK)
        lua_error(L);
    lua_call(L, 0, 1);
}

static const chunk *find_module(lua_State *L, const script_program *p, const char *name) {
    for (size_t i = 0; i < p->module_count; i++) {
        if (strcmp(p->modules[i].name, name) == 0) return &p->modules[i];
    }
    choices known = {.wrong = name};
    for (size_t i = 0; i < p->module_count; i++) choices_add(&known, p->modules[i].name);
    mistake_unknown(L, &known, "require", "Lua file beside the script");
}

// Its upvalues are the program, and what each module returned.
static int require_module(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    const chunk *c = find_module(L, lua_touserdata(L, lua_upvalueindex(1)), name);
    if (c->fault) mistake(L, "require: %s", c->fault);
    if (lua_rawgetp(L, lua_upvalueindex(2), c) == LUA_TLIGHTUSERDATA)
        mistake(L, "require: \"%s\" needs itself to load, or failed to", c->name);
    if (!lua_isnil(L, -1)) return 1;
    lua_pushlightuserdata(L, NULL);
    lua_rawsetp(L, lua_upvalueindex(2), c);
    library_run_chunk(L, c);
    if (lua_isnil(L, -1)) lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, lua_upvalueindex(2), c);
    return 1;
}

// ---- Each of these stands in for the function that is its first upvalue.

static int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

// Lua does not check bytecode, so a bad chunk could crash the server.
static int load_text(lua_State *L) {
    if (lua_gettop(L) < 3) lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return call_original(L);
}

// A finaliser would run in the middle of any call, and where no hook can interrupt it.
static int set_metatable(lua_State *L) {
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        if (lua_rawget(L, 2) != LUA_TNIL) mistake(L, "setmetatable: a script cannot have __gc");
        lua_pop(L, 1);
    }
    return call_original(L);
}

// The coroutine is its second upvalue, or else its first argument.
static int run_coroutine(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(2));
    if (!coroutine) luaL_checktype(L, 1, LUA_TTHREAD);
    sandbox_switch(L, coroutine ? coroutine : lua_tothread(L, 1));
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    sandbox_switch(L, L);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int wrap_coroutine(lua_State *L) {
    call_original(L);
    if (!lua_getupvalue(L, -1, 1)) lua_pushnil(L);
    lua_pushcclosure(L, run_coroutine, 2);
    return 1;
}

// In the table on top of the stack. With NULL, the function is taken away.
static void replace(lua_State *L, const char *name, lua_CFunction stand_in) {
    lua_getfield(L, -1, name);
    if (stand_in) {
        lua_pushcclosure(L, stand_in, 1);
    } else {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
    lua_setfield(L, -2, name);
}

// What a script shows of its draws must not give away the world's, as one output alone would.
static void seed_math(lua_State *L, uint64_t seed) {
    rng random = {hash_mix(seed)};
    uint64_t first = rng_next(&random);
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, (lua_Integer)((first ^ rng_next(&random)) >> 1));
    lua_call(L, 1, 0);
}

void library_open(lua_State *L, const script_program *program, uint64_t seed) {
    int top = lua_gettop(L);
    luaL_requiref(L, LUA_GNAME, luaopen_base, true);
    replace(L, "dofile", NULL);
    replace(L, "loadfile", NULL);
    replace(L, "print", NULL);
    replace(L, "load", load_text);
    replace(L, "setmetatable", set_metatable);
    luaL_requiref(L, LUA_COLIBNAME, luaopen_coroutine, true);
    replace(L, "resume", run_coroutine);
    replace(L, "close", run_coroutine);
    replace(L, "wrap", wrap_coroutine);
    luaL_requiref(L, LUA_STRLIBNAME, luaopen_string, true);
    replace(L, "dump", NULL);
    luaL_requiref(L, LUA_MATHLIBNAME, luaopen_math, true);
    seed_math(L, seed);
    luaL_requiref(L, LUA_TABLIBNAME, luaopen_table, true);
    luaL_requiref(L, LUA_UTF8LIBNAME, luaopen_utf8, true);
    lua_settop(L, top);

    lua_pushlightuserdata(L, (void *)program);
    lua_newtable(L);
    lua_pushcclosure(L, require_module, 2);
    lua_setglobal(L, "require");
}
