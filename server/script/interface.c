#include "interface.h"

#include <lauxlib.h>
#include <math.h>
#include <string.h>

#include "mistakes.h"

_Static_assert(HANDLER_COUNT <= 64, "a handler_set has a bit for each");

// clang-format off
#define NEEDS(name, member, ...) {name, offsetof(arguments, member), true, .type = __VA_ARGS__}
#define MAY(name, member, ...) {name, offsetof(arguments, member), false, .type = __VA_ARGS__}
#define IN_ORDER(...) .parameters = (const parameter[]){__VA_ARGS__, {0}}
#define BY_NAME(...) IN_ORDER(__VA_ARGS__), .by_name = true
#define NOTHING .parameters = (const parameter[]){{0}}
#define ID TAKES_INTEGER, .max = UINT32_MAX
#define WITHIN(type, most) type, .min = -(most), .max = (most)
#define TIMER IN_ORDER(NEEDS("seconds", number, TAKES_NUMBER, .max = 1e7), \
                       NEEDS("callback", value, TAKES_FUNCTION)), .while_loading = true
#define SIDE MAY("team", team, TAKES_TEAM), MAY("playerId", player_id, ID)

const interface_field interface_fields[] = {
    {"tick", "integer", "The tick that has just run. It counts from the server's start."},
    {"tickRate", "integer", "Ticks a second."},
    {"settings", "table", "The `scriptSettings` of this match."},
    {0},
};

