#include "stand.h"

#include <stdio.h>

#include "rules/values.h"

struct stand stand;

static void keep_line(void *unused, const char *text) {
    (void)unused;
    size_t size = strlen(stand.log);
    snprintf(stand.log + size, sizeof stand.log - size, "%s\n", text);
}

static void keep_failure(void *unused, const char *traceback) {
    (void)unused;
    snprintf(stand.failure, sizeof stand.failure, "%s", traceback);
    stand.failure_count++;
}

static void count_send(void *unused, const script_message *message) {
    (void)unused, (void)message;
    stand.send_count++;
}

static void queue_orders(void) {
    static command orders[MAX_ORDERS];
    size_t count = script_take_orders(stand.script, orders);
    for (size_t i = 0; i < count; i++) order(orders[i]);
}

void stand_close(void) {
    script_destroy(stand.script);
    stand = (struct stand){0};
    range_close();
}

void stand_open(const char *yaml, const char *lua) {
    stand_close();
    range_open("%s", yaml);
    lockon_error error;
    script_settings keys;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    cr_assert(document_set(d, "stand", "scriptLimits.time", "1 s", &error) &&
                  document_add_text(d, "test", yaml, strlen(yaml), &error) &&
                  content_script(d, &keys, &error),
              "%s", error.message);
    strcpy(keys.file, "rules.lua");
    script_program *program = script_program_parse(&keys, lua, strlen(lua), &error);
    document_destroy(d);
    cr_assert(program, "%s", error.message);
    const script_host host = {.log = keep_line, .fail = keep_failure, .send = count_send};
    stand.script = script_start(program, range_world, 1, &host, &error);
    script_program_release(program);
    cr_assert(stand.script, "%s", error.message);
    queue_orders();
    duel(V(10, 0, 0));
}

void play(int32_t ticks) {
    while (ticks-- > 0) {
        run(1);
        script_follow(stand.script);
        queue_orders();
    }
}

script_verdict say(const char *bytes) {
    return script_screen(stand.script, &(script_message){bytes, strlen(bytes), .player_id = ME});
}

const lockon_value *published(const char *key) {
    size_t count;
    const lockon_named_value *all = world_values(range_world, &count);
    const lockon_named_value *found = values_find(all, count, key);
    return found ? &found->value : NULL;
}

void assert_failed(const char *with) {
    cr_assert(strstr(stand.failure, with), "\"%s\" is not in \"%s\"", with, stand.failure);
    play(3);
    const lockon_match *m = world_match(range_world);
    cr_assert(m->phase == LOCKON_MATCH_ENDED && m->end == LOCKON_ENDED_SERVER_FAULT);
    cr_assert(!m->winner_team && !m->winner_player_id);
    cr_assert_eq(stand.failure_count, 1);
}
