#include "os/flags.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

static int64_t players = 16;
static double duration_s;
static bool json;

static const usage bots = {
    .name = "bots",
    .operands = "HOST:PORT",
    .flags = (const flag[]){{"players", "N", "", .integer = &players, .min = 1, .max = 4000},
                            {"duration", "D", "", .seconds = &duration_s, .max = 3600},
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

Test(flags, a_duration_needs_a_unit_unless_it_is_zero) {
    double seconds;
    cr_assert(duration_parse("2h", &seconds, NULL) && seconds == 7200);
    cr_assert(duration_parse("1.5 S", &seconds, NULL) && seconds == 1.5);
    cr_assert(duration_parse("0", &seconds, NULL) && seconds == 0);
    cr_assert_not(duration_parse("10", &seconds, NULL));
    cr_assert_not(duration_parse("nans", &seconds, NULL));
    cr_assert_not(duration_parse("", &seconds, NULL));
}

Test(flags, a_cause_reaches_the_terminal_as_text) {
    cr_assert_eq(program_fail("bots", EXIT_FAILED, "no %s", "\x1b[2J"), EXIT_FAILED);
    cr_assert_stderr_eq_str("bots: no \\x1b[2J\n");
}
