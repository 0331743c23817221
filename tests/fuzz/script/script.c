// A script's calls with any arguments, while two players fight. An input that starts with "--" is
// itself the script; any other is a recipe for driver.lua. Every order must be sound, and the world
// stay valid.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "interface.h"

enum { RECIPE_BYTES_A_TICK = 24, MOST_IDLE_TICKS = 8, MOST_TICKS = 64, PLAYERS = 2 };

extern const embedded_file driver_files[];

static const char yaml[] =
    "match: {respawn: 0 s, rounds: 9, betweenRounds: 0 s, scoreLimit: 1000}\n"
    "map: {boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}],\n"
    "      spawns: [{position: [-4, 0, 0], team: 1}, {position: [4, 0, 0], yaw: 180, team: 2}]}\n"
    "rules: {maxSpawnedEnemies: 3, maxObjects: 4}\n"
    "enemies: {grunt: {class: scout}}\n"
    "effects: {burn: {duration: 1 s, shield: 5, damage: {amount: 9, interval: 2 frames}}}\n"
    "objects: {smoke: {kind: smoke, radius: 3}, flare: {kind: decoy, radius: 9, speed: 4}}\n"
    "weapons:\n"
    "  gun: {kind: hitscan, damage: 30, magazine: 2, reserve: 2, reload: 0.1 s, startup: 2 "
    "frames}\n"
    "  seeker: {kind: projectile, damage: 30, speed: 30, count: 3, stagger: 2 frames}\n"
    "classes: {scout: {}, giant: {health: 1e9, body: {radius: 2, height: 6}, loadout: [seeker]}}\n";

static settings rules;
static map *level;
static script_program *driver;
static const script_settings keys = {"fuzz.lua", .memory_mib = 2, .time_s = 0.05};

// The driver learns the calls and their fields from the interface, so it follows a new one.
static script_program *make_driver(lockon_error *error) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("CALLS, FIELDS = {}, {} ", out);
    for (const interface_call *c = interface_calls; c->name; c++) {
        const char *name = strchr(c->name, '.') + 1;
        fprintf(out, "CALLS[#CALLS + 1] = '%s' ", name);
        if (!c->by_name) continue;
        fprintf(out, "FIELDS.%s = {", name);
        for (const parameter *p = c->parameters; p->name; p++) fprintf(out, "'%s', ", p->name);
        fputs("} ", out);
    }
    fputs(driver_files[0].bytes, out);
    fclose(out);
    script_program *p = script_program_parse(&keys, text, size, error);
    free(text);
    return p;
}

static void prepare(void) {
    lockon_error error;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    if (!document_add_text(d, "fuzz", yaml, sizeof yaml - 1, &error) ||
        !content_arena(d, &rules, &level, &error) || !(driver = make_driver(&error)) ||
        !script_check(driver, &rules, &error)) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    document_destroy(d);
}

static void step(world *w, script *s) {
    static command commands[MAX_ORDERS + PLAYERS];
    size_t count = script_take_orders(s, commands);
    for (size_t i = 0; i < count; i++) {
        if (command_fault(&commands[i])) abort();
    }
    for (lockon_id id = 1; id <= PLAYERS; id++) {
        lockon_input input = {.pressed = LOCKON_BUTTON_LOCK | LOCKON_BUTTON_ATTACK,
                              .weapon = id - 1};
        commands[count++] =
            world_next_tick(w) == 0
                ? (command){COMMAND_JOIN, id,
                            .join = {"p", COMMAND_ANY, .class_index = COMMAND_ANY}}
                : (command){COMMAND_INPUT, id, .input = {input, .claim_current = true}};
    }
    world_step(w, commands, count);
    script_follow(s);
}

static void play(script_program *program, const uint8_t *recipe, size_t size) {
    world_plan plan = {
        .settings = &rules, .map = level, .player_capacity = PLAYERS, .projectile_capacity = 64};
    world *w = world_create(&plan, NULL);
    script *s = w ? script_start(program, w, 1, &(script_host){0}, NULL) : NULL;
    if (!s) abort();
    // It plays on after the recipe for a while, which a script of its own always needs.
    int most_idle = program == driver ? 2 + (int)(size % (MOST_IDLE_TICKS - 1)) : MOST_IDLE_TICKS;
    for (int tick = 0, idle = 0; tick < MOST_TICKS && idle < most_idle; tick++) {
        step(w, s);
        size_t part = size < RECIPE_BYTES_A_TICK ? size : RECIPE_BYTES_A_TICK;
        script_screen(s, &(script_message){recipe, part, .player_id = 1});
        recipe += part;
        size -= part;
        idle += size == 0;
    }
    script_destroy(s);
    world_destroy(w);
}

static bool is_script(const uint8_t *bytes, size_t size) {
    return size >= 2 && memcmp(bytes, "--", 2) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_note_comparisons(false); // Lua reads the input, and it is not instrumented
    if (!driver) prepare();
    if (!is_script(bytes, size)) {
        play(driver, bytes, size);
        return 0;
    }
    script_program *own = script_program_parse(&keys, (const char *)bytes, size, NULL);
    if (own) play(own, bytes, 2);
    script_program_release(own);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    size_t most = RECIPE_BYTES_A_TICK * (fuzz_draw_allowance(&(rng){seed}, 1) + (size_t)1);
    if (!is_script(bytes, size) && max_size > most) max_size = most;
    return LLVMFuzzerMutate(bytes, size < max_size ? size : max_size, max_size);
}
