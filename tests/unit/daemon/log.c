#include "support/log.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int file;

static void start(log_level least, log_format format) {
    file = memfd_create("log", 0);
    log_configure(least, format);
    cr_assert(log_start(file, NULL));
}

static const char *finish(void) {
    static char text[1 << 16];
    log_stop();
    cr_assert_geq(pread(file, text, sizeof text - 1, 0), 0);
    return text;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

Test(log, ten_thousand_warnings_give_a_few_lines_and_a_count) {
    start(LOG_INFO, LOG_TEXT);
    for (int i = 0; i < 10000; i++) log_write(LOG_WARNING, "noisy", "number %d", i);
    log_write(LOG_WARNING, "rare", "this one still shows");
    const char *text = finish();
    cr_assert_eq(count_lines(text), 7, "%s", text);
    cr_assert(strstr(text, " warning number 4\n"));
    cr_assert(strstr(text, "9995 more \"noisy\" lines were left out\n"));
    cr_assert(strstr(text, "this one still shows"));
    cr_assert_eq(log_count().suppressed, 9995);
}

Test(log, a_name_can_neither_forge_a_line_nor_steer_a_terminal) {
    start(LOG_INFO, LOG_TEXT);
    log_write(LOG_INFO, "joined", "%s joined", "a\nb\x1b[2J\xff");
    const char *text = finish();
    cr_assert_eq(count_lines(text), 1);
    cr_assert_null(strpbrk(text, "\x1b\xff"));
}

Test(log, a_json_line_parses_whatever_it_holds) {
    start(LOG_INFO, LOG_JSON);
    char quotes[3000] = "\\\n\xff";
    memset(quotes + 3, '"', sizeof quotes - 4);
    log_write(LOG_ERROR, "odd", "%s", quotes);
    json_t *line = json_loads(finish(), 0, NULL);
    const char *time, *level, *event, *message;
    cr_assert_eq(json_unpack(line, "{ss ss ss ss !}", "time", &time, "level", &level, "event",
                             &event, "message", &message),
                 0);
    cr_assert_str_eq(level, "error");
    cr_assert_str_eq(event, "odd");
    cr_assert(strstr(message, "\"\"\""));
    json_decref(line);
}

Test(log, the_level_hides_lesser_lines_but_no_announcement) {
    start(LOG_ERROR, LOG_TEXT);
    log_write(LOG_WARNING, "a", "hidden");
    log_announce("ready", "shown");
    const char *text = finish();
    cr_assert_eq(count_lines(text), 1);
    cr_assert(strstr(text, " info shown\n"));
}

Test(log, a_reader_that_has_stopped_holds_up_no_writer, .timeout = 60) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    fcntl(ends[1], F_SETPIPE_SZ, 4096);
    cr_assert(log_start(ends[1], NULL));
    for (int i = 0; i < 1000; i++) log_announce("long", "%900d", i);
    cr_assert_gt(log_count().dropped, 500);
    log_stop();
}

Test(log, results_are_written_whole_whatever_their_size_and_number_and_the_level) {
    start(LOG_ERROR, LOG_JSON);
    char result[3000];
    snprintf(result, sizeof result, "{\"name\": \"\xe2\x80\xae%2500s\"}\n", "");
    for (int i = 0; i < 20; i++) log_result(LOG_WARNING, "result", result, "number %d", i);
    const char *text = finish();
    cr_assert_eq(count_lines(text), 20);
    cr_assert_null(strchr(text, '\xe2'));
    json_t *line = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL);
    json_t *expected = json_loads(result, 0, NULL);
    cr_assert(json_equal(json_object_get(line, "result"), expected));
    json_decref(line);
    json_decref(expected);
}
