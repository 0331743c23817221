#include "traceback.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CALLS = 8, PLACE_BYTES = LUA_IDSIZE + 16 };

static bool starts_with_place(const char *text) {
    const char *colon = strchr(text, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    return digits && colon[1 + digits] == ':' && colon[2 + digits] == ' ';
}

static void add_call(traceback *t, const char *place, const char *name) {
    size_t size = strlen(t->calls);
    snprintf(t->calls + size, sizeof t->calls - size, "%s%s%s%s", size ? " < " : "", place,
             *place && name ? " in " : "", name ? name : "");
}

// Leaves the first place that it finds in `first`, unless that has one.
static void add_calls(traceback *t, lua_State *L, char first[PLACE_BYTES]) {
    lua_Debug call;
    for (int level = 0; level < MOST_CALLS && lua_getstack(L, level, &call); level++) {
        char place[PLACE_BYTES] = "";
        lua_getinfo(L, "Sln", &call);
        if (call.currentline > 0)
            snprintf(place, sizeof place, "%s:%d", call.short_src, call.currentline);
        if (*place || call.name) add_call(t, place, call.name);
        if (!*first) memcpy(first, place, sizeof place);
    }
}

void traceback_take(traceback *out, const char *file, const char *cause, lua_State *inner,
                    lua_State *outer) {
    char place[PLACE_BYTES] = "";
    out->calls[0] = '\0';
    if (inner) add_calls(out, inner, place);
    if (outer && outer != inner) add_calls(out, outer, place);
    if (starts_with_place(cause))
        snprintf(out->cause, sizeof out->cause, "%s", cause);
    else
        snprintf(out->cause, sizeof out->cause, "%s: %s", *place ? place : file, cause);
}
