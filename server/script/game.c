#include "game.h"

#include <math.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"
#include "mistakes.h"
#include "records.h"
#include "sandbox.h"
#include "sim/armoury.h"

enum { LOG_LINE_BYTES = 512 };

lockon_tick game_tick(const game *g) {
    lockon_tick next = g->world ? world_next_tick(g->world) : 0;
    return g->loading ? next : next - 1;
}

// ---- Reading

static void push_actor(lua_State *L, const game *g, const lockon_actor *actor) {
    lockon_mark marks[MAX_MARKS];
    stream_actor whole = {*actor, marks,
                          actor->mark_seq ? world_marks(g->world, actor->id, marks) : 0};
    record_push(L, records_list(STREAM_STATE, "actors"), &whole, sizeof whole);
}

static void push_player(lua_State *L, const lockon_player *player) {
    record_push(L, records_list(STREAM_MATCH, "players"), player, sizeof *player);
}

// Moves the top of the stack to the end of the list below it.
static void append(lua_State *L) {
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

int game_actors(lua_State *L, game *g, const arguments *a) {
    (void)a;
    size_t count;
    const lockon_actor *actors = world_actors(g->world, &count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++, append(L)) push_actor(L, g, &actors[i]);
    return 1;
}

int game_actor(lua_State *L, game *g, const arguments *a) {
    const lockon_actor *actor = world_find_actor(g->world, argument_id(a->id));
    if (actor)
        push_actor(L, g, actor);
    else
        lua_pushnil(L);
    return 1;
}

int game_players(lua_State *L, game *g, const arguments *a) {
    (void)a;
    size_t count;
    const lockon_player *players = world_players(g->world, &count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++, append(L)) push_player(L, &players[i]);
    return 1;
}

int game_player(lua_State *L, game *g, const arguments *a) {
    push_player(L, world_find_player(g->world, argument_id(a->id)));
    return 1;
}

int game_objects(lua_State *L, game *g, const arguments *a) {
    (void)a;
    const schema_member *list = records_list(STREAM_STATE, "objects");
    size_t count = world_object_count(g->world);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++, append(L))
        record_push(L, list, world_object(g->world, i), sizeof(lockon_object));
    return 1;
}

int game_inside(lua_State *L, game *g, const arguments *a) {
    const lockon_object *o = world_find_object(g->world, argument_id(a->id));
    size_t count;
    const lockon_actor *actors = world_actors(g->world, &count);
    lua_newtable(L);
    for (size_t i = 0; o && i < count; i++) {
        if (actors[i].action == LOCKON_ACTION_DEAD || !object_holds(o, actors[i].position))
            continue;
        push_actor(L, g, &actors[i]);
        append(L);
    }
    return 1;
}

static void push_frame(void *L, const stream_frame *frame) {
    record_push_frame(L, frame);
}

int game_match(lua_State *L, game *g, const arguments *a) {
    (void)a;
    narrate(g->narrator, g->world, game_tick(g), NARRATE_MATCH, push_frame, L);
    return 1;
}

// ---- What leaves the world alone

static int64_t ticks_of(const game *g, argument seconds) {
    return quantity_ticks(seconds.number, (int32_t)g->settings->tick_rate);
}

int game_after(lua_State *L, game *g, const arguments *a) {
    lua_pushvalue(L, a->value.place);
    timers_add(L, &g->timers, ticks_of(g, a->number));
    return 0;
}

int game_every(lua_State *L, game *g, const arguments *a) {
    lua_pushvalue(L, a->value.place);
    timers_add_repeating(L, &g->timers, ticks_of(g, a->number));
    return 0;
}

// interface.c keeps Lua's own generator as the second upvalue of every call.
int game_random(lua_State *L, game *g, const arguments *a) {
    (void)g, (void)a;
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_call(L, 0, 1);
    return 1;
}

// Any bytes may have come from a player, who must not be able to fail the script with them. So what
// is no UTF-8 is replaced, and what does not fit is left out.
static void copy_as_text(char *out, size_t capacity, const char *bytes, size_t size) {
    static const char replacement[] = "\xef\xbf\xbd";
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = text_decode(bytes + at, size - at, &code);
        bool sound = length && code;
        size_t kept = sound ? length : sizeof replacement - 1;
        if (written + kept >= capacity) break;
        memcpy(out + written, sound ? bytes + at : replacement, kept);
        written += kept;
        at += sound ? length : 1;
    }
    out[written] = '\0';
}

