#include "arguments.h"

#include <lauxlib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mistakes.h"

static const double FARTHEST_M = 1e6;

typedef struct reading {
    lua_State *L;
    const settings *settings;
    const char *call;
    const parameter *parameter;
} reading;

static _Noreturn void refuse(const reading *r, int place, const char *wanted) {
    char found[48];
    int type = lua_type(r->L, place);
    if (type == LUA_TNUMBER)
        snprintf(found, sizeof found, "%.14g", lua_tonumber(r->L, place));
    else if (type == LUA_TSTRING)
        snprintf(found, sizeof found, "\"%.32s\"", lua_tostring(r->L, place));
    else if (type == LUA_TUSERDATA)
        snprintf(found, sizeof found, "a whole record");
    else
        snprintf(found, sizeof found, type > LUA_TNIL ? "a %s" : "nil", lua_typename(r->L, type));
    mistake(r->L, "%s: %s must be %s, not %s", r->call, r->parameter->name, wanted, found);
}

static double read_number(const reading *r, int place) {
    const parameter *p = r->parameter;
    bool whole = p->type == TAKES_INTEGER;
    double number = lua_type(r->L, place) == LUA_TNUMBER ? lua_tonumber(r->L, place) : NAN;
    if (number >= p->min && number <= p->max && (!whole || number == floor(number))) return number;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a %snumber from %.14g to %.14g", whole ? "whole " : "", p->min,
             p->max);
    refuse(r, place, wanted);
}

static lockon_vec3 read_vector(const reading *r, int place) {
    static const char wanted[] = "a list of three numbers within 1000000, such as {4, 1, -2}";
    if (!lua_istable(r->L, place)) refuse(r, place, wanted);
    float parts[3];
    for (int i = 0; i < 3; i++) {
        bool is_number = lua_rawgeti(r->L, place, i + 1) == LUA_TNUMBER;
        if (!is_number || lua_rawlen(r->L, place) != 3 ||
            !(fabs(lua_tonumber(r->L, -1)) <= FARTHEST_M))
            mistake(r->L, "%s: %s must be %s", r->call, r->parameter->name, wanted);
        parts[i] = (float)lua_tonumber(r->L, -1);
        lua_pop(r->L, 1);
    }
    return (lockon_vec3){parts[0], parts[1], parts[2]};
}

// The index of a name among the settings' entries.
#define READ_NAME(r, place, thing, array, count) \
    read_name(r, place, thing, (array)[0].name, sizeof *(array), count)

static uint32_t read_name(const reading *r, int place, const char *thing, const char *first,
                          size_t stride, uint32_t count) {
    if (lua_type(r->L, place) != LUA_TSTRING) refuse(r, place, "given by name");
    choices known = {.wrong = lua_tostring(r->L, place)};
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(first + i * stride, known.wrong) == 0) return i;
    }
    for (uint32_t i = 0; i < count; i++) choices_add(&known, first + i * stride);
    mistake_unknown(r->L, &known, r->call, thing);
}

static uint32_t read_team(const reading *r, int place) {
    const match_settings *m = &r->settings->match;
    if (!settings_mode(r->settings)->has_teams) {
        mistake(r->L, "%s: the mode %s has no teams; give a playerId", r->call,
                name_of(&game_mode_names, m->mode));
    }
    return 1 + READ_NAME(r, place, "team", m->teams, m->team_count);
}

static void read_weapons(const reading *r, argument *a) {
    const settings *s = r->settings;
    if (!lua_istable(r->L, a->place)) refuse(r, a->place, "a list of weapons");
    for (; lua_rawgeti(r->L, a->place, a->index + 1) != LUA_TNIL; lua_pop(r->L, 1)) {
        if (a->index == MAX_LOADOUT)
            mistake(r->L, "%s: a loadout has at most %d weapons", r->call, MAX_LOADOUT);
        a->weapons[a->index++] = (uint8_t)READ_NAME(r, -1, "weapon", s->weapons, s->weapon_count);
    }
}

static void check_scalar(const reading *r, int place) {
    int type = lua_type(r->L, place);
    bool is_number = type == LUA_TNUMBER && isfinite(lua_tonumber(r->L, place));
    if (!is_number && type != LUA_TSTRING && type != LUA_TBOOLEAN)
        refuse(r, place, "a finite number, text or a boolean");
}

static void read_argument(const reading *r, int place, argument *a) {
    const settings *s = r->settings;
    a->place = place;
    a->given = !lua_isnoneornil(r->L, place);
    if (!a->given && !r->parameter->required) return;
    switch (r->parameter->type) {
    case TAKES_INTEGER:
    case TAKES_NUMBER: a->number = read_number(r, place); break;
    case TAKES_VECTOR: a->vector = read_vector(r, place); break;
    case TAKES_TEXT:
        if (lua_type(r->L, place) != LUA_TSTRING) refuse(r, place, "text");
        break;
    case TAKES_SCALAR: check_scalar(r, place); break;
    case TAKES_FUNCTION:
        if (!lua_isfunction(r->L, place)) refuse(r, place, "a function");
        break;
    case TAKES_ANYTHING: break;
    case TAKES_TEAM: a->index = read_team(r, place); break;
    case TAKES_CLASS: a->index = READ_NAME(r, place, "class", s->classes, s->class_count); break;
    case TAKES_ENEMY: a->index = READ_NAME(r, place, "enemy", s->npcs, s->npc_count); break;
    case TAKES_OBJECT: a->index = READ_NAME(r, place, "object", s->objects, s->object_count); break;
    case TAKES_EFFECT: a->index = READ_NAME(r, place, "effect", s->effects, s->effect_count); break;
    case TAKES_WEAPONS: read_weapons(r, a); break;
    }
}

static void check_keys(lua_State *L, const char *call, const parameter *list) {
    if (lua_gettop(L) == 0) lua_newtable(L);
    if (lua_gettop(L) != 1 || !lua_istable(L, 1))
        mistake(L, "%s takes one table, as in %s{%s = ...}", call, call, list->name);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            mistake(L, "%s: each field needs its name, as in %s = ...", call, list->name);
        const char *key = lua_tostring(L, -2);
        const parameter *p = list;
        while (p->name && strcmp(p->name, key) != 0) p++;
        if (p->name) continue;
        choices known = {.wrong = key};
        for (p = list; p->name; p++) choices_add(&known, p->name);
        mistake_unknown(L, &known, call, "field");
    }
}

void arguments_read(lua_State *L, const settings *s, const char *call, const parameter *list,
                    bool by_name, arguments *out) {
    *out = (arguments){0};
    int count = 0;
    while (list[count].name) count++;
    bool takes_the_rest = count && list[count - 1].type == TAKES_ANYTHING;
    if (by_name) check_keys(L, call, list);
    if (!by_name && !takes_the_rest && lua_gettop(L) > count)
        mistake(L, "%s takes %d argument%s, not %d", call, count, count == 1 ? "" : "s",
                lua_gettop(L));
    for (int i = 0; i < count; i++) {
        if (by_name) {
            lua_pushstring(L, list[i].name);
            lua_rawget(L, 1);
        }
        read_argument(&(reading){L, s, call, &list[i]}, by_name ? lua_gettop(L) : i + 1,
                      (argument *)((char *)out + list[i].offset));
    }
}
