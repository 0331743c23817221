// Every mistake is refused with its file, line and key, and with what is allowed.
#include "reading.h"

#define HORNET "weapons:\n  hornet:\n    "
#define AT_HORNET "my.yaml:3: weapons.hornet."

Test(mistakes, an_unknown_key_gets_the_nearest_known_one) {
    expect_refused(HORNET "damge: 3", AT_HORNET "damge: unknown key", "did you mean \"damage\"?");
    expect_refused(HORNET "guidance: {turnrate: 3 deg/s}",
                   AT_HORNET "guidance.turnrate:", "did you mean \"turnRate\"?");
    expect_refused("\n\nweapns: {}", "my.yaml:3: weapns: unknown key", "\"weapons\"");
    expect_refused("rules: {zzz: 1}", "my.yaml:1: rules.zzz:", "the choices are maxRewind");
    expect_refused("rules.maxRewind: 1 s", "my.yaml:1: rules.maxRewind:", "nest keys");
    expect_refused("rules: {maxRewind:1s}", "my.yaml:1: rules.maxRewind:1s:", "a space after");
}

Test(mistakes, a_duplicate_key_gets_both_lines) {
    expect_refused(HORNET "damage: 3\n    damage: 4", "my.yaml:4: weapons.hornet.damage:",
                   "duplicate key; it is already set on line 3");
    expect_refused("{\"tickRate\": 30,\n \"tickRate\": 30}", "my.yaml:2: tickRate:", "duplicate");
}

Test(mistakes, a_missing_unit_gets_the_choices) {
    expect_refused(HORNET "cooldown: 0.6", AT_HORNET "cooldown:", "no unit; add s, ms, frames");
    expect_refused(HORNET "cooldown: 1", AT_HORNET "cooldown:", "no unit");
    expect_refused(HORNET "guidance: {turnRate: 8}", AT_HORNET "guidance.turnRate:",
                   "add deg/frame or deg/s (allowed: 0 to 100000 deg/s, or unlimited)");
}

Test(mistakes, a_unit_of_something_else_is_refused) {
    expect_refused(HORNET "guidance: {straightFor: 2 m}",
                   AT_HORNET "guidance.straightFor:", "unknown unit; use s, ms, frames or min");
    expect_refused(HORNET "guidance: {turnRate: 8 deg}", AT_HORNET "guidance.turnRate:", "unit");
    expect_refused(HORNET "speed: 20 km/h", AT_HORNET "speed:", "unknown unit; use m/s");
    expect_refused(HORNET "damage: 5 s", AT_HORNET "damage:", "not a plain number");
}

Test(mistakes, a_value_out_of_range_gets_the_range) {
    expect_refused("tickRate: 129", "my.yaml:1: tickRate:", "a whole number from 20 to 128");
    expect_refused("tickRate: 19", "my.yaml:1: tickRate:", "out of range");
    expect_refused("tickRate: 60.5", "my.yaml:1: tickRate:", "not a whole number");
    expect_refused(HORNET "speed: -1", AT_HORNET "speed:", "allowed: 0.01 to 100000 m/s");
    expect_refused(HORNET "cooldown: -1 s", AT_HORNET "cooldown:", "allowed: 0 to 600 s");
    expect_refused(HORNET "muzzle: [0, 51, 0]", AT_HORNET "muzzle:", "allowed: -50 to 50");
}

