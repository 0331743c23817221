// Files as people save them read the same as clean ones.
#include <iconv.h>

#include "base/quantity.h"
#include "reading.h"

static const char CLEAN[] = "rules:\n"
                            "  maxRewind: 250 ms\n"
                            "weapons:\n"
                            "  \xf0\x9f\x9a\x80:\n"
                            "    kind: projectile\n"
                            "    speed: 20.5\n"
                            "    needsLock: atLaunch\n"
                            "    guidance: {law: pn, turnRate: 8 deg/frame}\n";

static void expect_bytes_read_as_clean(const char *bytes, size_t size) {
    static settings s;
    lockon_error error;
    cr_assert(try_bytes(bytes, size, &s, &error), "%s", error.message);
    cr_expect_arr_eq(&s, read_text(CLEAN), sizeof s, "%s", bytes);
}

static void expect_same_with(const char *clean_part, const char *saved_part) {
    char text[1024], *out = text;
    cr_assert(strstr(CLEAN, clean_part));
    for (const char *c = CLEAN; *c;) {
        bool replaced = strncmp(c, clean_part, strlen(clean_part)) == 0;
        out = replaced ? stpcpy(out, saved_part) : mempcpy(out, c, 1);
        c += replaced ? strlen(clean_part) : 1;
    }
    *out = '\0';
    expect_bytes_read_as_clean(text, (size_t)(out - text));
}

Test(spellings, the_clean_file_has_these_values) {
    const settings *s = read_text(CLEAN);
    const weapon_settings *weapon = weapon_of(s, "\xf0\x9f\x9a\x80");
    cr_expect_eq(s->rules.max_rewind_ticks, 15);
    cr_expect_eq(weapon->speed_m_s, 20.5f);
    cr_expect_eq(weapon->needs_lock, NEEDS_LOCK_AT_LAUNCH);
    cr_expect_eq(weapon->guidance.law, LAW_PN);
    cr_expect_eq(weapon->guidance.turn_rate_deg_s, 480);
}

Test(spellings, a_bom_and_any_line_ends) {
    expect_same_with("rules", "\xef\xbb\xbfrules");
    expect_same_with("rules", "---\nrules");
    expect_same_with("\n", "\r\n");
    expect_same_with("\n", "\r");
    expect_same_with("\n", " \t\n\t\n\t# a comment\n");
    expect_same_with("\n", " \t\r\t\r\n\t# a comment\r");
    expect_same_with("\n  ", "\r\xc2\xa0\xc2\xa0");
}

Test(spellings, a_mistake_has_its_line_with_any_line_ends) {
    expect_refused("a: 1\r\nb: 2\rc: 3\nd: \xe9\r\n", "my.yaml:4:", "save the file as UTF-8");
    expect_refused("\r\n\rweapons:\r\thornet: {}", "my.yaml:4:", "a tab indents this line");
    expect_refused("a: 1\rb: \x1b", "my.yaml:2:", "control characters");
}

Test(spellings, a_nul_does_not_end_the_file) {
    static const char text[] = "tickRate: 30\n\0nonsense";
    static settings s;
    lockon_error error;
    cr_assert_not(try_bytes(text, sizeof text - 1, &s, &error));
    cr_expect(strstr(error.message, ":2: this line is not UTF-8"), "%s", error.message);
}

Test(spellings, utf16_in_either_order_needs_its_bom) {
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < 2; i++) {
        char marked[512] = "\xef\xbb\xbf", saved[1024], *in = marked, *out = saved;
        memcpy(marked + 3, CLEAN, sizeof CLEAN);
        size_t in_left = strlen(marked), out_left = sizeof saved;
        iconv_t converter = iconv_open(encodings[i], "UTF-8");
        cr_assert_eq(iconv(converter, &in, &in_left, &out, &out_left), 0);
        iconv_close(converter);
        expect_bytes_read_as_clean(saved, (size_t)(out - saved));
        static settings s;
        lockon_error error;
        cr_assert_not(try_bytes(saved + 2, (size_t)(out - saved) - 2, &s, &error));
        cr_expect(strstr(error.message, "UTF-16 with no byte order mark"), "%s", error.message);
        cr_assert_not(try_bytes(saved, (size_t)(out - saved) - 1, &s, &error));
        cr_expect(strstr(error.message, "UTF-16 cannot be read past"), "%s", error.message);
    }
}

