// lockon-lab sweep: hit rates over ranges of settings, checked against a band or solved for it.
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "jobs.h"
#include "scenario/load.h"
#include "sweep_report.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab sweep";

enum { MAX_TRIALS = 100000000, SOLVE_SAMPLES = 9, SOLVE_HALVINGS = 10, SOLVE_DIGITS = 4 };

#define LISTED(constant, name) " " name

typedef struct request {
    const char *settings, *weapon, *range, *class_name, *routes, *band, *solve;
    flag_list vary, sets;
    bool json, csv;
} request;

typedef struct sweep {
    grid grid;
    trial_plan plan;
    progress progress;
    report_style style;
    bool has_band, solves;
    double band_low, band_high;
    span solve_span; // of the last axis
    char caveat[256];
} sweep;

static bool parse_band(const char *text, sweep *s, lockon_error *error) {
    static const char *const dashes[] = {"..", "-", "\xe2\x80\x93"};
    for (size_t i = 0; i < sizeof dashes / sizeof *dashes; i++) {
        const char *dash = strstr(text, dashes[i]);
        char range[SERIES_VALUE_BYTES];
        span band;
        if (!dash) continue;
        snprintf(range, sizeof range, "%.*s..%s", (int)(dash - text), text,
                 dash + strlen(dashes[i]));
        if (!span_parse("--band", range, &band, error)) return false;
        double scale = strcmp(band.unit, "%") == 0 ? 100 : *band.unit ? 0 : 1;
        s->band_low = band.from / scale;
        s->band_high = band.to / scale;
        s->has_band = true;
        if (scale > 0 && band.step == 0 && s->band_low >= 0 && s->band_high <= 1) return true;
    }
    return error_fail(error, "--band takes hit rates such as 40-55%% or 0.4-0.55");
}

static bool add_axis(grid *g, const char *flag_name, const char *text, const char **values,
                     lockon_error *error) {
    if (g->axis_count == MAX_AXES) return error_fail(error, "at most %d keys can vary", MAX_AXES);
    axis *a = &g->axes[g->axis_count++];
    a->flag_name = flag_name;
    *values = split_assignment(flag_name, text, a->key, sizeof a->key, error);
    char key[256], other[256];
    content_weapon_key(g->weapons.values[0], a->key, key, sizeof key);
    for (const axis *earlier = g->axes; *values && earlier < a; earlier++) {
        content_weapon_key(g->weapons.values[0], earlier->key, other, sizeof other);
        if (strcmp(key, other) == 0) return error_fail(error, "%s varies twice", key);
    }
    key_facts facts;
    if (!*values || !grid_key_facts(g, a, g->weapons.values[0], &facts, error)) return false;
    a->is_whole = facts.is_whole;
    return true;
}

static bool plan_axes(const request *r, sweep *s, lockon_error *error) {
    grid *g = &s->grid;
    const char *values;
    for (size_t i = 0; i < r->vary.count; i++)
        if (!add_axis(g, "--vary", r->vary.items[i], &values, error) ||
            !series_parse_key(g->axes[i].key, values, g->axes[i].is_whole, &g->axes[i].series,
                              error))
            return false;
    if (!r->solve) return true;
    if (!s->has_band) return error_fail(error, "--solve needs a --band to aim for");
    if (grid_size(g) > 1)
        return error_fail(error, "--solve takes one weapon, one range and no other varying key");
    if (!add_axis(g, "--solve", r->solve, &values, error) ||
        !span_parse("--solve", values, &s->solve_span, error))
        return false;
    s->solves = true;
    s->solve_span.is_whole = g->axes[g->axis_count - 1].is_whole;
    series *samples = &g->axes[g->axis_count - 1].series;
    const span *range = &s->solve_span;
    for (size_t i = 0; i < SOLVE_SAMPLES; i++)
        span_value(range, range->from + (range->to - range->from) * (double)i / (SOLVE_SAMPLES - 1),
                   SOLVE_DIGITS, samples->values[samples->count++]);
    return true;
}

static bool plan_routes(const char *text, const class_settings *class, trial_plan *plan,
                        lockon_error *error) {
    series names;
    if (text && !series_parse("--routes", text, &names, error)) return false;
    uint32_t taken = 0;
    for (size_t i = 0; i < (text ? names.count : ROUTE_COUNT); i++) {
        int r = text ? name_find(&route_names, names.values[i]) : (int)i;
        if (r < 0)
            return error_fail(error, "--routes: there is no route \"%s\"; the choices are%s",
                              names.values[i], ROUTES(LISTED));
        bool possible = route_is_possible((route)r, &class->movement);
        if (text && !possible)
            return error_fail(error, "--routes: the class %s lacks the move for %s", class->name,
                              names.values[i]);
        if (possible && !(taken >> r & 1)) plan->routes[plan->route_count++] = (route)r;
        taken |= 1u << r;
    }
    return true;
}

