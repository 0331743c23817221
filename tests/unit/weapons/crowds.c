// Weapons at their largest: every hit has its event, and every shot its own way.
#include <stdio.h>
#include <stdlib.h>

#include "math/trig.h"
#include "range.h"

static world *crowded;
static command orders[3 * MAX_PLAYERS];
static size_t order_count;
static world_plan plan;

static void close_crowd(void) {
    world_destroy(crowded);
    range_close();
}

TestSuite(crowds, .fini = close_crowd);

// Players of no team in a row 1 cm apart, far below where a shell from the first bursts.
static void open_crowd(uint32_t players, const char *weapon) {
    range_open("match: {mode: freeForAll}\nclasses: {c: {health: 100000}}\nweapons: {w: {%s}}",
               weapon);
    plan = (world_plan){.settings = world_settings(range_world),
                        .map = range_map(),
                        .player_capacity = players,
                        .projectile_capacity = 1024};
    world_destroy(crowded);
    crowded = world_create(&plan, NULL);
    for (lockon_id id = 1; id <= players; id++) {
        orders[order_count++] = (command){COMMAND_JOIN, id, .join = {.name = "p", .posed = true}};
        orders[order_count++] =
            (command){COMMAND_SET, id, .set = {SET_POSITION, .position = V(0, 0, (float)id / 100)}};
    }
    step_checked(crowded, orders, order_count);
    order_count = 0;
}

static void attack_by(lockon_id id) {
    input_command input = {.input = {.aim.x = 1, .pressed = LOCKON_BUTTON_ATTACK},
                           .claim_current = true};
    orders[order_count++] = (command){COMMAND_INPUT, id, .input = input};
}

typedef struct tally {
    size_t hits, refused, explained, launched, ended;
} tally;

static tally play(int ticks) {
    tally t = {0};
    for (int i = 0; i < ticks; i++, order_count = 0) {
        step_checked(crowded, orders, order_count);
        size_t count;
        const lockon_event *events = world_events(crowded, &count);
        for (const lockon_event *e = events; e < events + count; e++) {
            t.launched += e->type == LOCKON_EVENT_LAUNCHED;
            t.ended += e->type == LOCKON_EVENT_PROJECTILE_ENDED;
            if (e->type != LOCKON_EVENT_DAMAGE) continue;
            ++*(e->verdict == LOCKON_VERDICT_OK ? &t.hits : &t.refused);
            t.explained += world_evidence(crowded, (size_t)(e - events)) != NULL;
        }
    }
    return t;
}

static double health_lost(void) {
    size_t count;
    const lockon_actor *actors = world_actors(crowded, &count);
    double lost = 0;
    for (size_t i = 0; i < count; i++) lost += actors[i].full_health - actors[i].health;
    return lost;
}

static void open_shelling(uint32_t players, int shells) {
    char weapon[256];
    snprintf(weapon, sizeof weapon,
             "kind: projectile, damage: 1, speed: 1, lifetime: 1 frames, muzzle: [0, 9, 0], "
             "count: %d, splash: {radius: 50}",
             shells);
    open_crowd(players, weapon);
}

Test(crowds, every_hit_of_a_volley_has_its_event) {
    const struct {
        uint32_t shells, victims, ticks;
    } cases[] = {{256, 8, 1}, {32, 200, 1}, {256, 255, 8}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        open_shelling(cases[i].victims + 1, (int)cases[i].shells);
        attack_by(1);
        tally t = play((int)cases[i].ticks);
        cr_assert_eq(t.hits, cases[i].shells * cases[i].victims, "%zu", t.hits);
        cr_assert(t.launched == cases[i].shells && t.ended == t.launched);
        assert_equal(health_lost(), t.hits);
    }
}

Test(crowds, every_hit_that_does_nothing_has_its_evidence) {
    open_shelling(101, 256);
    for (lockon_id id = 2; id <= 101; id++)
        orders[order_count++] =
            (command){COMMAND_SET, id, .set = {SET_FLAGS, .flags = LOCKON_FLAG_INVULNERABLE}};
    attack_by(1);
    tally t = play(8);
    cr_assert(t.refused == 25600 && t.explained == t.refused && t.hits == 0);
}