Test(spellings, numbers_in_quotes_and_with_their_unit) {
    static const char *const speeds[] = {"\"20.5\"", "'20.5'",  "+20.50", "2.05e1",
                                         "20.5 m/s", "20.5M/S", "020.5"};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) expect_same_with("20.5", speeds[i]);
}

Test(spellings, durations_and_turn_rates_in_any_unit_spacing_and_case) {
    static const char *const durations[] = {"250ms",   "250 MS",        "0.25 s",
                                            ".25S",    "15 Frames",     "15f",
                                            "0:00.25", "250\xc2\xa0ms", "\"250 ms\""};
    static const char *const rates[] = {"8\xc2\xb0/frame", "8 \xc2\xb0 / Frame",
                                        "8DEG/FRAME",      "480 deg/s",
                                        "480\xc2\xb0/s",   "480 degrees/second"};
    for (size_t i = 0; i < sizeof durations / sizeof *durations; i++)
        expect_same_with("250 ms", durations[i]);
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        expect_same_with("8 deg/frame", rates[i]);
}

Test(spellings, enum_values_words_and_presets_in_any_case) {
    expect_same_with("atLaunch", "ATLAUNCH");
    expect_same_with("law: pn", "law: PN");
    expect_same_with("projectile", "Projectile");
    expect_same_with("rules", "extends: Weapons\nrules");
    const settings *s = read_text("rules: {friendlyFire: Yes}\n"
                                  "weapons: {hornet: {guidance: {turnRate: UNLIMITED}}}");
    cr_expect(s->rules.combat.friendly_fire);
    cr_expect_eq(weapon_of(s, "hornet")->guidance.turn_rate_deg_s, INFINITY);
}

Test(spellings, no_break_spaces_count_as_spaces_but_within_a_value) {
    expect_same_with("  ", "\xc2\xa0\xc2\xa0");
    expect_same_with("kind: ", "kind:\xc2\xa0");
    cr_expect_str_eq(read_text("match: {teams: [a\xc2\xa0z, b]}")->match.teams[0].name,
                     "a\xc2\xa0z");
}

Test(spellings, json_with_tabs_and_escapes) {
    static const char json[] =
        "{\n\t\"rules\": {\"maxRewind\":\"250ms\"},\n\t\"weapons\": {\"\\ud83d\\ude80\": {"
        "\"kind\":\"projectile\",\"speed\":20.5,\"needsLock\":\"atLaunch\","
        "\"guidance\":{\"law\":\"pn\",\"turnRate\":\"8\\u00b0\\/frame\"}}}\n}";
    expect_bytes_read_as_clean(json, sizeof json - 1);
    cr_expect_str_eq(
        read_text("{\"match\": {\"teams\": [\"\\\\ud83d\\\\ude80\", \"b\"]}}")->match.teams[0].name,
        "\\ud83d\\ude80");
}

Test(units, a_frame_is_a_sixtieth_of_a_second_at_every_tick_rate) {
    const settings *s = read_text("weapons: {hornet: {startup: 18 frames, lifetime: 1 ms}}\n"
                                  "tickRate: 120");
    cr_expect_eq(weapon_of(s, "hornet")->startup_ticks, 36);
    cr_expect_eq(weapon_of(s, "hornet")->guidance.turn_rate_deg_s, 360);
    cr_expect_eq(weapon_of(s, "hornet")->lifetime_ticks, 1, "what may not be zero is one tick");
}

Test(units, a_duration_may_be_zero_or_a_clock_time) {
    cr_expect_eq(read_text("rules: {maxRewind: 0}")->rules.max_rewind_ticks, 0);
    cr_expect_eq(read_text("match: {timeLimit: 2:30}")->match.time_limit_ticks, 9000);
}

Test(units, durations_round_to_the_nearest_tick) {
    cr_expect_eq(quantity_ticks(0.024, 60), 1);
    cr_expect_eq(quantity_ticks(0.026, 60), 2);
    cr_expect_eq(quantity_ticks(1.0 / 60, 30), 1);
    cr_expect_eq(read_text("match: {timeLimit: 2 min}")->match.time_limit_ticks, 7200);
}
