#include "game/settings_file.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "game/settings_keys.h"
#include "os/file.h"

static char directory[] = "/tmp/lockon-play-XXXXXX", path[64];
static lockon_error error;

static void start(void) {
    cr_assert(mkdtemp(directory));
    snprintf(path, sizeof path, "%s/play.yaml", directory);
}

static void stop(void) {
    unlink(path);
    rmdir(directory);
}

TestSuite(settings_file, .init = start, .fini = stop);

static void put(const char *text) {
    cr_assert(file_replace(path, text, strlen(text), 0644, NULL));
}

static void expect_text(const char *expected) {
    char *text = file_read(path, 4096, NULL, NULL);
    cr_assert_str_eq(text, expected);
    free(text);
}

static settings loaded(void) {
    settings s = settings_default();
    cr_assert(settings_load(path, &s, &error), "%s", error.message);
    return s;
}

static settings worn_and_muted(void) {
    settings s = settings_default();
    s.look_dead_zone = 0.45f;
    s.muted = true;
    return s;
}

Test(settings_file, every_setting_comes_back_as_it_was_saved) {
    const settings before = loaded();
    const settings now = {
        .devices = {{LOCK_OFF, 0.25f, 3, true, false}, {LOCK_TOGGLE, 0, 0.25f, true, true}},
        .move_dead_zone = 0.6f,
        .look_dead_zone = 0.05f,
        .class_name = "\"é\\\nmute: off #\U0001F680",
        .training_view = true,
        .network_view = true,
        .muted = true};
    cr_assert(settings_save(path, &before, &now, &error), "%s", error.message);
    const settings again = loaded();
    cr_assert_not(settings_differ(&again, &now));
    cr_assert_str_eq(again.class_name, now.class_name);
    for (size_t key = 0; key < SETTING_COUNT; key++) {
        char was[SETTING_TEXT_BYTES], is[SETTING_TEXT_BYTES];
        cr_assert_str_neq(setting_write(key, &before, was), setting_write(key, &again, is));
    }
}

Test(settings_file, a_file_as_people_type_it_reads_like_a_clean_one_and_takes_a_change) {
    const char *const files[] = {
        "rightStickDeadZone: 45%\nmute: on\n",
        "\xef\xbb\xbf# réglé\r\nrightStickDeadZone: 0.45  # usé\r\n\r\nmute: True",
        "---\n  RightStickDeadZone :  45 %\n  MUTE: 'yes'\n  class:\n...\n",
        "{\"version\": 1, \"rightStickDeadZone\": \"45%\", \"mute\": true}",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        put(files[i]);
        const settings before = loaded();
        settings now = worn_and_muted();
        cr_assert_not(settings_differ(&before, &now), "%s", files[i]);
        now.muted = false;
        now.network_view = true;
        strcpy(now.class_name, "heavy");
        cr_assert(settings_save(path, &before, &now, &error), "%s", error.message);
        const settings again = loaded();
        cr_assert_not(settings_differ(&again, &now), "%s", files[i]);
    }
}

Test(settings_file, the_rarer_forms_of_yaml_take_a_change_too) {
    const char *const cases[] = {
        "{mute, rightStickDeadZone}\n", "? mute # a: b\n? rightStickDeadZone\n",
        "? mute\n: &a off\n...\n",      "mute: |-\n  off\n\nrightStickDeadZone: >-\n  10%\n",
        "---\n# nothing yet\n...\n",
    };
    const settings changed = worn_and_muted();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(cases[i]);
        const settings before = loaded();
        cr_assert(settings_save(path, &before, &changed, &error), "%s", error.message);
        const settings after = loaded();
        cr_assert_not(settings_differ(&after, &changed), "%s", cases[i]);
    }
}

Test(settings_file, a_change_that_cannot_be_made_in_place_says_so_and_leaves_the_file) {
    const char *const cases[] = {"--- ''\n", "class: |\n  heavy"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(cases[i]);
        const settings before = loaded();
        settings now = before;
        now.muted = true;
        cr_assert_not(settings_save(path, &before, &now, &error), "%s", cases[i]);
        cr_assert(strstr(error.message, "cannot change mute"), "%s", error.message);
        expect_text(cases[i]);
    }
}

Test(settings_file, saving_keeps_comments_and_what_the_player_did_not_change) {
    settings before = settings_default();
    before.devices[LOCKON_DEVICE_MOUSE].assist = 0; // as by a flag
    settings now = before;
    now.look_dead_zone = 0.45f;
    now.muted = true;
    put("# à moi\r\nrightStickDeadZone: 0.2 # worn\r\nmouseAssist: 1");
    cr_assert(settings_save(path, &before, &now, &error), "%s", error.message);
    expect_text("# à moi\r\nrightStickDeadZone: 45% # worn\r\nmouseAssist: 1\r\nmute: on\r\n");
}

Test(settings_file, a_bad_file_is_named_and_neither_used_nor_overwritten) {
    const char *const cases[][2] = {
        {"mute: on\nmouseAsist: 1\n",
         ":2: there is no setting \"mouseAsist\"; did you mean mouseAssist"},
        {"mute: on\nmute: off\n", ":2: mute is given twice"},
        {"mute: maybe\n", ":1: mute is on or off"},
        {"mouseAssist: 0,5\n", "decimal comma"},
        {"leftStickDeadZone: 35\n", "from 0% to 60%"},
        {"mouseLookSpeed: nan\n", "mouseLookSpeed is a share"},
        {"mouseHardLock: [hold]\n", "one plain value"},
        {"mute = on\n", "lines such as"},
        {"mute: on\n---\nmute: off\n", "one list"},
        {"mute: on\nclass: \"heavy\n", ":3: "},
        {"version: 2\n", "only version 1"},
        {"class: caf\xe9\n", "not UTF-8"},
        {"\xff\xfem", "UTF-16"},
    };
    const settings defaults = settings_default(), changed = worn_and_muted();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(cases[i][0]);
        settings s = defaults;
        cr_assert_not(settings_load(path, &s, &error), "%s", cases[i][0]);
        cr_assert(strstr(error.message, path) && strstr(error.message, cases[i][1]), "%s",
                  error.message);
        cr_assert_not(settings_differ(&s, &defaults));
        cr_assert_not(settings_save(path, &defaults, &changed, &error));
        expect_text(cases[i][0]);
    }
}
