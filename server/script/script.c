#include "script/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "interface.h"
#include "library.h"
#include "os/clock.h"
#include "records.h"
#include "sandbox.h"

// The top level runs once a match, and may build tables that no tick has time for.
enum { TICKS_TO_LOAD = 5 };

static const handler_set EVENT_HANDLERS = (UINT64_C(1) << HANDLER_ROUND) - 1;

struct script {
    script_program *program;
    sandbox *sandbox;
    game game;
    handler_set handlers;
    uint64_t seed;

    uint32_t rounds_begun;
    bool round_began, playing; // in the tick that it is following
    bool ended, has_last_word;
    bool fault_ordered;

    const script_message *message; // that it is screening
    bool keeps_message;
    int64_t screening_us; // since the last tick
};

bool script_has_failed(const script *s) {
    return sandbox_failure(s->sandbox) != NULL;
}

bool script_has_last_word(const script *s) {
    return s->has_last_word;
}

static void report_failure(const script *s) {
    const traceback *t = sandbox_failure(s->sandbox);
    char line[sizeof *t + 32];
    snprintf(line, sizeof line, "%s%s%s", t->cause, t->calls[0] ? "; traceback: " : "", t->calls);
    if (s->game.host.fail) s->game.host.fail(s->game.host.context, line);
}

static void run(script *s, lua_CFunction body, int ticks) {
    int64_t began_us = clock_monotonic_us();
    if (!sandbox_run(s->sandbox, body, ticks * s->program->time_s)) report_failure(s);
    uint64_t *spent_us = s->game.host.spent_us;
    if (spent_us) *spent_us += (uint64_t)(clock_monotonic_us() - began_us);
}

// ---- A match's start

static int load(lua_State *L) {
    script *s = sandbox_owner(L);
    library_open(L, s->program, s->seed);
    records_open(L, s->game.world);
    library_run_chunk(L, &s->program->settings);
    interface_open(L, &s->game, &s->handlers);
    library_run_chunk(L, &s->program->main);
    interface_check_globals(L);
    return 0;
}

static script *start(script_program *program, const game *g, uint64_t seed, lockon_error *error) {
    script *s = calloc(1, sizeof *s);
    narrator *n = s ? narrator_create() : NULL;
    if (!n) {
        free(s);
        error_set(error, "out of memory");
        return NULL;
    }
    *s = (script){.program = script_program_retain(program), .game = *g, .seed = seed};
    s->game.narrator = n;
    narrator_set_scene(n, &(scene){.settings = g->settings});
    s->sandbox = sandbox_create(program->main.name, program->memory_bytes, s, error);
    if (!s->sandbox) {
        script_destroy(s);
        return NULL;
    }
    s->game.loading = true;
    run(s, load, TICKS_TO_LOAD);
    s->game.loading = false;
    return s;
}

script *script_start(script_program *program, const world *w, uint64_t seed,
                     const script_host *host, lockon_error *error) {
    return start(program, &(game){.settings = world_settings(w), .world = w, .host = *host}, seed,
                 error);
}

bool script_check(script_program *program, const settings *rules, lockon_error *error) {
    script *s = start(program, &(game){.settings = rules}, 0, error);
    const traceback *failure = s ? sandbox_failure(s->sandbox) : NULL;
    bool sound = s && (!failure || error_fail(error, "%s", failure->cause));
    script_destroy(s);
    return sound;
}

void script_destroy(script *s) {
    if (!s) return;
    sandbox_destroy(s->sandbox);
    narrator_destroy(s->game.narrator);
    script_program_release(s->program);
    free(s->game.orders);
    free(s);
}

// ---- Each tick

size_t script_take_orders(script *s, command *out) {
    size_t count = s->game.order_count;
    s->game.order_count = s->game.send_count = 0;
    s->screening_us = 0;
    if (!script_has_failed(s)) {
        if (count) memcpy(out, s->game.orders, count * sizeof *out);
        return count;
    }
    if (s->fault_ordered) return 0;
    s->fault_ordered = true;
    *out = (command){COMMAND_MATCH, .match = MATCH_FAULT};
    return 1;
}

