#include "records.h"

#include <assert.h>
#include <lauxlib.h>
#include <math.h>
#include <string.h>

#include "mistakes.h"
#include "sim/settings.h"

typedef struct record {
    const schema *schema;
    const char *name; // a frame's type, or the key of what holds it
    bool is_frame;
    lockon_tick tick;
    double bytes[]; // the struct, aligned as Lua aligns
} record;

static const char metatable_key;

static void push_name(lua_State *L, const char *name) {
    lua_pushstring(L, name && *name ? name : NULL);
}

static void push_real(lua_State *L, double value) {
    if (isfinite(value))
        lua_pushnumber(L, value);
    else
        lua_pushnil(L);
}

static void push_vec3(lua_State *L, const lockon_vec3 *v) {
    const float parts[] = {v->x, v->y, v->z};
    lua_createtable(L, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(L, parts[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_value(lua_State *L, const lockon_value *v) {
    lua_Integer whole;
    if (v->kind == LOCKON_VALUE_TEXT)
        lua_pushstring(L, v->text);
    else if (v->kind == LOCKON_VALUE_BOOLEAN)
        lua_pushboolean(L, v->number != 0);
    else if (v->kind == LOCKON_VALUE_NONE)
        lua_pushnil(L);
    else if (v->number == floor(v->number) && lua_numbertointeger(v->number, &whole))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, v->number);
}

static void append_name(lua_State *L, const char *name) {
    lua_pushstring(L, name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void push_flags(lua_State *L, uint32_t flags, const name_list *names) {
    lua_newtable(L);
    for (uint32_t bit = 0; bit < names->count; bit++) {
        if (flags >> bit & 1) append_name(L, names->names[bit]);
    }
}

static void push_children(lua_State *L, const schema_member *m, const void *whole) {
    size_t count;
    const char *children = schema_children(m, whole, &count);
    if (m->kind == MEMBER_NESTED || m->kind == MEMBER_OPTIONAL) {
        record_push(L, m, count ? children : NULL, m->child->size);
        return;
    }
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        record_push(L, m, children + i * m->child->size, m->child->size);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static record *push_copy(lua_State *L, const schema *s, const void *value, size_t size) {
    record *r = lua_newuserdatauv(L, sizeof *r + size, 1);
    *r = (record){.schema = s};
    memcpy(r->bytes, value, size);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(L, -2);
    return r;
}

// A struct only points to its lists, so those are copied at once, into the record's user value.
static void keep_lists(lua_State *L, const record *r) {
    for (size_t i = 0; i < r->schema->count; i++) {
        const schema_member *m = schema_member_at(r->schema, i);
        size_t count = 0;
        if (m->kind == MEMBER_LIST) schema_children(m, r->bytes, &count);
        if (count == 0) continue;
        if (lua_getiuservalue(L, -1, 1) != LUA_TTABLE) {
            lua_pop(L, 1);
            lua_newtable(L);
        }
        push_children(L, m, r->bytes);
        lua_rawsetp(L, -2, m);
        lua_setiuservalue(L, -2, 1);
    }
}

void record_push(lua_State *L, const schema_member *list, const void *value, size_t size) {
    assert(size == list->child->size);
    if (!value) {
        lua_pushnil(L);
        return;
    }
    record *r = push_copy(L, list->child, value, size);
    r->name = list->key;
    keep_lists(L, r);
}

void record_push_frame(lua_State *L, const stream_frame *frame) {
    assert(frame->kind == STREAM_EVENT || frame->kind == STREAM_MATCH);
    size_t size = frame->kind == STREAM_EVENT ? sizeof frame->event : sizeof frame->match;
    record *r = push_copy(L, stream_schema(frame), &frame->event, size);
    r->name = stream_type_name(frame);
    r->is_frame = true;
    r->tick = frame->tick;
    keep_lists(L, r);
}

const schema_member *records_list(stream_kind kind, const char *key) {
    const schema_member *m = stream_schema(&(stream_frame){.kind = kind})->members;
    while (strcmp(m->key, key) != 0) m++;
    assert(m->kind == MEMBER_LIST);
    return m;
}

// ---- Reading. In these the record is the first argument, and the world the first upvalue.

#define NAME_AT(array, count, index) ((index) < (count) ? (array)[index].name : NULL)

static void push_effects(lua_State *L, const settings *s, uint32_t set) {
    lua_newtable(L);
    for (uint32_t i = 0; i < s->effect_count; i++) {
        if (set & effect_bit(i + 1)) append_name(L, s->effects[i].name);
    }
}

static const char *player_name(const world *w, lockon_id player_id) {
    const lockon_player *player = world_find_player(w, player_id);
    return player ? player->name : NULL;
}

static void push_member(lua_State *L, const record *r, const schema_member *m) {
    const world *w = lua_touserdata(L, lua_upvalueindex(1));
    const settings *s = world_settings(w);
    const void *at = (const char *)r->bytes + m->offset;
    const uint32_t *number = at;
    char text[EVIDENCE_TEXT_BYTES];
    switch (m->kind) {
    case MEMBER_BOOL: lua_pushboolean(L, *(const bool *)at); break;
    case MEMBER_TICK_RATE:
    case MEMBER_U32: lua_pushinteger(L, *number); break;
    case MEMBER_COUNT:
    case MEMBER_I32: lua_pushinteger(L, *(const int32_t *)at); break;
    case MEMBER_TICK: lua_pushinteger(L, *(const lockon_tick *)at); break;
    case MEMBER_DURATION: push_real(L, schema_seconds(*(const int32_t *)at, s->tick_rate)); break;
    case MEMBER_FLOAT:
    case MEMBER_LIMIT: push_real(L, *(const float *)at); break;
    case MEMBER_DOUBLE: push_real(L, *(const double *)at); break;
    case MEMBER_VEC3: push_vec3(L, at); break;
    case MEMBER_TEXT: lua_pushstring(L, at); break;
    case MEMBER_VALUE: push_value(L, at); break;
    case MEMBER_ENUM: lua_pushstring(L, name_of(m->names, *number)); break;
    case MEMBER_FLAGS: push_flags(L, *number, m->names); break;
    case MEMBER_WEAPON: push_name(L, NAME_AT(s->weapons, s->weapon_count, *number)); break;
    case MEMBER_TEAM: push_name(L, settings_team_name(s, *number)); break;
    case MEMBER_CLASS: push_name(L, NAME_AT(s->classes, s->class_count, *number)); break;
    case MEMBER_PROFILE: push_name(L, NAME_AT(s->profiles, s->profile_count, *number)); break;
    case MEMBER_EFFECT: push_name(L, NAME_AT(s->effects, s->effect_count, *number - 1)); break;
    case MEMBER_EFFECTS: push_effects(L, s, *number); break;
    case MEMBER_OBJECT: push_name(L, NAME_AT(s->objects, s->object_count, *number - 1)); break;
    case MEMBER_PLAYER_NAME: lua_pushstring(L, player_name(w, *number)); break;
    case MEMBER_DESCRIPTION: lua_pushstring(L, m->describe(r->bytes, text, sizeof text)); break;
    case MEMBER_NESTED:
    case MEMBER_OPTIONAL:
    case MEMBER_ARRAY: push_children(L, m, r->bytes); break;
    case MEMBER_LIST:
        if (lua_getiuservalue(L, 1, 1) != LUA_TTABLE || lua_rawgetp(L, -1, m) != LUA_TTABLE)
            lua_newtable(L);
        break;
    }
}

// Fields are numbered as the schema has them, and then a frame's own two.
static size_t field_count(const record *r) {
    return r->schema->count + (r->is_frame ? 2 : 0);
}

static const char *field_key(const record *r, size_t field) {
    if (field < r->schema->count) return schema_member_at(r->schema, field)->key;
    return field == r->schema->count ? "type" : "tick";
}

static void push_field(lua_State *L, const record *r, size_t field) {
    if (field < r->schema->count)
        push_member(L, r, schema_member_at(r->schema, field));
    else if (field == r->schema->count)
        lua_pushstring(L, r->name);
    else
        lua_pushinteger(L, r->tick);
}

static size_t find_field(lua_State *L, const record *r, const char *key) {
    for (size_t field = 0; field < field_count(r); field++) {
        if (strcmp(field_key(r, field), key) == 0) return field;
    }
    choices known = {.wrong = key};
    for (size_t field = 0; field < field_count(r); field++)
        choices_add(&known, field_key(r, field));
    mistake_unknown(L, &known, r->name, "field");
}

static int read_field(lua_State *L) {
    const record *r = lua_touserdata(L, 1);
    push_field(L, r, find_field(L, r, mistake_key(L, 2)));
    return 1;
}

static int refuse_change(lua_State *L) {
    const record *r = lua_touserdata(L, 1);
    mistake(L, "%s: \"%.64s\" cannot be assigned, since this is only a copy to read", r->name,
            mistake_key(L, 2));
}

// The script could call this with anything, so it takes the record from its second upvalue.
static int next_field(lua_State *L) {
    lua_settop(L, 2);
    lua_copy(L, lua_upvalueindex(2), 1);
    const record *r = lua_touserdata(L, 1);
    size_t field = lua_isnil(L, 2) ? 0 : find_field(L, r, mistake_key(L, 2)) + 1;
    for (; field < field_count(r); field++, lua_settop(L, 2)) {
        push_field(L, r, field);
        if (lua_isnil(L, -1)) continue;
        lua_pushstring(L, field_key(r, field));
        lua_insert(L, -2);
        return 2;
    }
    return 0;
}

static int walk_fields(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, next_field, 2);
    return 1;
}

// The metatable is hidden, so its functions are only ever given a record.
void records_open(lua_State *L, const world *w) {
    static const luaL_Reg methods[] = {
        {"__index", read_field}, {"__newindex", refuse_change}, {"__pairs", walk_fields}, {0}};
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)w);
    luaL_setfuncs(L, methods, 1);
    lua_pushliteral(L, "record");
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &metatable_key);
}
