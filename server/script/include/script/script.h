// One match's run of a script: events in, commands out. docs/scripting.md is its author's manual.
//
//   world_create -> script_start
//   each tick    -> script_take_orders, world_step, script_follow
//
// A script only reads the world, so a replay needs none. It stays on the thread that started it.
#ifndef SCRIPT_SCRIPT_H
#define SCRIPT_SCRIPT_H

#include "script/program.h"
#include "sim/world.h"

typedef struct script script;

// A game message. From a script it is for the player, or else the team, or with neither for all.
typedef struct script_message {
    const void *bytes;
    size_t size;
    lockon_id player_id;
    uint32_t team;
    bool team_only; // from a player
} script_message;

// Any member may be NULL. No callback may call back into the script.
typedef struct script_host {
    void *context;
    // The text of these two is one line, but may hold a player's own: make it printable.
    void (*log)(void *context, const char *text);
    void (*fail)(void *context, const char *traceback); // at most once
    void (*send)(void *context, const script_message *message);
    uint64_t *spent_us; // is given the time that the script takes
} script_host;

// Runs the script's top level as a match with these settings would, and throws the state away.
bool script_check(script_program *program, const struct settings *settings, lockon_error *error);

// Retains the program, borrows the world, and runs the top level in a fresh state. A mistake there
// is a failure like any later one: NULL is only for want of memory or of a timer.
script *script_start(script_program *program, const world *w, uint64_t seed,
                     const script_host *host, lockon_error *error);
void script_destroy(script *s); // takes NULL

// Writes at most MAX_ORDERS commands, which must come first in the next step. After a failure that
// is one MATCH_FAULT, and then nothing.
size_t script_take_orders(script *s, command *out);

// Gives it the events of the step that has just run, its timers and its tick.
void script_follow(script *s);

typedef enum script_verdict {
    SCRIPT_RELAYS,
    SCRIPT_KEEPS,
    SCRIPT_IS_BUSY, // messages have had their share of this tick, and this one was not shown
} script_verdict;

// Shows it a player's message, between two steps.
script_verdict script_screen(script *s, const script_message *message);

bool script_has_failed(const script *s);

// Whether the last step ended the match, and the script answered with orders that a result should
// wait for.
bool script_has_last_word(const script *s);

#endif