static void handle_frame(void *context, const stream_frame *frame) {
    lua_State *L = context;
    const script *s = sandbox_owner(L);
    int handler = frame->kind == STREAM_EVENT ? (int)frame->event.event.type : LOCKON_EVENT_MATCH;
    if (!handler_is_set(s->handlers, handler)) return;
    interface_push_handler(L, handler);
    record_push_frame(L, frame);
    lua_call(L, 1, 0);
}

// The round comes before its first events, so that a script starts it with a clean slate.
static int follow(lua_State *L) {
    script *s = sandbox_owner(L);
    game *g = &s->game;
    if (s->round_began && handler_is_set(s->handlers, HANDLER_ROUND)) {
        interface_push_handler(L, HANDLER_ROUND);
        lua_pushinteger(L, world_match(g->world)->round);
        lua_call(L, 1, 0);
    }
    if (s->handlers & EVENT_HANDLERS)
        narrate(g->narrator, g->world, game_tick(g), NARRATE_EVENTS, handle_frame, L);
    if (s->playing && timers_may_be_due(&g->timers)) timers_call(L, &g->timers);
    if (s->playing && handler_is_set(s->handlers, HANDLER_TICK)) {
        interface_push_handler(L, HANDLER_TICK);
        lua_call(L, 0, 0);
    }
    return 0;
}

// Events of several types change the match, and so are followed by its frame.
static bool awaits_an_event(const script *s) {
    if (!(s->handlers & EVENT_HANDLERS)) return false;
    size_t count;
    const lockon_event *events = world_events(s->game.world, &count);
    for (size_t i = 0; i < count; i++) {
        if (handler_is_set(s->handlers, (int)events[i].type)) return true;
    }
    return count && handler_is_set(s->handlers, LOCKON_EVENT_MATCH);
}

static bool has_work(const script *s) {
    bool ticks = timers_may_be_due(&s->game.timers) || handler_is_set(s->handlers, HANDLER_TICK);
    return s->round_began || (s->playing && ticks) || awaits_an_event(s);
}

void script_follow(script *s) {
    const world *w = s->game.world;
    lockon_match_phase phase = world_match(w)->phase;
    s->round_began = world_rounds_begun(w) != s->rounds_begun;
    s->rounds_begun = world_rounds_begun(w);
    s->playing = phase == LOCKON_MATCH_PLAYING;
    s->game.timers.played_ticks += s->playing;
    if (!script_has_failed(s) && has_work(s)) run(s, follow, 1);
    s->has_last_word = phase == LOCKON_MATCH_ENDED && !s->ended && s->game.order_count;
    s->ended = phase == LOCKON_MATCH_ENDED;
}

// ---- Messages

static int screen(lua_State *L) {
    script *s = sandbox_owner(L);
    interface_push_handler(L, HANDLER_MESSAGE);
    lua_createtable(L, 0, 3);
    lua_pushinteger(L, s->message->player_id);
    lua_setfield(L, -2, "playerId");
    lua_pushlstring(L, s->message->bytes, s->message->size);
    lua_setfield(L, -2, "bytes");
    lua_pushboolean(L, s->message->team_only);
    lua_setfield(L, -2, "teamOnly");
    lua_call(L, 1, 1);
    s->keeps_message = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
    return 0;
}

// Players choose how many messages there are, and must not be able to void a match with them. So
// each has the limit on time to itself, and the rest are dropped while the tick's limits are half
// spent.
script_verdict script_screen(script *s, const script_message *message) {
    if (!handler_is_set(s->handlers, HANDLER_MESSAGE)) return SCRIPT_RELAYS;
    if (script_has_failed(s)) return SCRIPT_KEEPS;
    if (s->game.order_count + s->game.send_count >= MAX_ORDERS / 2 ||
        (double)s->screening_us >= s->program->time_s * 1e6 / 2)
        return SCRIPT_IS_BUSY;
    s->message = message;
    s->keeps_message = true;
    int64_t began_us = clock_thread_cpu_us();
    run(s, screen, 1);
    s->screening_us += clock_thread_cpu_us() - began_us;
    return s->keeps_message ? SCRIPT_KEEPS : SCRIPT_RELAYS;
}