Test(crowds, every_pass_through_the_invulnerable_has_its_event) {
    open_crowd(101, "kind: projectile, damage: 1, speed: 6000, lifetime: 1 frames, "
                    "muzzle: [-9, 0, 0], radius: 2, count: 256");
    for (lockon_id id = 2; id <= 101; id++)
        orders[order_count++] =
            (command){COMMAND_SET, id, .set = {SET_FLAGS, .flags = LOCKON_FLAG_INVULNERABLE}};
    attack_by(1);
    tally t = play(8);
    cr_assert(t.refused == 25600 && t.ended == 256, "%zu", t.refused);
}

Test(crowds, everybody_may_cleave_everybody_at_once) {
    open_crowd(MAX_PLAYERS, "kind: melee, damage: 1, reach: 9, arc: 360, cleave: all");
    for (lockon_id id = 1; id <= MAX_PLAYERS; id++) attack_by(id);
    tally t = play(10);
    cr_assert_eq(t.hits, MAX_PLAYERS * (MAX_PLAYERS - 1), "%zu", t.hits);
    assert_equal(health_lost(), t.hits);
}

Test(crowds, bursts_that_wait_are_saved_and_restored) {
    open_shelling(200, 256);
    attack_by(1);
    size_t first = play(1).hits;
    world *saved = world_create(&plan, NULL);
    world_copy(saved, crowded);
    cr_assert_eq(first + play(9).hits, 256 * 199);
    uint64_t hash = world_hash(crowded);
    world_copy(crowded, saved);
    cr_assert_eq(first + play(9).hits, 256 * 199);
    cr_assert_eq(world_hash(crowded), hash);
    world_destroy(saved);
}

Test(crowds, a_new_round_ends_the_bursts_that_wait_and_frees_their_places) {
    open_shelling(200, 256);
    attack_by(1);
    size_t ended = play(1).ended;
    orders[order_count++] = (command){.type = COMMAND_MATCH, .match = MATCH_RESTART_ROUND};
    tally t = play(9);
    cr_assert(ended < 256 && ended + t.ended == 256 && t.hits == 0);
    for (lockon_id id = 1; id <= 4; id++) attack_by(id);
    cr_assert_eq(play(1).launched, 1024);
}

Test(crowds, no_two_shots_of_a_wide_fan_are_nearer_than_neighbours) {
    const struct {
        int count;
        float spread_deg, apart_deg;
    } fans[] = {{5, 360, 72}, {5, 359, 72}, {5, 288, 72}, {5, 280, 70}, {2, 360, 180}, {3, 90, 45}};
    for (size_t f = 0; f < sizeof fans / sizeof *fans; f++) {
        range_open("weapons: {w: {kind: projectile, speed: 9, count: %d, spread: %g}}",
                   fans[f].count, fans[f].spread_deg);
        attempt(ball(RED, V(0, 0, 0)), 0);
        float least_deg = 360;
        for (int i = 0; i < fans[f].count; i++)
            for (int j = 0; j < i; j++)
                least_deg = fminf(least_deg, vec3_angle(shot(i).velocity, shot(j).velocity));
        cr_assert_float_eq(least_deg, fans[f].apart_deg, 0.1, "fan %zu: %g", f, least_deg);
        if (fans[f].count % 2) assert_near(shot(fans[f].count / 2).velocity, V(9, 0, 0), 0.01);
    }
}

Test(crowds, small_hits_add_up_on_vast_health) {
    for (int i = 0; i < 2; i++) {
        range_open("classes: {c: {health: %s}}\nweapons: {w: {kind: hitscan, damage: 1}}",
                   i ? "1000000000" : "50000000");
        duel(V(5, 0, 0));
        for (int hit = 0; hit < 640; hit++) attempt(ME, 0);
        assert_equal(actor_of(FOE)->full_health - actor_of(FOE)->health, 640);
    }
}

Test(crowds, the_fastest_shot_ends_before_a_snapshot_could_not_say_where_it_is) {
    range_open("weapons: {w: {kind: projectile, speed: 100000, lifetime: 600 s}}");
    attempt(ball(RED, V(0, 0, 0)), 0);
    while (world_projectile_count(range_world)) run(1);
    const lockon_event *end = nth_event(LOCKON_EVENT_PROJECTILE_ENDED, 0);
    cr_assert(end->cause == LOCKON_END_RANGE && end->position.x < 0x1p30f / 128);
}
