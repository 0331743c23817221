// What a script may not do, and what it is told when it does.
#include <stdio.h>

#include "stand.h"

TestSuite(mistakes, .fini = stand_close, .timeout = 120);

typedef struct mistake {
    const char *lua, *told;
} mistake;

// Each runs on line 2, in the first tick.
static void expect_each(const char *yaml, const mistake *m) {
    for (; m->lua; m++) {
        char lua[1024];
        snprintf(lua, sizeof lua, "function on.tick()\n%s\nend", m->lua);
        stand_open(yaml, lua);
        play(1);
        cr_assert(strncmp(stand.failure, "rules.lua:2: ", 13) == 0, "%s: %s", m->lua,
                  stand.failure);
        assert_failed(m->told);
    }
}

#define EXPECT_EACH(yaml, ...) expect_each(yaml, (const mistake[]){__VA_ARGS__, {0}})

Test(mistakes, a_misspelt_name_gets_the_nearest) {
    EXPECT_EACH(
        "weapons: {rifle: {kind: hitscan, damage: 1}}\neffects: {burn: {duration: 1 s}}",
        {"function game.tick() end", "game.tick cannot be assigned; the handler is on.tick"},
        {"game.apply{actorId = 1, effect = 'brun'}", "did you mean \"burn\""},
        {"game.spawn{object = 'flag'}", "no object called \"flag\"; there are none"},
        {"function on.dead() end", "no handler called \"dead\"; did you mean \"died\""},
        {"game.scroe{}", "did you mean \"score\""},
        {"game.score{team = 'red', piont = 1}", "did you mean \"points\""},
        {"game.score{team = 'Red', points = 1}", "no team called \"Red\"; did you mean \"red\""},
        {"game.set{actorId = 1, class = 'defualt'}", "did you mean \"default\""},
        {"game.set{actorId = 1, loadout = {'rifel'}}", "did you mean \"rifle\""},
        {"print(game.actor(1).helth)", "did you mean \"health\""});
}

Test(mistakes, a_wrong_argument_is_named_with_what_it_should_be) {
    EXPECT_EACH(
        "",
        {"game.score{team = 'red'}",
         "points must be a whole number from -1000000 to 1000000, not nil"},
        {"game.score{team = 'red', points = 0.5}", "not 0.5"},
        {"game.score{points = 1}", "give a team or a playerId"},
        {"game.endRound{team = 'red', playerId = 1}", "not both"},
        {"game.score('red', 1)", "takes one table"},
        {"game.score{'red', 1}", "each field needs its name"},
        {"game.hurt{actorId = game.actor(1), amount = 1}", "not a whole record"},
        {"game.hurt{actorId = 1, amount = 0/0}", "amount must be a number"},
        {"game.set{actorId = 1, position = {x = 1, y = 2, z = 3}}", "a list of three numbers"},
        {"game.after('5 s', print)", "not \"5 s\""},
        {"game.publish('k', {})", "a finite number, text or a boolean, not a table"},
        {"game.publish('', 1)", "a key is 1 to 64 bytes"}, {"game.random(6)", "takes 0 arguments"},
        {"game.actor(1).health = 5", "only a copy"}, {"on.tick = 5", "must be a function"},
        {"error({})", "an error with no message"}, {"error('bare', 0)", "bare"},
        {"coroutine.yield()", "yield"});
    EXPECT_EACH("match: {mode: freeForAll}",
                {"game.score{team = 'red', points = 1}", "has no teams"});
}

Test(mistakes, the_top_level_has_no_match_and_may_not_replace_on) {
    stand_open("", "\ngame.actors()");
    assert_failed("rules.lua:2: game.actors needs a match");
    stand_open("", "on = {tick = print}");
    assert_failed("rules.lua: `on` has been replaced");
}

Test(mistakes, a_traceback_follows_the_calls_and_a_failed_tick_orders_nothing) {
    stand_open("", "local function inner() return nil + 1 end\n"
                   "function on.tick()\n"
                   "  game.endRound{team = 'red'}\n"
                   "  inner()\n"
                   "end");
    play(1);
    assert_failed("; traceback: rules.lua:1 in inner < rules.lua:4");
}

