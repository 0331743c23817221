#include <criterion/criterion.h>
#include <stdio.h>

#include "auth/secrets.h"

#define HEX "00112233445566778899aabbccddeeff00112233445566778899AABBCCDDEEFF"

static secrets all;
static lockon_error error;

static bool parse(const char *text) {
    return secrets_parse(&all, text, strlen(text), &error);
}

Test(secrets, a_file_from_any_editor_is_read) {
    cr_assert(parse("\xef\xbb\xbf# old\r\n  lks1.a." HEX "\t\r\n\r\nlks1.B-2_." HEX " # new"));
    cr_assert_eq(all.count, 2);
    cr_assert_eq(secrets_find(&all, "B-2_", 4), &all.items[1]);
    cr_assert_null(secrets_find(&all, "B", 1));
    cr_assert_eq(all.items[1].bytes[31], 0xff);
}

Test(secrets, a_fault_names_its_line_quotes_nothing_and_keeps_the_old_secrets) {
    static const char *const faults[] = {
        HEX,
        "lks2.b." HEX,
        "lks1.." HEX,
        "lks1." HEX,
        "lks1.b b." HEX,
        "lks1.b.00",
        "lks1.b." HEX "0",
        "lks1.a." HEX,
        "lks1.12345678901234567." HEX,
        "lks1.b.zz112233445566778899aabbccddeeff00112233445566778899aabbccddeeff",
    };
    cr_assert(parse("lks1.kept." HEX));
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char text[256];
        snprintf(text, sizeof text, "lks1.a." HEX "\n%s\n", faults[i]);
        cr_assert_not(parse(text), "%s", faults[i]);
        cr_assert(strstr(error.message, "line 2") && !strstr(error.message, "2233"));
        cr_assert_str_eq(all.items[0].id, "kept");
    }
    cr_assert_not(parse("# nothing\n"));
}

Test(secrets, generated_ones_differ_and_read_back_up_to_the_limit) {
    char text[(MAX_SECRETS + 1) * SECRET_LINE_BYTES] = "";
    for (size_t i = 0; i <= MAX_SECRETS; i++) {
        secret made = secret_generate();
        secret_print(&made, text + strlen(text));
        cr_assert_eq(parse(text), i < MAX_SECRETS);
        if (i < MAX_SECRETS) cr_assert_arr_eq(&all.items[i], &made, sizeof made);
    }
    cr_assert_arr_neq(all.items[0].bytes, all.items[1].bytes, SECRET_BYTES);
}
