#include "chaos.h"

#include <stdio.h>
#include <stdlib.h>

#include "probe.h"

static const float FIELD_M = 18;

// None has a startup, moves its owner or changes a flag.
static const char arsenal[] =
    "weapons:\n"
    "  beam: {kind: hitscan, converge: true, reach: 25, damage: 1, needsLock: atLaunch}\n"
    "  rifle: {kind: hitscan, damage: 2, targeting: other}\n"
    "  lance: {kind: hitscan, converge: true, damage: 1, needsLock: atLaunch, targeting: other}\n"
    "  club: {kind: melee, reach: 3, damage: 5, hitstun: 20 frames}\n"
    "  seeker: {kind: projectile, damage: 3, speed: 40, lifetime: 0.4 s, needsLock: throughout,\n"
    "           guidance: {law: pn, turnRate: 9 deg/frame}}\n"
    "classes: {a: {}, b: {threat: 0.2, tier: elite}, c: {tier: boss}, d: {threat: 0.05}}\n";

static bool one_in(rng *r, uint32_t count) {
    return rng_below(r, count) == 0;
}

#define ANY_OF(r, ...) \
    ((const char *[]){ \
        __VA_ARGS__})[rng_below(r, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))]

static void write_profile(FILE *out, rng *r, const char *name) {
    fprintf(out, "  %s:\n    targets: %s\n", name,
            ANY_OF(r, "enemies", "enemies", "all", "allies"));
    fprintf(out, "    range: {min: %u, ", rng_below(r, 3));
    fprintf(out, "max: %u}\n    flyerRange: 12\n", 15 + rng_below(r, 30));
    fprintf(out, "    cone: {horizontal: %u, ", 40 + rng_below(r, 321));
    fprintf(out, "vertical: %u}\n", 30 + rng_below(r, 151));
    fprintf(out, "    sight: %s\n", ANY_OF(r, "hard", "hard", "soft", "none"));
    fprintf(out, "    soft: %s\n", ANY_OF(r, "never", "always", "whileAttacking"));
    fprintf(out, "    tiers: %s\n", ANY_OF(r, "ignore", "strict"));
    fprintf(out, "    lockTime: %s\n", ANY_OF(r, "0 s", "200 ms"));
    fprintf(out, "    weights: {damage: %u}\n", one_in(r, 3));
    if (one_in(r, 2)) fputs("    addCap: {factor: 0.5, exceptWithin: 4}\n", out);
    if (one_in(r, 3)) fputs("    holdCone: {horizontal: 200}\n", out);
}

static settings *random_settings(rng *r) {
    char *yaml;
    size_t size;
    FILE *out = open_memstream(&yaml, &size);
    cr_assert(out);
    fprintf(out, "%stickRate: %u\n", arsenal, MIN_TICK_RATE + rng_below(r, 109));
    fprintf(out, "rules: {maxRewind: %u ms}\n", 100 + rng_below(r, 900));
    fprintf(out, "match: {mode: %s, ", ANY_OF(r, "teams", "freeForAll"));
    fprintf(out, "respawn: %s, holdSeat: 1 s, rounds: 999, timeLimit: 5 s, betweenRounds: 0.5 s}\n",
            ANY_OF(r, "0 s", "0.3 s"));
    fputs("targeting:\n", out);
    write_profile(out, r, "default");
    write_profile(out, r, "other");
    fclose(out);
    settings *s = range_settings(yaml);
    free(yaml);
    return s;
}

static vec3 random_point(rng *r) {
    vec3 point;
    point.x = rng_between(r, -FIELD_M, FIELD_M);
    point.y = rng_between(r, 1, 6);
    point.z = rng_between(r, -FIELD_M, FIELD_M);
    return point;
}

static map *random_map(rng *r) {
    enum { BOXES = 12, TRIANGLES = 6, SPAWNS = 8 };
    map_box boxes[BOXES] = {{V(-500, -1, -500), V(500, 0, 500), LOCKON_SURFACE_WALL}};
    map_triangle triangles[TRIANGLES];
    map_spawn spawns[SPAWNS];
    for (int i = 1; i < BOXES; i++) {
        vec3 top = random_point(r);
        boxes[i] = (map_box){V(top.x - 3, 0, top.z - 2), top, (lockon_surface)(i % 3)};
    }
    for (int i = 0; i < TRIANGLES; i++) {
        vec3 a = random_point(r), b = vec3_add_scaled(a, rng_direction(r), 6);
        triangles[i] = (map_triangle){a, b, V(a.x, 0, a.z), LOCKON_SURFACE_WALL};
    }
    for (int i = 0; i < SPAWNS; i++) spawns[i] = (map_spawn){.position = random_point(r)};
    return map_create(&(map_parts){triangles, boxes, spawns, TRIANGLES, BOXES, SPAWNS}, NULL);
}