const interface_call interface_calls[] = {
    {"game.actors", game_actors, "Every actor. The dead are among them until they respawn.",
     NOTHING, .returns = "lockon.Actor[]"},
    {"game.actor", game_actor, "The actor with that id, or nil once it has left or respawned.",
     IN_ORDER(NEEDS("id", id, ID)), .returns = "lockon.Actor?"},
    {"game.players", game_players, "Every player, with the server's enemies and the held seats.",
     NOTHING, .returns = "lockon.Player[]"},
    {"game.player", game_player, "The player with that id, or nil.",
     IN_ORDER(NEEDS("playerId", id, ID)), .returns = "lockon.Player?"},
    {"game.objects", game_objects, "Every object, oldest first.",
     NOTHING, .returns = "lockon.Object[]"},
    {"game.inside", game_inside, "The living actors whose centres are within that object.",
     IN_ORDER(NEEDS("objectId", id, ID)), .returns = "lockon.Actor[]"},
    {"game.match", game_match, "The match as it stands, with its clock, teams and scores.",
     NOTHING, .returns = "lockon.MatchEvent"},

    {"game.after", game_after,
     "Calls the function once, after that much play. The wait stands still in a pause and between "
     "rounds.",
     TIMER},
    {"game.every", game_every,
     "Calls the function after each such stretch of play, until it returns `false`.", TIMER},
    {"game.random", game_random,
     "A number from 0 up to 1. The match seeds it, and `math.random` too.",
     NOTHING, .while_loading = true, .returns = "number"},

    {"game.score", game_score,
     "Adds to this round's score of a team, or of a player and its team. It counts towards "
     "`match.scoreLimit`.",
     BY_NAME(SIDE, NEEDS("points", number, WITHIN(TAKES_INTEGER, MAX_POINTS)))},
    {"game.endRound", game_end_round,
     "Ends the round as `script`, won by a team or by a player's side. With neither it is a draw.",
     BY_NAME(SIDE)},
    {"game.hurt", game_hurt,
     "Deals damage with no weapon, or heals if the amount is negative. The invulnerable are "
     "spared, and the source gets the credit.",
     BY_NAME(NEEDS("actorId", actor_id, ID), NEEDS("amount", number, WITHIN(TAKES_NUMBER, MAX_HURT)),
             MAY("sourceId", source_id, ID))},
    {"game.apply", game_apply,
     "Starts one of `effects` on a living actor. The source gets the credit for its harm.",
     BY_NAME(NEEDS("actorId", actor_id, ID), NEEDS("effect", effect, TAKES_EFFECT),
             MAY("sourceId", source_id, ID))},
    {"game.endEffect", game_end_effect, "Ends that effect before its time, if the actor has it.",
     BY_NAME(NEEDS("actorId", actor_id, ID), NEEDS("effect", effect, TAKES_EFFECT))},
    {"game.set", game_set,
     "Changes a living actor, for this life. The position is its centre, and a health of 0 kills. "
     "A class brings its body and its loadout, and keeps the share of health. `ammo` is the rounds "
     "for each weapon that has a magazine, and `math.huge` fills them.",
     BY_NAME(NEEDS("actorId", actor_id, ID), MAY("position", position, TAKES_VECTOR),
             MAY("health", health, WITHIN(TAKES_NUMBER, MAX_HURT)), MAY("class", class, TAKES_CLASS),
             MAY("loadout", loadout, TAKES_WEAPONS),
             MAY("ammo", ammo, TAKES_INTEGER, .max = INFINITY))},
    {"game.spawn", game_spawn,
     "Returns the id that it will have, or nil if `rules.maxObjects` or `rules.maxSpawnedEnemies` "
     "leaves no room. One of `objects` has its centre at the position, or else at its owner's. One "
     "of `enemies` has one life, on its owner's side if it has one, with its feet at the position "
     "or else at a spawn point. Neither outlasts the round.",
     BY_NAME(MAY("object", object, TAKES_OBJECT), MAY("enemy", enemy, TAKES_ENEMY),
             MAY("position", position, TAKES_VECTOR), MAY("ownerId", source_id, ID)),
     .returns = "integer?"},
    {"game.remove", game_remove,
     "Ends any object, or takes away an enemy that the script spawned, with no death.",
     IN_ORDER(NEEDS("id", id, ID))},
    {"game.goal", game_goal,
     "Sends fillers or enemies to within `radius` [1] of a position, or of the actor or object "
     "`targetId`, for the rest of the round. They fight on the way, and from there. With neither "
     "it takes the goal away. One's own goal comes before its team's, and that before a goal "
     "for nobody in particular, which is every filler's.",
     BY_NAME(SIDE, MAY("actorId", actor_id, ID), MAY("position", position, TAKES_VECTOR),
             MAY("targetId", target_id, ID),
             MAY("radius", number, TAKES_NUMBER, .min = 0.5, .max = MAX_MAP_EXTENT_M))},
    {"game.publish", game_publish,
     "Shows a value to players, spectators and the result, for the rest of the match. nil "
     "withdraws it.",
     IN_ORDER(NEEDS("key", text, TAKES_TEXT), MAY("value", value, TAKES_SCALAR)),
     .while_loading = true},

    {"game.send", game_send,
     "Sends a game message of up to 1,024 bytes to a team or a player, or with neither to all.",
     BY_NAME(SIDE, NEEDS("bytes", text, TAKES_TEXT))},
    {"game.log", game_log, "Writes a line to the server's log. So does `print`.",
     IN_ORDER(MAY("...", value, TAKES_ANYTHING)), .while_loading = true},
    {0},
};

const interface_handler interface_handlers[] = {
    {"round", "When play begins in a round, also in one that is restarted.",
     .parameter = "number", .type = "integer"},
    {"tick", .help = "In each tick of play, after its events and timers."},
    {"message",
     "For a player's game message, as it arrives. Returning `false` keeps it from the players.",
     "message", "lockon.Message", "boolean?"},
    {0},
};

const interface_field interface_message_fields[] = {
    {"playerId", "integer", "Its sender, as the server vouches."},
    {"bytes", "string", "Whatever the client sent."},
    {"teamOnly", "boolean", "It is meant for the sender's team."},
    {0},
};
// clang-format on

static const char *handler_name(int handler) {
    return handler < HANDLER_ROUND ? event_type_names.names[handler]
                                   : interface_handlers[handler - HANDLER_ROUND].name;
}

// ---- game

static const char *key_of(const interface_call *c) {
    return c->name + strlen("game.");
}

static int run_call(lua_State *L) {
    game *g = lua_touserdata(L, lua_upvalueindex(1));
    const interface_call *c = lua_touserdata(L, lua_upvalueindex(3));
    if (g->loading && !c->while_loading)
        mistake(L, "%s needs a match, so call it from a handler such as on.round", c->name);
    arguments a;
    arguments_read(L, g->settings, c->name, c->parameters, c->by_name, &a);
    return c->run(L, g, &a);
}

