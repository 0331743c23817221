#include "range.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "content/content.h"
#include "sim/walkers.h"

enum { MAX_COMMANDS = 256, MAX_LOGGED = 1 << 15 };

world *range_world;
static map *level;
static navigation *paths;
static command commands[MAX_COMMANDS];
static size_t command_count, logged;
static lockon_event log_of_events[MAX_LOGGED];
static lockon_id last_player;

static settings *read_yaml(const char *yaml, map **out_map) {
    lockon_error error;
    settings *s = malloc(sizeof *s);
    document *d = document_create(DOCUMENT_EMPTY, &error);
    const char *base = "match: {respawn: never, balanceTeams: false}";
    cr_assert(s && d && document_add_text(d, "base", base, strlen(base), &error) &&
                  document_add_text(d, "test", yaml, strlen(yaml), &error) &&
                  content_arena(d, s, out_map, &error),
              "%s", error.message);
    document_destroy(d);
    return s;
}

settings *range_settings(const char *yaml) {
    return read_yaml(yaml, NULL);
}

void range_close(void) {
    world_destroy(range_world);
    map_destroy(level);
    navigation_release(paths);
    paths = NULL;
    range_world = NULL;
    level = NULL;
    command_count = logged = last_player = 0;
}

void range_open_with_pool(uint32_t projectile_capacity, const char *yaml) {
    range_close();
    settings *s = read_yaml(yaml, &level);
    lockon_error error;
    nav_walker walkers[MAX_CLASSES];
    uint32_t count = walkers_steered(s, level, walkers);
    if (count) paths = bake_navigation(level, walkers, count, NULL, &error);
    cr_assert(paths || !count, "%s", error.message);
    world_plan plan = {.settings = s,
                       .map = level,
                       .navigation = paths,
                       .seed = 1,
                       .player_capacity = RANGE_SEATS,
                       .projectile_capacity = projectile_capacity};
    range_world = world_create(&plan, &error);
    free(s);
    cr_assert(range_world, "%s", error.message);
}

void range_open(const char *format, ...) {
    char yaml[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(yaml, sizeof yaml, format, arguments);
    va_end(arguments);
    range_open_with_pool(1024, yaml);
}

const map *range_map(void) {
    return level;
}

void order(command c) {
    cr_assert_lt(command_count, MAX_COMMANDS);
    commands[command_count++] = c;
}

static void set(lockon_id who, set_command fields) {
    order((command){COMMAND_SET, who, .set = fields});
}

static lockon_id join(int32_t team, bool posed) {
    order(
        (command){COMMAND_JOIN, ++last_player,
                  .join = {.name = "t", .team = team, .class_index = COMMAND_ANY, .posed = posed}});
    set_aim(last_player, V(1, 0, 0));
    return last_player;
}

lockon_id ball(int32_t team, vec3 position) {
    lockon_id who = join(team, true);
    set(who, (set_command){SET_BODY, .radius = 0.5f, .height = 1});
    place(who, position);
    return who;
}

lockon_id walker(int32_t team, vec3 feet) {
    lockon_id who = join(team, false);
    place(who, V(feet.x, feet.y + 0.9f, feet.z));
    return who;
}

void duel(vec3 foe_position) {
    ball(RED, V(0, 0, 0));
    ball(BLUE, foe_position);
    set_aim(FOE, V(-1, 0, 0));
}

void place(lockon_id who, vec3 position) {
    set(who, (set_command){SET_POSITION | SET_TELEPORT, .position = position});
}

void set_velocity(lockon_id who, vec3 velocity) {
    set(who, (set_command){SET_VELOCITY, .velocity = velocity});
}

void set_aim(lockon_id who, vec3 aim) {
    set(who, (set_command){SET_AIM, .aim = aim});
}

void set_flags(lockon_id who, uint32_t flags) {
    set(who, (set_command){SET_FLAGS, .flags = flags});
}

void set_health(lockon_id who, float health) {
    set(who, (set_command){SET_HEALTH, .health = health});
}

void leave(lockon_id who) {
    order((command){.type = COMMAND_LEAVE, .player_id = who});
}

void press(lockon_id who, uint32_t buttons) {
    order(
        (command){COMMAND_INPUT, who, .input = {.input.pressed = buttons, .claim_current = true}});
}

void hold(lockon_id who, uint32_t buttons) {
    order((command){COMMAND_INPUT, who, .input.input.held = buttons});
}

void fire(lockon_id who, uint32_t slot) {
    press(who, LOCKON_BUTTON_ATTACK);
    commands[command_count - 1].input.input.weapon = slot;
}

void fire_late(lockon_id who, uint32_t slot, int32_t age_ticks) {
    fire(who, slot);
    input_command *input = &commands[command_count - 1].input;
    lockon_tick tick = world_next_tick(range_world) - age_ticks;
    lockon_lock lock = actor_of(who)->lock;
    input->claim = (lockon_claim){lock.target_id, lock.switch_seq, tick, .view_tick = tick};
    input->claim_current = false;
    input->window_ticks = age_ticks;
}

void step_checked(world *w, const command *given, size_t count) {
    lockon_error error;
    world_step(w, given, count);
    if (!world_validate(w, &error)) cr_assert_fail("%s", error.message);
}

void run(int32_t ticks) {
    for (int32_t i = 0; i < ticks; i++) {
        step_checked(range_world, commands, command_count);
        command_count = 0;
        size_t count;
        const lockon_event *events = world_events(range_world, &count);
        if (logged + count > MAX_LOGGED) cr_assert_fail("the event log is full");
        memcpy(log_of_events + logged, events, count * sizeof *events);
        logged += count;
    }
}

lockon_verdict attempt(lockon_id who, uint32_t slot) {
    size_t before = count_events(LOCKON_EVENT_ATTACK);
    fire(who, slot);
    run(1);
    return nth_event(LOCKON_EVENT_ATTACK, before)->verdict;
}

const lockon_actor *actor_of(lockon_id who) {
    const lockon_player *player = world_find_player(range_world, who);
    cr_assert(player);
    return world_find_actor(range_world, player->actor_id);
}

lockon_projectile shot(size_t index) {
    cr_assert_lt(index, world_projectile_count(range_world), "no projectile %zu", index);
    return world_projectile(range_world, index);
}

combat_status status_of(lockon_id who) {
    combat_status status;
    cr_assert(world_combat_status(range_world, actor_of(who)->id, &status));
    return status;
}

size_t count_events(lockon_event_type type) {
    size_t count = 0;
    for (size_t i = 0; i < logged; i++) count += log_of_events[i].type == type;
    return count;
}

const lockon_event *nth_event(lockon_event_type type, size_t index) {
    for (size_t i = 0, seen = 0; i < logged; i++)
        if (log_of_events[i].type == type && seen++ == index) return &log_of_events[i];
    cr_assert_fail("no %s event number %zu", lockon_event_type_name(type), index);
    abort();
}

size_t count_hits(lockon_id victim, lockon_verdict verdict) {
    size_t count = 0;
    for (const lockon_event *e = log_of_events; e < log_of_events + logged; e++)
        count += e->type == LOCKON_EVENT_DAMAGE && e->other_id == victim && e->verdict == verdict;
    return count;
}
