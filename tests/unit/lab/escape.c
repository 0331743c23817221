#include "fairness/escape.h"

#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "math/random.h"
#include "output.h"

static const escape_plan THOROUGH = {
    .max_changes = 2, .buttons = ESCAPE_BUTTONS, .step_ticks = 1, .budget = 20000000, .threads = 1};

static escape search(const duel *d, escape_plan plan) {
    escape e;
    lockon_error error;
    cr_assert(escape_search(d, &plan, &e, &error), "%s", error.message);
    return e;
}

// Plays the written scenario from its first tick, for longer than any of these weapons lasts.
static bool is_hit_in_replay(const duel *d, const input_change *changes, size_t count) {
    lockon_error error;
    memory_file file;
    cr_assert(memory_file_open(&file, &error));
    cr_assert(duel_write(d, changes, count, 4 * d->movement.tick_rate, file.stream));
    char *text = memory_file_close(&file, &error);
    document *doc = scenario_document(&error);
    cr_assert(document_add_text(doc, "escape", text, file.size, &error), "%s", error.message);
    free(text);
    scenario *s = scenario_read(doc, &error);
    cr_assert(s, "%s", error.message);
    playback *p = playback_create(s, &error);
    bool hit = false, attacked = false;
    while (playback_step(p)) {
        size_t left;
        for (const lockon_event *e = world_events(playback_world(p), &left); left; left--, e++) {
            attacked |= e->type == LOCKON_EVENT_ATTACK;
            hit |= e->type == LOCKON_EVENT_DAMAGE && e->verdict == LOCKON_VERDICT_OK &&
                   e->other_id == d->target_id;
        }
    }
    cr_assert(attacked);
    playback_destroy(p);
    scenario_destroy(s);
    return hit;
}

#define ONE_OF(r, ...) \
    (const char *[]){ \
        __VA_ARGS__}[rng_below(r, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))]

// One draw a statement, since the order of a call's arguments is the compiler's to choose.
static void write_random_weapon(rng *r, FILE *out) {
    fprintf(out, "tickRate: %s\nweapons:\n  w:\n    damage: 10\n",
            ONE_OF(r, "60", "60", "30", "128"));
    fprintf(out, "    kind: %s\n",
            ONE_OF(r, "projectile", "projectile", "projectile", "projectile", "projectile",
                   "grenade", "hitscan", "melee", "lunge", "charge", "teleport"));
    fprintf(out, "    reach: %g\n", rng_between(r, 2, 8));
    fprintf(out, "    speed: %g\n", rng_between(r, 8, 40));
    fprintf(out, "    radius: %g\n", rng_between(r, 0, 0.5f));
    fprintf(out, "    lifetime: %g s\n", rng_between(r, 0.5f, 2));
    fprintf(out, "    startup: %u frames\n", rng_below(r, 20));
    fprintf(out, "    count: %s\n", ONE_OF(r, "1", "1", "3"));
    fprintf(out, "    stagger: %u frames\n", rng_below(r, 12));
    fprintf(out, "    spread: %s\n", ONE_OF(r, "0", "30"));
    fprintf(out, "    splash: {radius: %s}\n", ONE_OF(r, "0", "0", "2", "6"));
    fprintf(out, "    launch: %s\n", ONE_OF(r, "aim", "target", "lead"));
    fprintf(out, "    guidance:\n      law: %s\n", ONE_OF(r, "none", "pursuit", "intercept", "pn"));
    fprintf(out, "      turnRate: %g deg/frame\n", rng_between(r, 0.2f, 8));
    fprintf(out, "      straightFor: %u frames\n", rng_below(r, 15));
    fprintf(out, "      tracking: %s\n", ONE_OF(r, "live", "live", "snapshot"));
    fprintf(out, "      plane: %s\n", ONE_OF(r, "full", "full", "horizontal"));
    fprintf(out, "      airborneAfter: %s\n", ONE_OF(r, "0 s", "0.5 s", "never"));
}

Test(escape, every_escape_from_a_random_weapon_survives_its_replay) {
    enum { WEAPONS = 150 };
    size_t needed_input = 0;
    for (uint64_t seed = 0; seed < WEAPONS; seed++) {
        rng r = {seed};
        memory_file file;
        cr_assert(memory_file_open(&file, NULL));
        write_random_weapon(&r, file.stream);
        char *text = memory_file_close(&file, NULL);
        duel *d = bench_for(text, rng_between(&r, 1.5f, 12));
        escape_plan plan = THOROUGH;
        plan.buttons = rng_below(&r, 2) ? ESCAPE_BUTTONS : CONTROL_BIT(CONTROL_JUMP);
        plan.step_ticks = 2;
        plan.budget = 20000;
        escape e = search(d, plan);
        cr_expect_eq(is_hit_in_replay(d, NULL, 0), d->arrival_tick >= 0, "standing:\n%s", text);
        if (e.answer == ESCAPE_FOUND && e.change_count) {
            cr_expect_not(is_hit_in_replay(d, e.changes, e.change_count), "at %g m:\n%s",
                          d->range_m, text);
            needed_input++;
        }
        duel_destroy(d);
        free(text);
    }
    cr_expect_gt(needed_input, WEAPONS / 2);
}

