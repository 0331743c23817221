// The stream's structs as a script reads them, by the same schemas that give their JSON.
//
// A record is a read-only copy whose fields become Lua values only when they are asked for, since a
// script reads few of them. Asking for one that it cannot have is a mistake, and not nil.
#ifndef SCRIPT_RECORDS_H
#define SCRIPT_RECORDS_H

#include <lua.h>

#include "sim/world.h"
#include "stream/stream_frame.h"

// The world names what records give by number. It may be NULL if none is ever pushed.
void records_open(lua_State *L, const world *w);

// The member of a state or a match frame that lists them, such as "actors".
const schema_member *records_list(stream_kind kind, const char *key);

// Pushes one element of that list, or nil for NULL.
void record_push(lua_State *L, const schema_member *list, const void *value, size_t size);

// Pushes an event or a match, with its `type` and `tick`.
void record_push_frame(lua_State *L, const stream_frame *frame);

#endif
