// lockon-lab sweep: hit rates over ranges of settings, checked against a band or solved for it.
#include <stdlib.h>
#include <string.h>

#include "band.h"
#include "jobs.h"
#include "own_route.h"
#include "scenario/load.h"
#include "sweep_report.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab sweep";

enum { MAX_TRIALS = 100000000, MAX_CAVEATS = 8 };

#define LISTED(constant, name) " " name

typedef struct request {
    const char *settings, *weapon, *range, *class_name, *routes, *band, *measure, *solve;
    flag_list own_routes, vary, sets;
    bool json, csv;
} request;

typedef struct sweep {
    grid grid;
    trial_plan plan;
    progress progress;
    report_style style;
    bool has_band, solves;
    band band;
    span solve_span; // of the last axis
    size_t caveat_count;
} sweep;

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
    a->unit = facts.unit;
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
    band_sample(&s->solve_span, &g->axes[g->axis_count - 1]);
    return true;
}

static void add_route(trial_plan *plan, uint32_t r) {
    for (size_t i = 0; i < plan->route_count; i++)
        if (plan->routes[i] == r) return;
    plan->routes[plan->route_count++] = r;
}

static int find_route(const trial_plan *plan, size_t own_count, const char *name) {
    for (size_t i = 0; i < own_count; i++)
        if (strcmp(plan->own[i].name, name) == 0) return (int)(ROUTE_COUNT + i);
    return name_find(&route_names, name);
}

static bool read_own_routes(const flag_list *texts, sweep *s, lockon_error *error) {
    if (texts->count > MAX_OWN_ROUTES)
        return error_fail(error, "--own-route: past the limit of %d", MAX_OWN_ROUTES);
    for (size_t i = 0; i < texts->count; i++) {
        route_script *own = &s->plan.own[i];
        char list[256];
        if (!own_route_parse(texts->items[i], own, error)) return false;
        if (find_route(&s->plan, i, own->name) >= 0)
            return error_fail(error, "--own-route: two are named %s", own->name);
        control_set lacking = own_route_needs(own) & ~s->grid.controls;
        if (lacking)
            return error_fail(error, "--own-route %s: the class %s lacks the move for %s",
                              own->name, grid_class(&s->grid)->name,
                              controls_list(lacking, list, sizeof list));
    }
    return true;
}

// A route is possible if it is in any cell, since a key that varies may bring its move.
static bool plan_routes(const request *r, sweep *s, lockon_error *error) {
    series names = {.count = 0};
    if (!read_own_routes(&r->own_routes, s, error) ||
        (r->routes && !series_parse("--routes", r->routes, &names, error)))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        int found = find_route(&s->plan, r->own_routes.count, names.values[i]);
        if (found < 0)
            return error_fail(error, "--routes: there is no route \"%s\"; the choices are%s",
                              names.values[i], ROUTES(LISTED));
        if (found < ROUTE_COUNT && !(s->grid.routes >> found & 1))
            return error_fail(error, "--routes: the class %s lacks the move for %s",
                              grid_class(&s->grid)->name, names.values[i]);
        add_route(&s->plan, (uint32_t)found);
    }
    for (uint32_t i = 0; i < ROUTE_COUNT + r->own_routes.count; i++)
        if (i >= ROUTE_COUNT || (!r->routes && s->grid.routes >> i & 1)) add_route(&s->plan, i);
    return true;
}

static bool plan_subject(const request *r, sweep *s, lockon_error *error) {
    grid *g = &s->grid;
    g->class_name = r->class_name;
    g->document = load_settings(r->settings, &r->sets, error);
    if (!g->document || !content_arena(g->document, &g->settings, NULL, error)) return false;
    if (!r->weapon) return duel_weapon(&g->settings, NULL, error) != NULL;
    if (!series_parse("--weapon", r->weapon, &g->weapons, error)) return false;
    const class_settings *class = duel_class(&g->settings, r->class_name, error);
    if (!class) return false;
    g->range_count = 1;
    g->ranges_m[0] = INFINITY;
    for (size_t i = 0; i < g->weapons.count; i++) {
        const weapon_settings *weapon = duel_weapon(&g->settings, g->weapons.values[i], error);
        if (!weapon) return false;
        g->ranges_m[0] = fminf(g->ranges_m[0], duel_usual_range_m(&g->settings, weapon, class));
    }
    return !r->range || series_parse_ranges(r->range, g->ranges_m, &g->range_count, error);
}

// Finds every mistake before the first trial.
static bool plan_sweep(const request *r, sweep *s, lockon_error *error) {
    if (r->json && r->csv) return error_fail(error, "choose --json or --csv, not both");
    s->style = r->json ? REPORT_JSON : r->csv ? REPORT_CSV : REPORT_TABLE;
    if (r->measure && !r->band) return error_fail(error, "--measure needs a --band to apply to");
    s->has_band = r->band != NULL;
    if ((r->band && !band_parse(r->band, r->measure, &s->band, error)) ||
        !plan_subject(r, s, error) || !plan_axes(r, s, error))
        return false;
    double cells = grid_size(&s->grid);
    if (cells > MAX_CELLS)
        return error_fail(error, "the sweep is too large: %.0f combinations, and the limit is %d",
                          cells, MAX_CELLS);
    if (!grid_check(&s->grid, error) || !plan_routes(r, s, error)) return false;
    double trials = (cells + (s->solves ? SOLVE_HALVINGS : 0)) * (double)s->plan.route_count *
                    (double)s->plan.trials;
    if (trials > MAX_TRIALS)
        return error_fail(error, "the sweep is too large: %.0f trials in all, and the limit is %d",
                          trials, MAX_TRIALS);
    for (const axis *a = s->grid.axes; a < s->grid.axes + s->grid.axis_count; a++)
        if (!a->has_effect)
            program_fail(NAME, EXIT_OK,
                         "note: %s changes nothing that %s uses against the class %s", a->key,
                         r->weapon, grid_class(&s->grid)->name);
    s->progress = (progress){.unit = "trials", .total = (uint64_t)trials};
    s->plan.progress = &s->progress;
    return true;
}