#define SLOW_BLAST PROJECTILE("speed: 10, lifetime: 1 s, splash: {radius: 6}")
#define WALKER(moves) "classes: {c: {movement: {speed: 1, dodge: {duration: 0 s}, " moves "}}}\n"

Test(escape, a_boost_or_a_flight_gets_out_of_what_no_walk_can) {
    static const struct {
        const char *settings;
        control needed;
    } cases[] = {{SLOW_BLAST WALKER("boost: {speed: 20}"), CONTROL_BOOST},
                 {SLOW_BLAST WALKER("flight: {mode: fly, speed: 30}"), CONTROL_FLY}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        duel *d = bench_for(cases[i].settings, 10);
        escape_plan plan = THOROUGH;
        plan.step_ticks = 4;
        escape e = search(d, plan);
        cr_assert(e.answer == ESCAPE_FOUND && e.change_count == 2, "%s", cases[i].settings);
        cr_expect(e.changes[0].control == cases[i].needed ||
                  e.changes[1].control == cases[i].needed);
        cr_expect_not(is_hit_in_replay(d, e.changes, e.change_count));
        plan.buttons &= ~CONTROL_BIT(cases[i].needed);
        cr_expect_eq(search(d, plan).answer, ESCAPE_NONE);
        duel_destroy(d);
    }
}

Test(escape, the_latest_start_is_the_latest_and_the_clearance_is_small) {
    duel *d = bench_for(PROJECTILE("speed: 10"), 10);
    escape_plan plan = THOROUGH;
    plan.buttons = 0;
    escape e = search(d, plan);
    cr_assert_eq(e.answer, ESCAPE_FOUND);
    cr_assert_eq(e.change_count, 1);
    // Getting 0.4 m aside, at 60 m/s2 up to 6 m/s, takes 7 frames; the shot comes on frame 57.
    cr_expect_eq(d->arrival_tick, 57);
    cr_expect(e.changes[0].tick >= 49 && e.changes[0].tick <= 54, "%d", e.changes[0].tick);
    cr_expect(e.clearance_m > 0 && e.clearance_m < 0.1f, "%g", e.clearance_m);
    e.changes[0].tick++;
    cr_expect(is_hit_in_replay(d, e.changes, 1));
    duel_destroy(d);
}

#define RELENTLESS PROJECTILE("speed: 40, guidance: {law: pursuit, turnRate: unlimited}")

Test(escape, none_is_said_only_once_the_space_is_covered) {
    duel *d = bench_for(RELENTLESS, 8);
    escape_plan plan = THOROUGH;
    plan.buttons = CONTROL_BIT(CONTROL_JUMP);
    escape whole = search(d, plan);
    cr_expect_eq(whole.answer, ESCAPE_NONE);
    cr_expect_eq(whole.covered_changes, 2);
    plan.budget = whole.spent / 2;
    escape cut = search(d, plan);
    cr_expect_eq(cut.answer, ESCAPE_UNKNOWN);
    cr_expect_eq(cut.covered_changes, 1);
    duel_destroy(d);
}

Test(escape, the_answer_is_the_same_at_any_thread_count) {
    duel *d =
        bench_for(PROJECTILE("speed: 20, guidance: {law: pursuit, turnRate: 3 deg/frame}"), 8);
    escape_plan plan = THOROUGH;
    escape alone = search(d, plan);
    plan.threads = 5;
    escape together = search(d, plan);
    cr_assert_eq(alone.change_count, 2);
    cr_expect_eq(together.spent, alone.spent);
    cr_expect_arr_eq(together.changes, alone.changes, 2 * sizeof *alone.changes);
    duel_destroy(d);
}

Test(escape, an_attack_faster_than_the_reaction_has_none) {
    duel *d = bench_for("weapons: {w: {kind: hitscan, damage: 1, startup: 10 frames}}", 10);
    escape_plan plan = THOROUGH;
    cr_expect_eq(search(d, plan).changes[0].tick, 10);
    plan.first_tick = 11;
    cr_expect_eq(search(d, plan).answer, ESCAPE_NONE);
    duel_destroy(d);
}