Test(mistakes, nan_and_infinity_are_refused_in_every_spelling) {
    static const char *const texts[] = {HORNET "damage: .nan",  HORNET "damage: NaN",
                                        HORNET "damage: -.inf", HORNET "damage: Infinity",
                                        HORNET "damage: 1e999", HORNET "muzzle: [0, .NaN, 0]"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        expect_refused(texts[i], AT_HORNET, "not a finite number");
    expect_refused(HORNET "cooldown: nan s", AT_HORNET "cooldown:", "not a number");
}

Test(mistakes, a_name_that_refers_to_nothing_gets_the_names) {
    expect_refused(HORNET "targeting: closeQuarter", AT_HORNET "targeting:",
                   "names nothing in targeting; did you mean \"closeQuarters\"?");
    expect_refused(HORNET "extends: harpon", AT_HORNET "extends:", "\"harpoon\"");
    expect_refused("classes:\n  ranger:\n    loadout:\n      - sabre\n      - saber",
                   "my.yaml:5: classes.ranger.loadout[1]:", "\"sabre\"");
    expect_refused("extends: pvq", "my.yaml:1: extends:", "is no preset");
    expect_refused(HORNET "kind: projectle", AT_HORNET "kind:", "did you mean \"projectile\"?");
}

Test(mistakes, a_required_key_is_asked_for_where_it_belongs) {
    expect_refused("weapons:\n  w: {damage: 1}", "my.yaml:2: weapons.w.kind: missing", "melee");
    expect_refused("weapons:\n  w: {kind: projectile, speed: 9, guidance: {law: pn}}",
                   "my.yaml:2: weapons.w.guidance.turnRate: missing", "unlimited");
}

Test(mistakes, keys_that_contradict_each_other_are_refused) {
    expect_refused("targeting:\n  default:\n    range: {min: 50}",
                   "my.yaml:3: targeting.default.range.min:", "past range.max");
    expect_refused("weapons: {a: {extends: b}, b: {extends: a}}", "my.yaml:1: weapons.a", "circle");
    expect_refused("targeting: {default: null}", "my.yaml:1: targeting.default:", "be removed");
}

Test(mistakes, the_wrong_shape_says_what_was_expected) {
    expect_refused("- a\n- b", "my.yaml:1:", "expected `key: value` lines, but found a list");
    expect_refused("weapons: [a]", "my.yaml:1: weapons:", "a mapping from names");
    expect_refused(HORNET "damage:", AT_HORNET "damage:", "found an empty value");
    expect_refused(HORNET "muzzle: [1, 2]", AT_HORNET "muzzle:", "expected [x, y, z]");
    expect_refused("tickRate: 30\n---\ntickRate: 60", "my.yaml:3:", "a second YAML document");
    expect_refused("version: 2", "my.yaml:1: version:", "reads version 1");
}

Test(mistakes, a_decimal_comma_is_named_wherever_it_stands) {
    expect_refused(HORNET "damage: 1,5", AT_HORNET "damage:", "decimal comma");
    expect_refused(HORNET "cooldown: \"0,6 s\"", AT_HORNET "cooldown:", "decimal comma");
    expect_refused(HORNET "splash: {radius: 1,5}", AT_HORNET "splash.radius:", "decimal comma");
    expect_refused("rules: {maxRewind: 0,25 s}", "my.yaml:1: rules.maxRewind:", "decimal comma");
    expect_refused(HORNET "muzzle: [0,5, 1, 2]", AT_HORNET "muzzle:", "decimal comma");
}

Test(mistakes, tabs_fences_and_old_code_pages_are_named) {
    expect_refused("weapons:\n\thornet: {}", "my.yaml:2:", "a tab indents this line");
    expect_refused(HORNET "damage: 3\n\tspeed: 4", "my.yaml:4:", "a tab indents this line");
    expect_refused("```yaml\ntickRate: 30\n```", "my.yaml:1:", "Markdown fence");
    expect_refused(HORNET "arc: 90\xb0", "my.yaml:3:", "save the file as UTF-8");
}

Test(mistakes, a_message_shows_control_characters_as_text) {
    expect_refused("\"\\e[2J\": 1", "my.yaml:1: \\x1b[2J:", "unknown key");
    expect_refused("weapons: {\"a\\nb\": {kind: melee}}", "my.yaml:1:", "control characters");
}

static void expect_refused_and_free(char *text, const char *cause) {
    expect_refused(text, "my.yaml", cause);
    free(text);
}

Test(limits, a_file_of_4_mib_is_read_and_one_byte_more_is_not) {
    char *text = repeated("", "# 16 bytes long\n", MAX_SETTINGS_BYTES / 16, "#");
    expect_refused(text, "my.yaml:", "larger than the limit of 4 MiB");
    text[MAX_SETTINGS_BYTES] = '\0';
    cr_expect_eq(read_text(text)->tick_rate, 60);
    free(text);
}

Test(limits, thirty_two_levels_are_read_and_more_are_not) {
    char *closed = repeated("", "]", MAX_SETTINGS_DEPTH - 1, "");
    char *text = repeated("x-deep: ", "[", MAX_SETTINGS_DEPTH - 1, closed);
    cr_expect_eq(read_text(text)->tick_rate, 60);
    free(text);
    free(closed);
    expect_refused_and_free(repeated("x-deep: ", "[", MAX_SETTINGS_DEPTH, ""),
                            "limit of 32 levels");
    expect_refused_and_free(repeated("x-deep: ", "[", 100000, ""), "limit of 32 levels");
}

Test(limits, aliases_cannot_multiply_a_file_or_contain_themselves) {
    expect_refused_and_free(
        repeated("x-: &a [1]\n", "x-%d: &a [*a, *a, *a, *a, *a, *a, *a, *a]\n", 12, ""),
        "with aliases expanded");
    expect_refused_and_free(repeated("x-: &a 1\n", "x-%d: &a [*a]\n", 40, ""), "32 levels");
    expect_refused("x-a: &a [*a]", "my.yaml:1:", "no complete &a");
}

Test(limits, too_many_entries_and_too_long_a_name_give_the_limit) {
    expect_refused_and_free(repeated("weapons:\n", "  w%d: {kind: melee}\n", MAX_WEAPONS, ""),
                            "past the limit of 64 entries");
    expect_refused_and_free(repeated("weapons:\n  ", "w", LOCKON_NAME_BYTES, ": {kind: melee}"),
                            "at most 64 bytes");
    expect_refused_and_free(repeated("", "x-%d: 1\n", 300, ""), "256 keys in one mapping");
}

Test(limits, a_text_cannot_name_a_file) {
    expect_refused("extends: ../other.yaml", "my.yaml:1: extends:", "only a settings file can");
    expect_refused("map: {file: level.map}", "my.yaml:1: map.file:", "only a settings file can");
}

Test(tags, one_that_is_not_yamls_own_is_refused_by_name) {
    expect_refused("name: !env SERVER_NAME", "my.yaml:1: name:", "the tag !env is not supported");
    expect_refused("\nmatch: !include {rounds: 2}", "my.yaml:2: match:", "!include");
    expect_refused("match: {teams: !sorted [a, b]}", "my.yaml:1: match.teams:", "!sorted");
    expect_refused("match: {teams: [a, !red b]}", "my.yaml:1:", "!red");
    expect_refused("!key match: {}", "my.yaml:1:", "!key");
    expect_refused("--- !lockon\nmatch: {}", "my.yaml:1:", "!lockon");
    expect_refused("name: !!binary aGk=", "my.yaml:1: name:", "!!binary");
    expect_refused("name: !<tag:example.org,2020:x> a", "my.yaml:1: name:", "example.org");
    expect_refused("match: !!seq {}", "my.yaml:1: match:", "!!seq does not fit a mapping");
    expect_refused("match: {rounds: !!null 3}", "my.yaml:1:", "!!null does not fit \"3\"");
}

Test(tags, yamls_own_keep_their_meaning) {
    const settings *s =
        read_text("match: !!map {rounds: !!int \"3\", teams: !!seq [!!str null, ! ~],"
                  " scoreLimit: !!null \"\", readyCheck: !!bool true}");
    cr_expect(s->match.rounds == 3 && s->match.score_limit == 0 && s->match.ready_check);
    cr_expect_str_eq(s->match.teams[0].name, "null");
    cr_expect_str_eq(s->match.teams[1].name, "~");
}

Test(aliases, a_mistake_names_the_line_of_the_alias_and_not_of_its_anchor) {
    expect_refused("x-a: &a {arenaSize: 7}\nx-b: &b {name: east}\n<<: *a\n<<: *b",
                   "my.yaml:4: <<:", "already set on line 3");
    expect_refused("<<:\n  name: a\n<<:\n  name: b", "my.yaml:3: <<:", "already set on line 1");
    expect_refused("x-a: &a 7\n<<: *a", "my.yaml:2:", "<< takes a mapping");
    expect_refused("x-a: &a name\n*a : one\n*a : two", "my.yaml:3: name:", "already set on line 2");
    expect_refused("x-a: &a 5000\nmatch: {rounds: *a}", "my.yaml:2: match.rounds:", "1000");
}