// Names the cell, since a caveat may hold for one row and not for the next.
static void note_caveat(sweep *s, const measured *m) {
    if (!*m->caveat || ++s->caveat_count > MAX_CAVEATS) return;
    char values[256] = "", pair[256];
    for (size_t i = 0; i < s->grid.axis_count; i++) {
        snprintf(pair, sizeof pair, "%s=%s", s->grid.axes[i].key, m->cell.values[i]);
        add_choice(values, sizeof values, pair);
    }
    program_fail(NAME, EXIT_OK, *values ? "note: %s (%s)" : "note: %s%s", m->caveat, values);
}

// Whatever the reason why the bench ignores a key, the trials show it.
static void note_idle_axes(const sweep *s) {
    for (const axis *a = s->grid.axes; a < s->grid.axes + s->grid.axis_count; a++)
        if (a->has_effect && !a->has_mattered && a->series.count > 1)
            program_fail(NAME, EXIT_OK,
                         "note: %s made no difference: the same hits landed in every trial",
                         a->key);
}

static int run_sweep(sweep *s) {
    size_t cells = (size_t)grid_size(&s->grid), outside = 0;
    report_heading(s->style, &s->grid, &s->plan);
    for (size_t i = 0; i < cells; i++) {
        if (ferror(stdout)) return program_finish_output(NAME);
        measured m;
        lockon_error error;
        duel *d = grid_duel(&s->grid, i, &m.cell, &error);
        bool ok = d && grid_measure(d, &s->plan, &m, &error);
        duel_destroy(d);
        if (!ok) return program_fail(NAME, EXIT_FAILED, "%s", error.message);
        grid_note_trace(&s->grid, i, m.results.trace);
        report_cell(s->style, &s->grid, &s->plan, &m);
        note_caveat(s, &m);
        outside += s->has_band && !band_holds(&s->band, &m);
    }
    if (s->caveat_count > MAX_CAVEATS)
        program_fail(NAME, EXIT_OK, "note: %zu more combinations have such a note",
                     s->caveat_count - MAX_CAVEATS);
    note_idle_axes(s);
    if (!outside) return program_finish_output(NAME);
    return program_fail(NAME, EXIT_FAILED, "%zu of %zu lie outside the band of %g to %g%%", outside,
                        cells, 100 * s->band.low, 100 * s->band.high);
}

static int run_solve(sweep *s) {
    solution solved;
    lockon_error error;
    if (!band_solve(&s->band, &s->solve_span, &s->grid, &s->plan, &solved, &error))
        return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    const axis *a = &s->grid.axes[s->grid.axis_count - 1];
    report_heading(s->style, &s->grid, &s->plan);
    report_cell(s->style, &s->grid, &s->plan, &solved.best);
    note_caveat(s, &solved.best);
    note_idle_axes(s);
    if (!solved.found && *solved.passed_over)
        program_fail(NAME, EXIT_OK,
                     "note: values such as %s were passed over, since they cost it hits on a "
                     "still target",
                     solved.passed_over);
    bool written = program_finish_output(NAME) == EXIT_OK;
    return program_fail(NAME, solved.found && written ? EXIT_OK : EXIT_FAILED,
                        "%s%s: %s gives %.1f%%%s",
                        solved.found ? "" : "no value that was tried lies in the band; nearest is ",
                        a->key, a->series.values[0], 100 * band_figure(&s->band, &solved.best),
                        s->band.of_damage ? " of the full damage" : "");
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
        {"own-route", "NAME=STEPS", "One more route, of your own (repeatable)",
         .list = &r.own_routes},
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
        {"measure", "WHAT", "What the band bounds: hits, or a share of the full damage [hits]",
         .text = &r.measure},
        {"solve", "KEY=A..B", "Find a value of this key that lies in the band", .text = &r.solve},
        {"seed", "N", "Of the trials [1]", .integer = &seed, .max = MAX_SEED},
        {"threads", "N", "[all cores]", .integer = &threads, .min = 1, .max = MAX_THREADS},
        SET_FLAG(&r.sets),
        {"json", NULL, "One JSON object for each combination and route", .on = &r.json},
        {"csv", NULL, "The same as CSV", .on = &r.csv},
        {0},
    };
    const usage u = {
        NAME,
        "SETTINGS",
        "Measures how often and how hard a weapon hits a target that tries to dodge.",
        "SETTINGS is a file or a preset. KEY is one of the weapon's, such as\n"
        "guidance.turnRate, or a whole path, such as classes.ranger.movement.speed.\n"
        "STEPS are such as 'left boost, after 0.4s: right boost, before 150ms: dodge'.\n"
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