static int read_game(lua_State *L) {
    choices known = {.wrong = mistake_key(L, 2)};
    if (strcmp(known.wrong, "tick") == 0) {
        lua_pushinteger(L, game_tick(lua_touserdata(L, lua_upvalueindex(1))));
        return 1;
    }
    for (const interface_field *f = interface_fields; f->name; f++) choices_add(&known, f->name);
    for (const interface_call *c = interface_calls; c->name; c++) choices_add(&known, key_of(c));
    mistake_unknown(L, &known, "game", "field");
}

// Unseen, `function game.tick()` would never be called, and would hide the tick's number.
static int add_to_game(lua_State *L) {
    const char *key = mistake_key(L, 2);
    for (int handler = 0; handler < HANDLER_COUNT; handler++) {
        if (strcmp(handler_name(handler), key) == 0)
            mistake(L, "game.%s cannot be assigned; the handler is on.%s", key, key);
    }
    lua_rawset(L, 1);
    return 0;
}

// Gives the table on top of the stack a hidden metatable, whose functions get `context`.
static void guard(lua_State *L, const luaL_Reg *methods, void *context) {
    lua_newtable(L);
    lua_pushlightuserdata(L, context);
    luaL_setfuncs(L, methods, 1);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
}

static void open_game(lua_State *L, game *g) {
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, "settings");
    lua_pushinteger(L, g->settings->tick_rate);
    lua_setfield(L, -2, "tickRate");
    for (const interface_call *c = interface_calls; c->name; c++) {
        lua_pushlightuserdata(L, g);
        lua_getglobal(L, "math");
        lua_getfield(L, -1, "random");
        lua_remove(L, -2);
        lua_pushlightuserdata(L, (void *)c);
        lua_pushcclosure(L, run_call, 3);
        lua_setfield(L, -2, key_of(c));
    }
    lua_getfield(L, -1, "log");
    lua_setglobal(L, "print");
    guard(L, (const luaL_Reg[]){{"__index", read_game}, {"__newindex", add_to_game}, {0}}, g);
    lua_setglobal(L, "game");
}

// ---- on. The table stays empty, so that every assignment is seen; the handlers are in the
// registry.

static const char on_key, handler_keys[HANDLER_COUNT];

static int find_handler(lua_State *L) {
    choices known = {.wrong = mistake_key(L, 2)};
    for (int handler = 0; handler < HANDLER_COUNT; handler++) {
        if (strcmp(handler_name(handler), known.wrong) == 0) return handler;
    }
    for (int handler = HANDLER_COUNT; handler-- > 0;) choices_add(&known, handler_name(handler));
    mistake_unknown(L, &known, "on", "handler");
}

void interface_push_handler(lua_State *L, int handler) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &handler_keys[handler]);
}

static int read_handler(lua_State *L) {
    interface_push_handler(L, find_handler(L));
    return 1;
}

static int set_handler(lua_State *L) {
    handler_set *set = lua_touserdata(L, lua_upvalueindex(1));
    int handler = find_handler(L);
    bool is_function = lua_isfunction(L, 3);
    if (!is_function && !lua_isnil(L, 3))
        mistake(L, "on.%s must be a function, not a %s", handler_name(handler),
                luaL_typename(L, 3));
    lua_rawsetp(L, LUA_REGISTRYINDEX, &handler_keys[handler]);
    *set = (*set & ~(UINT64_C(1) << handler)) | (handler_set)is_function << handler;
    return 0;
}

void interface_open(lua_State *L, game *g, handler_set *handlers) {
    open_game(L, g);
    lua_newtable(L);
    guard(L, (const luaL_Reg[]){{"__index", read_handler}, {"__newindex", set_handler}, {0}},
          handlers);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &on_key);
    lua_setglobal(L, "on");
}

void interface_check_globals(lua_State *L) {
    lua_getglobal(L, "on");
    lua_rawgetp(L, LUA_REGISTRYINDEX, &on_key);
    if (!lua_rawequal(L, -1, -2))
        mistake(L, "`on` has been replaced; add to it instead, as in function on.tick()");
    lua_pop(L, 2);
}
