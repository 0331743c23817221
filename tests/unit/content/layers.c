// Laying files, presets and keys over each other, and printing the result.
#include <stdio.h>

#include "reading.h"

Test(layers, a_file_changes_only_what_it_states) {
    static settings expected;
    expected = *read_text("");
    expected.weapons[settings_find_weapon(&expected, "hornet")].guidance.turn_rate_deg_s = 90;
    cr_expect_arr_eq(read_text("weapons: {hornet: {guidance: {turnRate: 90 deg/s}}}\nrules:\n"),
                     &expected, sizeof expected);
}

Test(layers, a_file_wins_over_the_preset_that_it_extends) {
    const settings *s = read_text("extends: pvp\ntargeting: {default: {cone: {vertical: 10}}}");
    cr_expect_eq(s->profiles[0].cone.horizontal_deg, 30);
    cr_expect_eq(s->profiles[0].cone.vertical_deg, 10);
}

Test(layers, an_entry_extends_another_wherever_that_stands) {
    const settings *s = read_text("weapons:\n  a: {extends: b, damage: 1}\n"
                                  "  b: {kind: melee, damage: 2, arc: 10}");
    cr_expect_eq(weapon_of(s, "a")->damage, 1);
    cr_expect_eq(weapon_of(s, "a")->arc_deg, 10);
}

Test(layers, a_list_is_replaced_and_null_takes_back) {
    const settings *s = read_text("classes: {ranger: {loadout: [sabre]}, mech: null}\n"
                                  "weapons: {hornet: {lifetime: null}}");
    cr_expect_eq(s->classes[0].loadout_count, 1);
    cr_expect_eq(settings_find_class(s, "mech"), -1);
    cr_expect_eq(weapon_of(s, "hornet")->lifetime_ticks, 300);
    cr_expect_eq(read_text("extends: none")->weapon_count, 0);
}

Test(layers, anchors_and_merge_keys_work) {
    const settings *s = read_text("x-base: &base {kind: melee, damage: 2, arc: 10}\n"
                                  "weapons: {a: *base, b: {damage: 3, <<: *base}}");
    cr_expect_eq(weapon_of(s, "a")->damage, 2);
    cr_expect_eq(weapon_of(s, "b")->damage, 3);
    cr_expect_eq(weapon_of(s, "b")->arc_deg, 10);
}

Test(layers, a_derived_default_follows_its_key) {
    const settings *s = read_text("targeting: {default: {range: {max: 80}}}");
    cr_expect_eq(s->profiles[0].break_range_m, 100);
    cr_expect_eq(s->profiles[0].flyer_range_m, 80);
}

Test(layers, a_layer_that_fails_or_is_taken_back_leaves_no_trace) {
    static settings s;
    static const char bad[] = "tickRate: 30\nextends: [pvp, nothing]";
    lockon_error error;
    document *d = document_create(DOCUMENT_ARENA, &error);
    cr_expect_not(document_add_text(d, "bad", bad, sizeof bad - 1, &error));
    document_checkpoint saved = document_save(d);
    cr_assert(document_set(d, "--rate", "tickRate", "500", &error));
    cr_expect_not(content_arena(d, &s, NULL, &error));
    cr_expect(strstr(error.message, "--rate: tickRate: \"500\" is out of range"));
    document_restore(d, saved);
    cr_assert(content_arena(d, &s, NULL, &error));
    cr_expect_arr_eq(&s, read_text(""), sizeof s);
    document_destroy(d);
}

Test(layers, a_flag_may_write_minutes_as_m) {
    static settings s;
    lockon_error error;
    document *d = document_create(DOCUMENT_ARENA, &error);
    cr_assert(document_set(d, "--set", "match.timeLimit", "2m", &error));
    cr_assert(content_arena(d, &s, NULL, &error), "%s", error.message);
    cr_expect_eq(s.match.time_limit_ticks, 7200);
    document_destroy(d);
}

Test(layers, a_short_key_is_found_within_its_weapon) {
    static const char *const keys[][2] = {{"speed", "weapons.w.speed"},
                                          {"turnRate", "weapons.w.guidance.turnRate"},
                                          {"guidance.law", "weapons.w.guidance.law"},
                                          {"targeting", "weapons.w.targeting"},
                                          {"rules.maxRewind", "rules.maxRewind"},
                                          {"sped", "weapons.w.sped"}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        char whole[256];
        content_weapon_key("w", keys[i][0], whole, sizeof whole);
        cr_expect_str_eq(whole, keys[i][1]);
    }
}

Test(printing, every_preset_reads_back_the_same_at_any_tick_rate) {
    static const int rates[] = {20, 50, 60, 128};
    static settings back;
    for (const embedded_file *file = preset_files; file->name; file++) {
        for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
            char text[128];
            snprintf(text, sizeof text, "{extends: %.*s, tickRate: %d}",
                     (int)strcspn(file->name, "."), file->name, rates[i]);
            const settings *s = read_text(text);
            char *printed = content_print(s);
            lockon_error error;
            cr_assert(content_parse(printed, strlen(printed), &back, &error), "%s", error.message);
            cr_expect_arr_eq(&back, s, sizeof back, "%s", text);
            free(printed);
        }
    }
}

Test(printing, names_that_look_like_yaml_stay_names) {
    static settings back;
    const settings *s = read_text("match: {teams: [\"null\", \"a: #b\", \"\\\"\", \"*x\"]}\n"
                                  "weapons: {\"- y\": {kind: melee}}\n"
                                  "classes: {ranger: {loadout: [\"- y\"]}}");
    char *printed = content_print(s);
    lockon_error error;
    cr_assert(content_parse(printed, strlen(printed), &back, &error), "%s", error.message);
    cr_expect_arr_eq(&back, s, sizeof back);
    free(printed);
}
