// What a script is told, and when.
#include "stand.h"

TestSuite(handlers, .fini = stand_close);

Test(handlers, the_round_comes_first_then_events_then_timers_then_the_tick) {
    stand_open("", "function on.tick() print('tick', game.tick) end\n"
                   "function on.round(n) print('round', n) end\n"
                   "function on.spawned(e) print(e.type, e.actorId, e.team) end\n"
                   "game.after(0, function() print('timer') end)");
    play(2);
    assert_log("round 1\nspawned 1 red\nspawned 2 blue\ntick 0\ntimer\ntick 1\n");
}

Test(handlers, a_restarted_round_begins_again) {
    stand_open("", "function on.round(n) print(n) end");
    play(5);
    order((command){COMMAND_MATCH, .match = MATCH_RESTART_ROUND});
    play(5);
    assert_log("1\n1\n");
}

Test(handlers, a_repeating_timer_keeps_its_beat_until_it_returns_false) {
    stand_open("", "game.every(0.5, function() print(game.tick) return game.tick < 90 end)\n"
                   "game.every(2, function() print('slow') end)");
    play(250);
    assert_log("30\n60\n90\nslow\nslow\n");
}

Test(handlers, timers_that_are_256_ticks_apart_each_come_at_their_own) {
    stand_open("", "for _, ticks in ipairs{532, 20, 276} do\n"
                   "  game.after(ticks / 60, function() print(game.tick) end)\n"
                   "end");
    play(800);
    assert_log("20\n276\n532\n");
}

Test(handlers, timers_and_ticks_stand_still_in_a_pause) {
    stand_open("",
               "local ticks = 0\n"
               "function on.tick() ticks = ticks + 1 end\n"
               "function on.round() game.after(0.5, function() print(ticks, game.tick) end) end");
    play(10);
    order((command){COMMAND_MATCH, .match = MATCH_PAUSE});
    play(100);
    order((command){COMMAND_MATCH, .match = MATCH_RESUME});
    play(30);
    assert_log("30 130\n");
}

Test(handlers, records_have_the_streams_fields_and_null_is_nil) {
    stand_open("weapons: {w: {kind: hitscan, damage: 10}}",
               "function on.damage(hit)\n"
               "  local victim = game.actor(hit.victimId)\n"
               "  print(hit.weapon, hit.verdict, hit.amount, hit.evidence, victim.name)\n"
               "  print(table.concat(victim.position, ','), #victim.flags, game.actor(99))\n"
               "  print(#game.actors(), game.players()[2].team, game.player(1).kills)\n"
               "  print(game.match().teams[2].name, game.match().timeLeft, game.match().phase)\n"
               "  local keys = 0\n"
               "  for key, value in pairs(hit) do keys = keys + 1; assert(type(hit[key]) == "
               "type(value)) end\n"
               "  assert(keys >= 11)\n"
               "end");
    play(2);
    fire(ME, 0);
    play(2);
    assert_log("w ok 10.0 nil t\n10.0,0.0,0.0 0 nil\n2 blue 0\nblue nil playing\n");
}

Test(handlers, a_record_that_is_kept_stays_as_it_was) {
    stand_open(
        "", "local first\n"
            "function on.round() first = game.match(); game.score{team = 'red', points = 2} end\n"
            "function on.match(m) print(first.teams[1].score, m.teams[1].score) end");
    play(3);
    assert_log("0 0\n0 2\n");
}

Test(handlers, settings_keep_their_types_and_their_nesting) {
    stand_open("scriptSettings: {n: 5, x: 0.25, code: '007', on: off, word: 'no', wait: 5 s,\n"
               "                 list: [a, [1, 2]], byNumber: {3: c}, odd: \"a'\\\\\\n\"}",
               "local s = game.settings\n"
               "print(math.type(s.n), s.x, s.code, s.on, s.word, s.wait, s.absent)\n"
               "print(s.list[1], s.list[2][2], s.byNumber[3], s.odd == 'a\\'\\\\\\n')");
    assert_log("integer 0.25 007 false no 5 s nil\na 2 c true\n");
}

Test(handlers, the_same_seed_gives_the_same_draws) {
    const char *lua = "print(game.random(), math.random(1000000))";
    char first[sizeof stand.log];
    stand_open("", lua);
    strcpy(first, stand.log);
    stand_open("", lua);
    cr_assert_str_not_empty(first);
    assert_log(first);
}

Test(handlers, only_false_keeps_a_message_from_the_others) {
    stand_open("", "function on.message(m) if m.bytes == 'secret' then return false end end");
    play(1);
    cr_assert_eq(say("hello"), SCRIPT_RELAYS);
    cr_assert_eq(say("secret"), SCRIPT_KEEPS);
}

Test(handlers, a_flood_of_messages_is_dropped_before_it_can_fail_the_script) {
    stand_open("", "function on.message(m) game.send{bytes = m.bytes} end");
    play(1);
    size_t busy = 0;
    for (int i = 0; i < 4 * MAX_ORDERS; i++) busy += say("x") == SCRIPT_IS_BUSY;
    cr_assert_eq(busy + stand.send_count, 4 * MAX_ORDERS);
    cr_assert_eq(stand.send_count, MAX_ORDERS / 2);
    play(1);
    cr_assert_eq(say("x"), SCRIPT_RELAYS);
    assert_log("");
}

Test(handlers, whatever_a_player_says_can_be_published_and_echoed) {
    stand_open("", "function on.message(m)\n"
                   "  game.publish('said', m.bytes .. ('\\u{e9}'):rep(40))\n"
                   "  game.send{bytes = m.bytes:rep(400)}\n"
                   "end");
    play(1);
    say("a\xff<b>");
    play(2);
    const char *text = published("said")->text;
    cr_assert(strncmp(text, "a\xef\xbf\xbd<b>\xc3\xa9", 9) == 0 && strlen(text) == 63, "%s", text);
    assert_log("rules.lua:3: game.send: 2000 bytes were not sent; the limit is 1024\n");
}