static bool plan_subject(const request *r, sweep *s, lockon_error *error) {
    grid *g = &s->grid;
    g->class_name = r->class_name;
    g->document = load_settings(r->settings, &r->sets, error);
    if (!g->document || !content_arena(g->document, &g->settings, NULL, error)) return false;
    if (!r->weapon) return duel_weapon(&g->settings, NULL, error) != NULL;
    if (!series_parse("--weapon", r->weapon, &g->weapons, error)) return false;
    g->range_count = 1;
    g->ranges_m[0] = INFINITY;
    for (size_t i = 0; i < g->weapons.count; i++) {
        const weapon_settings *weapon = duel_weapon(&g->settings, g->weapons.values[i], error);
        if (!weapon) return false;
        g->ranges_m[0] = fminf(g->ranges_m[0], duel_usual_range_m(&g->settings, weapon));
    }
    const class_settings *class = duel_class(&g->settings, r->class_name, error);
    return class && plan_routes(r->routes, class, &s->plan, error) &&
           (!r->range || series_parse_ranges(r->range, g->ranges_m, &g->range_count, error));
}

// Finds every mistake before the first trial.
static bool plan_sweep(const request *r, sweep *s, lockon_error *error) {
    if (r->json && r->csv) return error_fail(error, "choose --json or --csv, not both");
    s->style = r->json ? REPORT_JSON : r->csv ? REPORT_CSV : REPORT_TABLE;
    if ((r->band && !parse_band(r->band, s, error)) || !plan_subject(r, s, error) ||
        !plan_axes(r, s, error))
        return false;
    double cells = grid_size(&s->grid);
    double trials = (cells + (s->solves ? SOLVE_HALVINGS : 0)) * (double)s->plan.route_count *
                    (double)s->plan.trials;
    if (cells > MAX_CELLS)
        return error_fail(error, "the sweep is too large: %.0f combinations, and the limit is %d",
                          cells, MAX_CELLS);
    if (trials > MAX_TRIALS)
        return error_fail(error, "the sweep is too large: %.0f trials in all, and the limit is %d",
                          trials, MAX_TRIALS);
    if (!grid_check(&s->grid, error)) return false;
    for (const axis *a = s->grid.axes; a < s->grid.axes + s->grid.axis_count; a++)
        if (!a->has_effect)
            program_fail(NAME, EXIT_OK,
                         "note: %s changes nothing that %s uses against the class %s", a->key,
                         r->weapon, grid_class(&s->grid)->name);
    s->progress = (progress){.unit = "trials", .total = (uint64_t)trials};
    s->plan.progress = &s->progress;
    return true;
}

static bool measure_cell(sweep *s, size_t index, cell *c, trial_results *results,
                         lockon_error *error) {
    duel *d = grid_duel(&s->grid, index, c, error);
    bool ok = d && trials_run(d, &s->plan, results, error);
    progress_clear(&s->progress);
    char caveat[sizeof s->caveat];
    if (ok && duel_caveat(d, caveat, sizeof caveat) && strcmp(caveat, s->caveat) != 0) {
        memcpy(s->caveat, caveat, sizeof caveat);
        program_fail(NAME, EXIT_OK, "note: %s", caveat);
    }
    duel_destroy(d);
    return ok;
}

static bool in_band(const sweep *s, double rate) {
    return rate >= s->band_low && rate <= s->band_high;
}

static int run_sweep(sweep *s) {
    size_t cells = (size_t)grid_size(&s->grid), outside = 0;
    report_heading(s->style, &s->grid, &s->plan);
    for (size_t i = 0; i < cells && !ferror(stdout); i++) {
        cell c;
        trial_results results;
        lockon_error error;
        if (!measure_cell(s, i, &c, &results, &error))
            return program_fail(NAME, EXIT_FAILED, "%s", error.message);
        report_cell(s->style, &s->grid, &s->plan, &c, &results);
        outside += s->has_band && !in_band(s, results.evading.rate);
    }
    if (!outside) return program_finish_output(NAME);
    return program_fail(NAME, EXIT_FAILED, "%zu of %zu lie outside the band of %g to %g%%", outside,
                        cells, 100 * s->band_low, 100 * s->band_high);
}

typedef struct solution {
    char value[SERIES_VALUE_BYTES];
    double miss; // from the middle of the band
    cell cell;
    trial_results results;
} solution;

// Measures the key at one number, and keeps it if it is the best so far.
static bool try_number(sweep *s, double number, solution *best, double *miss, lockon_error *error) {
    solution tried;
    char *value = s->grid.axes[s->grid.axis_count - 1].series.values[0];
    span_value(&s->solve_span, number, SOLVE_DIGITS, value);
    if (!measure_cell(s, 0, &tried.cell, &tried.results, error)) return false;
    memcpy(tried.value, value, sizeof tried.value);
    *miss = tried.miss = tried.results.evading.rate - (s->band_low + s->band_high) / 2;
    if (fabs(tried.miss) < fabs(best->miss)) *best = tried;
    return true;
}

