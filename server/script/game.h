// What stands behind a script's `game`: the world that it reads, and the orders that it has given.
#ifndef SCRIPT_GAME_H
#define SCRIPT_GAME_H

#include <lua.h>

#include "arguments.h"
#include "feed/narrator.h"
#include "script/script.h"
#include "timers.h"

typedef struct game {
    const settings *settings;
    const world *world; // NULL in a check
    narrator *narrator;
    script_host host;
    bool loading; // the top level is running, so there is no match to read or to order
    timers timers;
    command *orders;
    size_t order_count, order_capacity;
    size_t send_count;  // since the orders were last taken; they share the limit
    size_t value_count; // as there will be once the orders are carried out
} game;

// The tick that has just run.
lockon_tick game_tick(const game *g);

// What the calls of `game` do, each as interface.c describes it. They return as a lua_CFunction.
typedef int game_call(lua_State *L, game *g, const arguments *a);
game_call game_actors, game_actor, game_players, game_player, game_match, game_objects, game_inside;
game_call game_after, game_every, game_random, game_log, game_send;
game_call game_score, game_end_round, game_hurt, game_set, game_publish;
game_call game_apply, game_end_effect, game_spawn, game_remove, game_goal;

#endif
