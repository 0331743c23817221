// An arena with a script, as its clients see it.
#include <string.h>

#include "rig.h"

TestSuite(scripted, .fini = rig_stop);

// From the next match on.
static void use_script(const char *yaml, const char *lua) {
    lockon_error error;
    setup *s = setup_of(yaml, "");
    script_settings keys = {"rules.lua", .memory_mib = 16, .time_s = 1};
    s->script = script_program_parse(&keys, lua, strlen(lua), &error);
    cr_assert(s->script, "%s", error.message);
    bool at_once = host_set_rotation(rig.host, 1, &(rotation){{s}, 1}, NULL, &error);
    cr_assert_eq(at_once, !host_world(rig.host, 1));
    if (!at_once) cr_assert_str_eq(error.message, "the new script");
    setup_release(s);
}

static void start(const char *yaml, const char *lua) {
    rig_start((rig_plan){.yaml = yaml});
    use_script(yaml, lua);
}

static void say(lockon_client *c, const char *text) {
    cr_assert(lockon_client_send_message(c, text, strlen(text), false));
    run(10);
}

static const char *heard(lockon_client *c, lockon_id from) {
    static char text[64];
    const lockon_message *m = lockon_client_next_message(c);
    if (!m) return "";
    cr_assert(m->player_id == from && m->size < sizeof text);
    memcpy(text, m->bytes, m->size);
    text[m->size] = '\0';
    return text;
}

static const char *text_of(const lockon_client *c, const char *key) {
    const lockon_value *v = lockon_client_find_value(c, key);
    return v ? v->text : "(none)";
}

Test(scripted, values_reach_players_late_joiners_and_spectators_and_end_with_the_match) {
    start("match: {results: 0 s}",
          "function on.message(m) game.publish('last', m.bytes ~= 'x' and m.bytes or nil) end\n"
          "game.publish('share', 0.1)");
    lockon_client *ana = join("ana");
    say(ana, "hello");
    lockon_client *bo = join("bo"), *watcher = watch_without_ticket();
    run(10);
    lockon_client *all[] = {ana, bo, watcher};
    for (size_t i = 0; i < 3; i++) {
        cr_assert_str_eq(text_of(all[i], "last"), "hello");
        cr_assert_eq(lockon_client_value(all[i], 0)->value.number, 0.1);
    }
    const lockon_event *e;
    while ((e = lockon_client_next_event(ana)) && strcmp(e->name, "last") != 0) continue;
    cr_assert(e && e->type == LOCKON_EVENT_VALUE && strcmp(e->value.text, "hello") == 0);

    say(bo, "x");
    for (size_t i = 0; i < 3; i++) cr_assert_str_eq(text_of(all[i], "last"), "(none)");
    say(bo, "again");
    steer(MATCH_END);
    run(20);
    for (size_t i = 0; i < 3; i++)
        cr_assert(lockon_client_value(all[i], 0) && !lockon_client_value(all[i], 1));
}

Test(scripted, the_longest_values_arrive_even_if_all_change_in_every_tick) {
    start("", "function on.tick()\n"
              "  for i = 1, 64 do game.publish(('%064d'):format(i), "
              "('%064d'):format(math.min(game.tick, 90))) end\n"
              "end");
    lockon_client *ana = join("ana");
    run(3 * RATE);
    cr_assert_str_eq(fate(ana), "");
    cr_assert_str_eq(lockon_client_value(ana, 63)->value.text + 61, "090");
}

Test(scripted, a_script_keeps_a_message_and_answers_only_whom_it_names) {
    start("", "function on.message(m)\n"
              "  if m.bytes == 'me' then game.send{playerId = m.playerId, bytes = 'you'} end\n"
              "  if m.bytes == 'blue' then game.send{team = 'blue', bytes = 'team'} end\n"
              "  return m.bytes == 'hi'\n"
              "end");
    lockon_client *red = join("red"), *blue = join("blue");
    say(red, "me");
    say(red, "blue");
    say(red, "hi");
    cr_assert_str_eq(heard(red, 0), "you");
    cr_assert_str_eq(heard(blue, 0), "team");
    cr_assert_str_eq(heard(red, id_of(red)), "hi");
    cr_assert_str_eq(heard(blue, id_of(red)), "hi");
}

Test(scripted, a_running_match_keeps_its_script_through_a_reload) {
    start("match: {results: 0 s}", "function on.tick() game.publish('script', 'old') end");
    lockon_client *ana = join("ana");
    use_script("match: {results: 0 s}", "function on.tick() game.publish('script', 'new') end");
    run(20);
    cr_assert_str_eq(text_of(ana, "script"), "old");
    steer(MATCH_END);
    run(20);
    cr_assert_str_eq(text_of(ana, "script"), "new");
}

Test(scripted, an_arena_whose_script_keeps_failing_waits_ever_longer_until_a_reload) {
    start("match: {results: 0 s}", "function on.round() error('no') end");
    lockon_client *ana = join("ana");
    run(20 * RATE);
    cr_assert_eq(host_play_counters(rig.host)->script_faults, 5); // at 0, 1, 3, 7 and 15 s
    cr_assert(rig.result_count == 5 && rig.result.ending == LOCKON_ENDED_SERVER_FAULT);
    cr_assert(!rig.result.winner_team && !rig.result.winner_player_id);
    cr_assert_str_eq(fate(ana), "");
    use_script("match: {results: 0 s}", "");
    run(5);
    cr_assert_eq(match_now()->phase, LOCKON_MATCH_PLAYING);
}