static void log_line(lua_State *L, const game *g, const char *line) {
    sandbox_hold(L);
    if (g->host.log) g->host.log(g->host.context, line);
    sandbox_release(L);
}

int game_log(lua_State *L, game *g, const arguments *a) {
    (void)a;
    char line[LOG_LINE_BYTES] = "";
    for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1)) {
        size_t size, used = strlen(line);
        const char *text = luaL_tolstring(L, i, &size);
        if (i > 1 && used + 1 < sizeof line) line[used++] = ' ';
        copy_as_text(line + used, sizeof line - used, text, size);
    }
    log_line(L, g, line);
    return 0;
}

static void check_order_limit(lua_State *L, const game *g) {
    if (g->order_count + g->send_count == MAX_ORDERS)
        sandbox_fail(L, "the script gave more than %d orders in one tick", MAX_ORDERS);
}

// An event gives 0 for nobody, and an order about nobody is ignored.
static bool names_nobody(argument id) {
    return id.given && argument_id(id) == 0;
}

static void check_one_side(lua_State *L, const char *call, const arguments *a) {
    if (a->team.given && a->player_id.given)
        mistake(L, "%s: give a team or a playerId, not both", call);
}

int game_send(lua_State *L, game *g, const arguments *a) {
    check_one_side(L, "game.send", a);
    check_order_limit(L, g);
    g->send_count++;
    script_message message = {.player_id = argument_id(a->player_id), .team = a->team.index};
    message.bytes = lua_tolstring(L, a->text.place, &message.size);
    if (message.size > MAX_GAME_MESSAGE_BYTES) {
        luaL_where(L, 1);
        log_line(L, g,
                 lua_pushfstring(L, "%sgame.send: %I bytes were not sent; the limit is %d",
                                 lua_tostring(L, -1), (lua_Integer)message.size,
                                 MAX_GAME_MESSAGE_BYTES));
    } else if (g->host.send && !names_nobody(a->player_id)) {
        sandbox_hold(L);
        g->host.send(g->host.context, &message);
        sandbox_release(L);
    }
    return 0;
}

// ---- Orders

static int order(lua_State *L, game *g, const command *c) {
    const char *fault = command_fault(c);
    if (fault) mistake(L, "%s", fault);
    check_order_limit(L, g);
    sandbox_hold(L);
    bool fits = ARRAY_RESERVE(g->orders, g->order_capacity, g->order_count + 1);
    sandbox_release(L);
    if (!fits) sandbox_fail(L, "the server is out of memory");
    g->orders[g->order_count++] = *c;
    return 0;
}

int game_score(lua_State *L, game *g, const arguments *a) {
    check_one_side(L, "game.score", a);
    if (!a->team.given && !a->player_id.given) mistake(L, "game.score: give a team or a playerId");
    if (names_nobody(a->player_id)) return 0;
    return order(L, g,
                 &(command){COMMAND_SCORE, argument_id(a->player_id),
                            .score = {a->team.index, (int32_t)a->number.number}});
}

int game_end_round(lua_State *L, game *g, const arguments *a) {
    check_one_side(L, "game.endRound", a);
    if (names_nobody(a->player_id)) return 0;
    return order(
        L, g,
        &(command){COMMAND_END_ROUND, argument_id(a->player_id), .end_round = {a->team.index}});
}

int game_hurt(lua_State *L, game *g, const arguments *a) {
    hurt_command hurt = {argument_id(a->actor_id), argument_id(a->source_id),
                         (float)a->number.number};
    return order(L, g, &(command){COMMAND_HURT, .hurt = hurt});
}

int game_set(lua_State *L, game *g, const arguments *a) {
    if (names_nobody(a->actor_id)) return 0;
    set_command set = {
        .fields = (a->position.given ? SET_POSITION | SET_TELEPORT : 0) |
                  (a->health.given ? SET_HEALTH : 0) | (a->class.given ? SET_CLASS : 0) |
                  (a->loadout.given ? SET_LOADOUT : 0) | (a->ammo.given ? SET_AMMO : 0),
        .actor_id = argument_id(a->actor_id),
        .position = a->position.vector,
        .health = (float)a->health.number,
        .class_index = a->class.index,
        .loadout_count = a->loadout.index,
        .ammo = (int32_t)fmin(a->ammo.number, INT32_MAX),
    };
    memcpy(set.loadout, a->loadout.weapons, sizeof set.loadout);
    return order(L, g, &(command){COMMAND_SET, .set = set});
}