Test(mistakes, nothing_reaches_the_machine) {
    stand_open("", "print(io, os, debug, package, dofile, loadfile, string.dump)\n"
                   "print(load('\\27Lua', 'x', 'b'))\n"
                   "print(load('return x', 'x', 'b', {x = 2})(), (pcall(require, 'os')))");
    assert_log("nil nil nil nil nil nil nil\n"
               "nil attempt to load a binary chunk (mode is 't')\n2 false\n");
}

Test(mistakes, coroutines_work_as_in_lua) {
    stand_open("", "local next = coroutine.wrap(function(a) print(coroutine.yield(a + 1)) end)\n"
                   "print(next(1)); next('b', 'c')\n"
                   "local co = coroutine.create(function() error('no') end)\n"
                   "print(coroutine.resume(co)); print(coroutine.close(co))");
    assert_log("2\nb c\nfalse rules.lua:3: no\nfalse rules.lua:3: no\n");
}

#define TOO_LONG "ran for more than 20 ms"

Test(mistakes, no_loop_outlasts_the_time) {
    EXPECT_EACH(
        "scriptLimits: {time: 20 ms, memoryMiB: 64}", {"while true do end", TOO_LONG},
        {"while true do pcall(function() while true do end end) end", TOO_LONG},
        {"xpcall(error, function() while true do end end)", TOO_LONG},
        {"coroutine.wrap(function() while true do end end)()", TOO_LONG},
        {"while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
         TOO_LONG},
        {"do local x <close> = setmetatable({}, {__close = function() while true do end end}) end",
         TOO_LONG},
        {"local c = coroutine.create(function() local x <close> = setmetatable({}, "
         "{__close = function() while true do end end}) coroutine.yield() end) "
         "coroutine.resume(c) coroutine.close(c)",
         TOO_LONG},
        {"print(setmetatable({}, {__tostring = function() while true do end end}))", TOO_LONG},
        {"setmetatable({}, {__gc = function() while true do end end})", "cannot have __gc"});
}

Test(mistakes, no_library_call_outlasts_the_time) {
    EXPECT_EACH("scriptLimits: {time: 20 ms}",
                {"pcall(string.find, ('a'):rep(80), ('a*'):rep(40) .. 'b')", TOO_LONG},
                {"coroutine.wrap(string.gsub)(('a'):rep(80), ('.-'):rep(40) .. 'b', '')", TOO_LONG},
                {"string.rep('', math.maxinteger)", TOO_LONG},
                {"table.move({}, 1, 1 << 60, 1)", TOO_LONG},
                {"table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)",
                 TOO_LONG});
}

#define TOO_MUCH "more than 2 MiB"

Test(mistakes, memory_is_limited_even_inside_pcall) {
    EXPECT_EACH(
        "scriptLimits: {memoryMiB: 2}", {"local t = {} while true do t[#t + 1] = {} end", TOO_MUCH},
        {"local s = 'x' while true do s = s .. s end", TOO_MUCH},
        {"string.rep('x', 1 << 30)", TOO_MUCH}, {"pcall(string.rep, 'x', 1 << 30)", TOO_MUCH},
        {"local function f() return 1 + f() end pcall(f)", TOO_MUCH});
}

Test(mistakes, garbage_does_not_count_against_the_memory) {
    stand_open("scriptLimits: {memoryMiB: 2}",
               "collectgarbage('stop')\n"
               "local kept = ('k'):rep(900000)\n"
               "function on.tick() for i = 1, 20 do local s = ('x'):rep(200000) .. #kept end end");
    play(10);
    assert_log("");
}

Test(mistakes, orders_and_values_are_limited_even_inside_pcall) {
    EXPECT_EACH("",
                {"while true do pcall(game.score, {team = 'red', points = 1}) end",
                 "more than 1024 orders"},
                {"while true do game.send{bytes = ''} end", "more than 1024 orders"},
                {"for i = 1, 65 do pcall(game.publish, 'k' .. i, i) end", "more than 64 values"});
    stand_open("", "function on.tick()\n"
                   "  game.publish('k' .. game.tick, 1); game.publish('k' .. game.tick - 63, nil)\n"
                   "end");
    play(200);
    assert_log("");
}
