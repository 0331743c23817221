#include <criterion/criterion.h>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

static bool is_utf8(const char *text) {
    return text_is_utf8(text, strlen(text));
}

Test(text, malformed_utf8_is_refused) {
    cr_assert(is_utf8("ana é 日本 \xf0\x9f\x9a\x80"));
    cr_assert_not(is_utf8("\xc0\xaf"), "overlong");
    cr_assert_not(is_utf8("\xed\xa0\x80"), "surrogate");
    cr_assert_not(is_utf8("\xf4\x90\x80\x80"), "past the last code point");
    cr_assert_not(is_utf8("\xe6\x97"), "cut short");
    cr_assert_not(text_is_utf8("a\0b", 3));
}

Test(text, a_copy_is_cut_between_characters) {
    char out[6];
    cr_assert_not(text_copy(out, sizeof out, "日本"));
    cr_assert_str_eq(out, "日");
    cr_assert(text_copy(out, sizeof out, "hello"));
}

Test(text, terminal_escapes_are_shown_as_text) {
    char out[64];
    cr_assert_str_eq(text_printable(out, sizeof out, "a\x1b[2J\n\xc2\x9b\xff é"),
                     "a\\x1b[2J\\x0a\\u009b\\xff é");
}

Test(text, an_error_can_wrap_its_own_cause) {
    lockon_error error;
    error_set(&error, "bad name %s", "a\rb");
    error_set(&error, "line 3: %s", error.message);
    cr_assert_str_eq(error.message, "line 3: bad name a\\x0db");
}

Test(text, distance_counts_edits_and_ignores_case) {
    cr_assert_eq(text_distance("turnrate", "turnRate"), 0);
    cr_assert_eq(text_distance("sped", "speed"), 1);
    cr_assert_eq(text_distance("", "arc"), 3);
}

Test(names, values_and_names_map_both_ways) {
    cr_assert_str_eq(lockon_break_reason_name(LOCKON_BREAK_OUT_OF_CONE), "outOfCone");
    cr_assert_str_eq(name_of(&verdict_names, 200), "unknown");
    cr_assert_eq(name_find(&tier_names, "BOSS"), LOCKON_TIER_BOSS);
    cr_assert_eq(name_find(&tier_names, "bos"), -1);
}

Test(text, starts_past_a_byte_order_mark_and_is_not_utf16) {
    size_t start;
    lockon_error error;
    cr_expect(text_find_start("\xef\xbb\xbf{}", 5, &start, NULL) && start == 3);
    cr_expect(text_find_start("\xef\xbb\xbf", 2, &start, NULL) && start == 0);
    cr_expect(text_find_start("", 0, &start, NULL) && start == 0);
    static const char *const utf16[] = {"\xff\xfe{\0", "\xfe\xff\0{", "{\0}\0", "\0{\0}"};
    for (size_t i = 0; i < sizeof utf16 / sizeof *utf16; i++) {
        cr_assert_not(text_find_start(utf16[i], 4, &start, &error));
        cr_expect(strstr(error.message, "UTF-16"), "%s", error.message);
    }
}
