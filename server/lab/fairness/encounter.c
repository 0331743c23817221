// lockon-lab encounter: how well a targeting profile keeps a player on the enemy that it wants.
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "base/quantity.h"
#include "base/text.h"
#include "jobs.h"
#include "output.h"
#include "scenario/load.h"
#include "sim/walkers.h"
#include "skirmish.h"
#include "trials.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab encounter";

enum { MAX_ARENAS_COMPARED = 8, MAX_ENCOUNTERS = 100000 };

typedef struct request {
    const char *quarry, *class_name;
    flag_list operands, sets;
    int64_t trials, seed, threads;
    double duration_s;
    bool json;
} request;

typedef struct arena {
    const char *name;
    settings settings;
    map *map;
    navigation *navigation;
    skirmish_plan plan;
} arena;

typedef struct batch {
    const skirmish_plan *plan;
    uint64_t seed;
    skirmish_result *results;
    progress progress;
    lockon_error errors[MAX_THREADS]; // each thread's last
} batch;

typedef struct summary {
    hit_rate lost;
    double losses, locked_share, stray_share, hit_share;
    double first_hit_s, first_hit_margin_s; // the mean, of the trials with a hit, and its 95%
} summary;

static bool prepare(const request *r, arena *a, lockon_error *error) {
    const settings *s = &a->settings;
    if (!load_arena(a->name, &r->sets, &a->settings, &a->map, error)) return false;
    nav_walker walkers[MAX_CLASSES];
    const uint32_t count = walkers_needed(&a->settings, a->map, walkers);
    const bake_options options = {.progress = bake_print_progress, .context = "lockon-lab"};
    if (!(a->navigation = bake_navigation(a->map, walkers, count, &options, error))) return false;
    char kinds[400] = "";
    bool found = false;
    for (const npc_settings *kind = s->npcs; kind < s->npcs + s->npc_count; kind++) {
        if (!kind->count) continue;
        found |= r->quarry && strcmp(kind->name, r->quarry) == 0;
        add_choice(kinds, sizeof kinds, kind->name);
    }
    if (!*kinds) return error_fail(error, "%s has no `enemies`", a->name);
    if (!found) return error_fail(error, "--quarry takes an enemy of %s: %s", a->name, kinds);
    if (!s->weapon_count) return error_fail(error, "%s has no weapon", a->name);
    int64_t ticks = quantity_ticks(r->duration_s, (int32_t)s->tick_rate);
    a->plan = (skirmish_plan){s,
                              a->map,
                              a->navigation,
                              r->quarry,
                              duel_class(s, r->class_name, error),
                              .person = human_reflexes,
                              .duration_ticks = (int32_t)ticks};
    return a->plan.class && (a->plan.class->playable ||
                             error_fail(error, "the class %s is not playable", r->class_name));
}

static void play_one(void *context, size_t trial, size_t worker) {
    batch *b = context;
    lockon_error error;
    if (!skirmish_play(b->plan, hash_mix(hash_mix(b->seed) + trial), &b->results[trial], &error))
        b->errors[worker] = error;
    if (worker == 0) progress_show(&b->progress, trial);
}

static summary summarise(const skirmish_result *results, size_t count, double tick_rate) {
    double ticks = 0, locked = 0, losses = 0, hits = 0, sum_s = 0, sum_squares = 0;
    double blows = 0, strays = 0;
    uint64_t lost = 0;
    for (const skirmish_result *r = results; r < results + count; r++) {
        ticks += r->ticks;
        locked += r->locked_ticks;
        losses += r->losses;
        blows += r->hits + r->stray_hits;
        strays += r->stray_hits;
        lost += r->losses > 0;
        if (r->first_hit_tick < 0) continue;
        double seconds = r->first_hit_tick / tick_rate;
        hits++;
        sum_s += seconds;
        sum_squares += seconds * seconds;
    }
    double mean_s = hits > 0 ? sum_s / hits : NAN;
    double variance = hits > 1 ? fmax(sum_squares - sum_s * mean_s, 0) / (hits - 1) : NAN;
    return (summary){hit_rate_of(lost, count),       losses / (double)count, locked / ticks,
                     blows > 0 ? strays / blows : 0, hits / (double)count,   mean_s,
                     Z_95 * sqrt(variance / hits)};
}

static int name_width(const request *r) {
    size_t width = strlen("settings");
    for (size_t i = 0; i < r->operands.count; i++)
        if (strlen(r->operands.items[i]) > width) width = strlen(r->operands.items[i]);
    return (int)width;
}

static void print_heading(const request *r) {
    printf("Simulated: a player goes for %s for up to %g s, %lld times. ± is a 95%% interval.\n\n"
           "%-*s  hard lock  lost its lock  losses  time on it  stray hits  hit it  first hit\n",
           r->quarry, r->duration_s, (long long)r->trials, name_width(r), "settings");
}