chaos chaos_create(uint64_t seed) {
    chaos c = {.random = {seed}};
    c.settings = random_settings(&c.random);
    c.map = random_map(&c.random);
    c.plan = (world_plan){c.settings,
                          c.map,
                          .seed = seed,
                          .first_tick = seed % 2 ? 0 : (INT64_C(1) << 32) - 500,
                          .player_capacity = CHAOS_PLAYERS,
                          .projectile_capacity = 256};
    c.world = world_create(&c.plan, NULL);
    cr_assert(c.map && c.world);
    return c;
}

void chaos_destroy(chaos *c) {
    world_destroy(c->world);
    map_destroy(c->map);
    free(c->settings);
}

static lockon_input random_input(rng *r, lockon_id id, lockon_tick tick) {
    static const struct {
        uint32_t button, one_in;
    } presses[] = {{LOCK, 12},  {UNLOCK, 150}, {LEFT, 90},
                   {RIGHT, 90}, {DODGE, 400},  {LOCKON_BUTTON_JUMP, 100}};
    rng habit = {id * UINT64_C(1000003) + (uint64_t)((tick + id * 7) / 50)};
    lockon_input input = {.move = rng_direction(&habit)};
    if (!one_in(&habit, 8))
        input.aim = vec3_add(rng_direction(&habit), vec3_horizontal(input.move));
    input.weapon = one_in(r, 30) ? rng_below(r, 6) : rng_below(&habit, 6);
    input.held = one_in(&habit, 2) ? LOCK : one_in(&habit, 10) ? LOCKON_BUTTON_FREE_AIM : 0;
    input.look = one_in(r, 200);
    input.pressed = one_in(r, 16) ? 0 : ATTACK;
    for (size_t i = 0; i < sizeof presses / sizeof *presses; i++)
        if (one_in(r, presses[i].one_in)) input.pressed |= presses[i].button;
    if (one_in(r, 500)) input.aim.y = NAN;
    return input;
}

static command random_upset(rng *r, lockon_id id) {
    command c = {.type = COMMAND_SET, .player_id = id};
    switch (rng_below(r, 16)) {
    case 0: return (command){COMMAND_LEAVE, id, .leave = {one_in(r, 2)}};
    case 1: c.set = (set_command){SET_HEALTH, .health = 0}; break;
    case 2: c.set = (set_command){SET_TEAM, .team = rng_below(r, 3)}; break;
    case 3:
        c = (command){COMMAND_CHOOSE, id, .choose.class_index = (int32_t)rng_below(r, 4)};
        c.choose.preferences.hard_lock_off = one_in(r, 8);
        c.choose.preferences.hold_to_lock = one_in(r, 4);
        break;
    case 4: c.set = (set_command){SET_POSITION, .position = V(0, 2, 0)}; break; // all at one point
    case 5:
    case 6:
    case 7: c.set = (set_command){SET_FLAGS, .flags = 1u << rng_below(r, 7)}; break;
    default:
        c.set = (set_command){SET_POSITION | SET_TELEPORT | SET_VELOCITY | SET_FLAGS,
                              .position = random_point(r)};
        c.set.velocity = vec3_scale(vec3_horizontal(rng_direction(r)), 8);
    }
    return c;
}

size_t chaos_commands(chaos *c, command *out) {
    rng *r = &c->random;
    size_t count = 0;
    if (world_match(c->world)->phase == LOCKON_MATCH_PAUSED) {
        if (one_in(r, 5)) out[count++] = (command){COMMAND_MATCH, .match = MATCH_RESUME};
    } else if (one_in(r, 300)) {
        out[count++] =
            (command){COMMAND_MATCH, .match = one_in(r, 2) ? MATCH_PAUSE : MATCH_RESTART_ROUND};
    }
    for (lockon_id id = 1; id <= CHAOS_PLAYERS; id++) {
        const lockon_player *player = world_find_player(c->world, id);
        if (!player || !player->present) {
            join_command join = {.team = COMMAND_ANY, .class_index = id % 4, .posed = id % 2};
            if (one_in(r, 10)) out[count++] = (command){COMMAND_JOIN, id, .join = join};
            continue;
        }
        if (one_in(r, 40)) out[count++] = random_upset(r, id);
        lockon_input input = random_input(r, id, world_next_tick(c->world));
        out[count++] = (command){COMMAND_INPUT, id, .input = {input, .claim_current = true}};
    }
    return count;
}
