#include "os/flags.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

#include "base/quantity.h"

static int64_t players = 16;
static double duration_s, loss;
static bool json;

static const usage bots = {
    .name = "bots",
    .operands = "HOST:PORT",
    .flags = (const flag[]){{"players", "N", "", .integer = &players, .min = 1, .max = 4000},
                            {"duration", "D", "", .seconds = &duration_s, .max = 3600},
                            {"loss", "SHARE", "", .share = &loss, .max = 1},
                            {"json", NULL, "", .on = &json},
                            {0}},
    .min_operands = 1,
    .max_operands = 1,
};

#define PARSE(...) \
    flags_parse(&bots, sizeof(char *[]){"bots", __VA_ARGS__} / sizeof(char *), \
                (char *[]){"bots", __VA_ARGS__, NULL})

TestSuite(flags, .init = cr_redirect_stderr);

Test(flags, come_before_or_after_operands_with_or_without_an_equals_sign) {
    flag_list operands = PARSE("--players=3", "host:1", "--duration", "250ms", "--json");
    cr_assert(players == 3 && duration_s == 0.25 && json);
    cr_assert_eq(operands.count, 1);
    cr_assert_str_eq(operands.items[0], "host:1");
}

Test(flags, an_unknown_one_is_bad_usage, .exit_code = EXIT_USAGE) {
    PARSE("host:1", "--plyers", "3");
}

Test(flags, a_value_out_of_range_is_bad_usage, .exit_code = EXIT_USAGE) {
    PARSE("host:1", "--players", "4001");
}

Test(flags, a_missing_value_is_bad_usage, .exit_code = EXIT_USAGE) {
    PARSE("host:1", "--players");
}

Test(flags, a_missing_operand_is_bad_usage, .exit_code = EXIT_USAGE) {
    PARSE("--json");
}

Test(flags, a_duration_has_a_unit_or_is_zero_or_a_clock_time) {
    static const struct {
        char *text;
        double seconds;
    } cases[] = {{"1h", 3600},         {"1.5 S", 1.5},     {"0", 0},           {"5m", 300},
                 {"5 M", 300},         {"2 minutes", 120}, {"0.03125d", 2700}, {"30 frames", 0.5},
                 {"1e3ms", 1},         {"0x10s", 16},      {"0:22.35", 22.35}, {" 12:05", 725},
                 {"0:59:01.5", 3541.5}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        PARSE("host:1", "--duration", cases[i].text);
        cr_expect_eq(duration_s, cases[i].seconds, "%s", cases[i].text);
    }
}

Test(flags, anything_else_is_no_duration) {
    static const char *const texts[] = {"10",    "nans",   "",        "1,5s",   "5 km",
                                        "1:5",   "1:60",   ":30",     "1:",     "1:30 h",
                                        "-1:30", "1.5:30", "0:22,35", "1:10e1", "1:00:00:00"};
    double seconds;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        cr_expect_not(duration_parse(texts[i], M_IS_MINUTES, &seconds, NULL), "%s", texts[i]);
}

Test(flags, a_percentage_is_exactly_its_fraction) {
    static char *const texts[] = {"0.999", "99.9%", "99.9 %"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        loss = 0;
        PARSE("host:1", "--loss", texts[i]);
        cr_expect_eq(loss, 0.999, "%s", texts[i]);
    }
}

Test(flags, a_share_above_the_whole_is_bad_usage, .exit_code = EXIT_USAGE) {
    PARSE("host:1", "--loss", "2");
}

Test(flags, a_cause_reaches_the_terminal_as_text) {
    cr_assert_eq(program_fail("bots", EXIT_FAILED, "no %s", "\x1b[2J"), EXIT_FAILED);
    cr_assert_stderr_eq_str("bots: no \\x1b[2J\n");
}