static void print_summary(const request *r, const arena *a, const summary *s) {
    char name[TEXT_PRINTABLE_BYTES(256)];
    text_printable(name, sizeof name, a->name);
    if (r->json) {
        json_out_line(json_pack("{ss sb sI sf sf sf sf sf sf sf so so}", "settings", name,
                                "hardLock", a->plan.hard_lock, "trials", (json_int_t)r->trials,
                                "lostRate", s->lost.rate, "low", s->lost.low, "high", s->lost.high,
                                "lossesPerTrial", s->losses, "lockedShare", s->locked_share,
                                "strayShare", s->stray_share, "hitRate", s->hit_share,
                                "firstHitSeconds", json_out_number(s->first_hit_s),
                                "firstHitMargin", json_out_number(s->first_hit_margin_s)));
    } else {
        printf("%-*s  %-9s  %7.1f%% ±%3.1f  %6.2f  %9.0f%%  %9.0f%%  %5.0f%%", name_width(r), name,
               a->plan.hard_lock ? "on" : "off", 100 * s->lost.rate,
               100 * hit_rate_margin(&s->lost), s->losses, 100 * s->locked_share,
               100 * s->stray_share, 100 * s->hit_share);
        if (isfinite(s->first_hit_margin_s))
            printf("  %.2f s ±%.2f", s->first_hit_s, s->first_hit_margin_s);
        putchar('\n');
    }
    fflush(stdout);
}

static bool measure_row(const request *r, const arena *a, lockon_error *error) {
    size_t count = (size_t)r->trials;
    batch *b = calloc(1, sizeof *b);
    skirmish_result *results = calloc(count, sizeof *results);
    bool ok = (b && results) || error_fail(error, "out of memory");
    if (ok) {
        *b = (batch){&a->plan, (uint64_t)r->seed, results, .progress = {"trials", .total = count}};
        parallel_for(count, (size_t)r->threads, play_one, b);
        progress_clear(&b->progress);
    }
    for (size_t i = 0; ok && i < MAX_THREADS; i++)
        if (*b->errors[i].message) ok = error_fail(error, "%s: %s", a->name, b->errors[i].message);
    if (ok) {
        summary s = summarise(results, count, a->settings.tick_rate);
        print_summary(r, a, &s);
    }
    free(results);
    free(b);
    return ok;
}

// Where the profile has both kinds of lock, a player with hard lock off gets a row of its own.
static bool measure_arena(const request *r, arena *a, lockon_error *error) {
    const settings *s = &a->settings;
    const class_settings *class = a->plan.class;
    const targeting_profile *profile = &s->profiles[settings_profile_for(
        s, (uint32_t)(class - s->classes), class->loadout_count ? class->loadout[0] : 0,
        LOCKON_DEVICE_GAMEPAD)];
    a->plan.hard_lock = profile->hard_lock;
    if (!measure_row(r, a, error)) return false;
    a->plan.hard_lock = false;
    return !profile->hard_lock || profile->soft == SOFT_NEVER || measure_row(r, a, error);
}

static int compare(const request *r, arena *arenas) {
    lockon_error error;
    for (size_t i = 0; i < r->operands.count; i++) {
        arenas[i].name = r->operands.items[i];
        if (!prepare(r, &arenas[i], &error))
            return program_fail(NAME, EXIT_USAGE, "%s", error.message);
    }
    if (!r->json) print_heading(r);
    for (size_t i = 0; i < r->operands.count; i++)
        if (!measure_arena(r, &arenas[i], &error))
            return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    return program_finish_output(NAME);
}

int verb_encounter(int argc, char **argv) {
    request r = {
        .trials = 500, .seed = 1, .duration_s = 8, .threads = (int64_t)parallel_processors()};
    const flag flags[] = {
        {"quarry", "NAME", "The one of `enemies` that the player goes for", .text = &r.quarry},
        {"class", "NAME", "The player's class [the first playable]", .text = &r.class_name},
        {"trials", "N", "For each row [500]", .integer = &r.trials, .min = 1,
         .max = MAX_ENCOUNTERS},
        {"duration", "D", "Of a trial, unless either dies [8s]", .seconds = &r.duration_s,
         .min = 0.1, .max = 120},
        {"seed", "N", "Of the trials [1]", .integer = &r.seed, .max = MAX_SEED},
        {"threads", "N", "[all cores]", .integer = &r.threads, .min = 1, .max = MAX_THREADS},
        SET_FLAG(&r.sets),
        {"json", NULL, "One JSON object for each row", .on = &r.json},
        {0},
    };
    const usage u = {
        NAME,
        "SETTINGS...",
        "Measures how often a player loses its lock on one enemy, and how soon it hits.",
        "Each of SETTINGS is a file or a preset that has `enemies`.",
        flags,
        1,
        MAX_ARENAS_COMPARED};
    r.operands = flags_parse(&u, argc, argv);
    arena *arenas = calloc(r.operands.count, sizeof *arenas);
    if (!arenas) return program_fail(NAME, EXIT_FAILED, "out of memory");
    int exit_code = compare(&r, arenas);
    for (size_t i = 0; i < r.operands.count; i++) {
        if (arenas[i].map) map_destroy(arenas[i].map);
        navigation_release(arenas[i].navigation);
    }
    free(arenas);
    return exit_code;
}