// Hit rates need not be monotonic, so it samples the whole range, then halves the first crossing.
static bool search(sweep *s, solution *best, lockon_error *error) {
    const span *range = &s->solve_span;
    double low = range->from, high = low, low_miss, miss;
    if (!try_number(s, low, best, &low_miss, error)) return false;
    miss = low_miss;
    for (int i = 1; i < SOLVE_SAMPLES && miss * low_miss > 0; i++) {
        low = high;
        high = range->from + (range->to - range->from) * i / (SOLVE_SAMPLES - 1);
        if (!try_number(s, high, best, &miss, error)) return false;
    }
    if (miss * low_miss > 0) return true;
    double near_enough = (s->band_high - s->band_low) / 10;
    for (int i = 0; i < SOLVE_HALVINGS && fabs(best->miss) > near_enough; i++) {
        double middle = (low + high) / 2;
        if (!try_number(s, middle, best, &miss, error)) return false;
        *(miss * low_miss > 0 ? &low : &high) = middle;
    }
    return true;
}

static int run_solve(sweep *s) {
    solution best = {.miss = INFINITY};
    lockon_error error;
    if (!search(s, &best, &error)) return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    axis *a = &s->grid.axes[s->grid.axis_count - 1];
    memcpy(a->series.values[0], best.value, sizeof best.value);
    report_heading(s->style, &s->grid, &s->plan);
    report_cell(s->style, &s->grid, &s->plan, &best.cell, &best.results);
    bool found = in_band(s, best.results.evading.rate);
    bool written = program_finish_output(NAME) == EXIT_OK;
    return program_fail(NAME, found && written ? EXIT_OK : EXIT_FAILED, "%s%s: %s gives %.1f%%",
                        found ? "" : "no value that was tried lies in the band; nearest is ",
                        a->key, best.value, 100 * best.results.evading.rate);
}

int verb_sweep(int argc, char **argv) {
    request r = {0};
    reflexes person = human_reflexes;
    int64_t trials = 500, seed = 1, threads = (int64_t)parallel_processors();
    const flag flags[] = {
        {"weapon", "NAME", "The weapon, or several: a,b", .text = &r.weapon},
        {"range", "M", "Metres to the target: 10, or 5,10,20 or 5..20:5", .text = &r.range},
        {"vary", "KEY=A,B,C", "A key and its values, or FROM..TO:STEP (repeatable)",
         .list = &r.vary},
        {"routes", "A,B", "Dodge routes [all that the class can do]", .text = &r.routes},
        {"class", "NAME", "The target's class [the first playable]", .text = &r.class_name},
        {"trials", "N", "For each combination and route [500]", .integer = &trials, .min = 1,
         .max = MAX_TRIALS},
        {"reaction", "D", "Mean reaction time [250ms]", .seconds = &person.reaction_s, .max = 10},
        {"reaction-spread", "D", "Its standard deviation [50ms]",
         .seconds = &person.reaction_spread_s, .max = 10},
        {"timing-spread", "D", "That of a move timed to the impact [60ms]",
         .seconds = &person.timing_spread_s, .max = 10},
        {"band", "LOW-HIGH%", "Exit 1 if a hit rate on evading targets is outside it",
         .text = &r.band},
        {"solve", "KEY=A..B", "Find a value of this key that lies in the band", .text = &r.solve},
        {"seed", "N", "Of the trials [1]", .integer = &seed, .max = MAX_SEED},
        {"threads", "N", "[all cores]", .integer = &threads, .min = 1, .max = MAX_THREADS},
        SET_FLAG(&r.sets),
        {"json", NULL, "One JSON object for each combination and route", .on = &r.json},
        {"csv", NULL, "The same as CSV", .on = &r.csv},
        {0},
    };
    const usage u = {NAME,
                     "SETTINGS",
                     "Measures how often a weapon hits a target that tries to dodge.",
                     "SETTINGS is a file or a preset. KEY is one of the weapon's, such as\n"
                     "guidance.turnRate, or a whole path, such as classes.ranger.movement.speed.\n"
                     "Routes:" ROUTES(LISTED),
                     flags,
                     1,
                     1};
    r.settings = flags_parse(&u, argc, argv).items[0];
    sweep *s = calloc(1, sizeof *s);
    if (!s) return program_fail(NAME, EXIT_FAILED, "out of memory");
    s->plan = (trial_plan){.trials = (uint64_t)trials,
                           .seed = (uint64_t)seed,
                           .person = person,
                           .threads = (size_t)threads};
    lockon_error error;
    int exit_code = !plan_sweep(&r, s, &error) ? program_fail(NAME, EXIT_USAGE, "%s", error.message)
                    : s->solves                ? run_solve(s)
                                               : run_sweep(s);
    document_destroy(s->grid.document);
    free(s);
    return exit_code;
}
