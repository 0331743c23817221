#include <criterion/criterion.h>

#include "game/words.h"

static char out[WORDS_BYTES];

static const char *number(double value) {
    return words_of_value(&(lockon_value){.kind = LOCKON_VALUE_NUMBER, .number = value}, out);
}

Test(words, a_name_is_split_into_words) {
    cr_assert_str_eq(words_of_name("hillHolder", out), "hill holder");
    cr_assert_str_eq(words_of_name("Boss HP", out), "Boss HP");
    cr_assert_str_eq(words_of_name(NULL, out), "");
}

Test(words, a_number_has_at_most_two_decimals) {
    cr_assert_str_eq(number(1200000), "1200000");
    cr_assert_str_eq(number(0.5), "0.5");
    cr_assert_str_eq(number(2. / 3), "0.67");
    cr_assert_str_eq(number(-0.001), "0");
    cr_assert_str_eq(number(-1e300), "-1e+300");
}

Test(words, text_is_kept_and_a_boolean_is_a_word) {
    const lockon_value text = {.kind = LOCKON_VALUE_TEXT, .text = "%s%n McCoy"};
    cr_assert_str_eq(words_of_value(&text, out), "%s%n McCoy");
    cr_assert_str_eq(words_of_value(&(lockon_value){.kind = LOCKON_VALUE_BOOLEAN}, out), "no");
}

Test(words, a_death_with_no_weapon_is_given_no_cause) {
    char line[WORDS_BYTES];
    cr_assert_str_eq(words_of_death("ana", "hornet", "bo", line, sizeof line), "ana  [hornet]  bo");
    cr_assert_str_eq(words_of_death("ana", NULL, "bo", line, sizeof line), "ana  eliminated  bo");
    cr_assert_str_eq(words_of_death("", NULL, "bo", line, sizeof line), "bo  died");
}