int game_apply(lua_State *L, game *g, const arguments *a) {
    apply_command apply = {argument_id(a->actor_id), argument_id(a->source_id),
                           a->effect.index + 1};
    return order(L, g, &(command){COMMAND_APPLY, .apply = apply});
}

int game_end_effect(lua_State *L, game *g, const arguments *a) {
    apply_command which = {argument_id(a->actor_id), .effect = a->effect.index + 1};
    return order(L, g, &(command){COMMAND_END_EFFECT, .apply = which});
}

int game_spawn(lua_State *L, game *g, const arguments *a) {
    if (a->enemy.given == a->object.given) mistake(L, "game.spawn: give an object or an enemy");
    if (a->object.given && !a->position.given && !a->source_id.given)
        mistake(L, "game.spawn: an object needs a position or an ownerId");
    command c = {a->enemy.given ? COMMAND_SPAWN_ENEMY : COMMAND_SPAWN_OBJECT,
                 .spawn = {.index = a->enemy.given ? a->enemy.index : a->object.index,
                           .owner_id = argument_id(a->source_id),
                           .placed = a->position.given,
                           .position = a->position.vector}};
    bool nowhere = a->object.given && !a->position.given && names_nobody(a->source_id);
    if (nowhere || !world_prepare_spawn(g->world, g->orders, g->order_count, &c)) {
        lua_pushnil(L);
        return 1;
    }
    order(L, g, &c);
    lua_pushinteger(L, c.spawn.id);
    return 1;
}

int game_remove(lua_State *L, game *g, const arguments *a) {
    return order(L, g, &(command){COMMAND_REMOVE, .remove_id = argument_id(a->id)});
}

int game_goal(lua_State *L, game *g, const arguments *a) {
    static const float USUAL_RADIUS_M = 1;
    if (a->team.given + a->player_id.given + a->actor_id.given > 1)
        mistake(L, "game.goal: give only one of team, playerId and actorId");
    if (a->position.given && a->target_id.given)
        mistake(L, "game.goal: give a position or a targetId, not both");
    if (names_nobody(a->player_id) || names_nobody(a->actor_id)) return 0;
    goal_command goal = {a->team.index, argument_id(a->actor_id), argument_id(a->target_id),
                         a->position.vector, .radius_m = 0};
    if (a->position.given || goal.target_id)
        goal.radius_m = a->number.given ? (float)a->number.number : USUAL_RADIUS_M;
    return order(L, g, &(command){COMMAND_GOAL, argument_id(a->player_id), .goal = goal});
}

static lockon_value read_value(lua_State *L, int place) {
    lockon_value v = {0};
    if (lua_type(L, place) == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, place, &size);
        v.kind = LOCKON_VALUE_TEXT;
        copy_as_text(v.text, sizeof v.text, text, size);
    } else if (lua_isboolean(L, place)) {
        v = (lockon_value){lua_toboolean(L, place), LOCKON_VALUE_BOOLEAN, ""};
    } else if (!lua_isnil(L, place)) {
        v = (lockon_value){lua_tonumber(L, place), LOCKON_VALUE_NUMBER, ""};
    }
    return v;
}

// The registry has each key's latest value, so that saying the same again costs a replay nothing.
int game_publish(lua_State *L, game *g, const arguments *a) {
    enum { KEY = 1, VALUE, LATEST };
    lua_settop(L, VALUE);
    size_t size;
    const char *key = lua_tolstring(L, KEY, &size);
    if (size == 0 || size >= LOCKON_NAME_BYTES || !text_is_utf8(key, size))
        mistake(L, "game.publish: a key is 1 to %d bytes of UTF-8", LOCKON_NAME_BYTES - 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "published");
    bool is_new = lua_getfield(L, LATEST, key) == LUA_TNIL;
    if (lua_rawequal(L, -1, VALUE)) return 0;
    if (is_new && g->value_count == MAX_PUBLISHED)
        sandbox_fail(L, "the script published more than %d values", MAX_PUBLISHED);
    command c = {COMMAND_PUBLISH, .publish.value = read_value(L, VALUE)};
    memcpy(c.publish.key, key, size);
    order(L, g, &c);
    g->value_count = g->value_count + is_new - !a->value.given;
    lua_pushvalue(L, VALUE);
    lua_setfield(L, LATEST, key);
    return 0;
}
