#include "band.h"

#include <string.h>

#include "figures.h"

enum { SOLVE_DIGITS = 4 };

bool band_parse(const char *text, const char *what, band *out, lockon_error *error) {
    static const char *const dashes[] = {"..", "-", "\xe2\x80\x93"};
    int chosen = what ? name_find(KEY_NAMES("hits", "damage"), what) : 0;
    if (chosen < 0) return error_fail(error, "--measure takes hits or damage");
    for (size_t i = 0; i < sizeof dashes / sizeof *dashes; i++) {
        const char *dash = strstr(text, dashes[i]);
        char range[SERIES_VALUE_BYTES];
        span ends;
        if (!dash) continue;
        snprintf(range, sizeof range, "%.*s..%s", (int)(dash - text), text,
                 dash + strlen(dashes[i]));
        if (!span_parse("--band", range, &ends, error)) return false;
        double scale = strcmp(ends.unit, "%") == 0 ? 100 : *ends.unit ? 0 : 1;
        *out = (band){ends.from / scale, ends.to / scale, chosen == 1};
        if (scale > 0 && ends.step == 0 && out->low >= 0 && out->high <= 1) return true;
    }
    return error_fail(error, "--band takes hit rates such as 40-55%% or 0.4-0.55");
}

double band_figure(const band *b, const measured *m) {
    if (!b->of_damage) return m->results.evading.rate;
    return m->full_damage > 0 ? m->results.evading.damage / m->full_damage : 0;
}

bool band_holds(const band *b, const measured *m) {
    double figure = band_figure(b, m);
    return m->verdict == LOCKON_VERDICT_OK && figure >= b->low && figure <= b->high;
}

static double sample(const span *range, int index) {
    return range->from + (range->to - range->from) * index / (SOLVE_SAMPLES - 1);
}

void band_sample(const span *range, axis *out) {
    out->series.count = SOLVE_SAMPLES;
    for (int i = 0; i < SOLVE_SAMPLES; i++)
        span_value(range, sample(range, i), SOLVE_DIGITS, out->series.values[i]);
}

typedef struct search {
    const band *band;
    const span *range;
    grid *grid;
    trial_plan *plan;
    axis *axis;
    double soundness; // the most among the samples
    char best_value[SERIES_VALUE_BYTES];
    double best_miss; // from the middle of the band
    solution *out;
} search;

static duel *bench_at(search *s, double number, cell *c, lockon_error *error) {
    span_value(s->range, number, SOLVE_DIGITS, s->axis->series.values[0]);
    return grid_duel(s->grid, 0, c, error);
}

// How well it does on a target that stands still. Each guided shot should hit it, but a fan of
// unguided ones is meant to scatter.
static double soundness(const duel *d) {
    int32_t due = d->weapon->guidance.law == LAW_NONE ? 1 : figure_shots(d->weapon);
    return fmin((double)d->still.hits / due, 1);
}

static bool find_soundness(search *s, lockon_error *error) {
    for (int i = 0; i < SOLVE_SAMPLES; i++) {
        cell c;
        duel *d = bench_at(s, sample(s->range, i), &c, error);
        if (!d) return false;
        s->soundness = fmax(s->soundness, soundness(d));
        duel_destroy(d);
    }
    return true;
}

// Measures the key at one number, and keeps it if it is the best so far. Breaking a weapon is the
// easiest way to lower its hit rate, so a value that does counts as far too weak.
static bool try_number(search *s, double number, double *miss, lockon_error *error) {
    measured m;
    duel *d = bench_at(s, number, &m.cell, error);
    bool is_sound = d && soundness(d) >= s->soundness;
    bool ok = d && (!is_sound || grid_measure(d, s->plan, &m, error));
    duel_destroy(d);
    if (!ok) return false;
    const char *value = s->axis->series.values[0];
    if (!is_sound) {
        memcpy(s->out->passed_over, value, SERIES_VALUE_BYTES);
        s->axis->has_mattered = true;
        *miss = -1;
        return true;
    }
    s->axis->has_mattered |= *s->best_value && m.results.trace != s->out->best.results.trace;
    *miss = band_figure(s->band, &m) - (s->band->low + s->band->high) / 2;
    if (fabs(*miss) >= fabs(s->best_miss)) return true;
    s->best_miss = *miss;
    s->out->best = m;
    memcpy(s->best_value, value, SERIES_VALUE_BYTES);
    return true;
}

static bool is_near_enough(const search *s) {
    return fabs(s->best_miss) <= (s->band->high - s->band->low) / 10;
}

static bool halve(search *s, double low, double high, double low_miss, lockon_error *error) {
    for (int i = 0; i < SOLVE_HALVINGS && !is_near_enough(s); i++) {
        double middle = (low + high) / 2, miss;
        if (!try_number(s, middle, &miss, error)) return false;
        *(miss * low_miss > 0 ? &low : &high) = middle;
    }
    return true;
}

// Hit rates need not be monotonic, so it samples the range and halves each crossing, until one
// gives a value in the band.
bool band_solve(const band *b, const span *range, grid *g, trial_plan *plan, solution *out,
                lockon_error *error) {
    search s = {b, range, g, plan, &g->axes[g->axis_count - 1], .best_miss = INFINITY, .out = out};
    *out = (solution){0};
    double before, miss;
    if (!find_soundness(&s, error) || !try_number(&s, range->from, &miss, error)) return false;
    for (int i = 1; i < SOLVE_SAMPLES; i++) {
        before = miss;
        if (!try_number(&s, sample(range, i), &miss, error)) return false;
        if (miss * before > 0) continue;
        if (!halve(&s, sample(range, i - 1), sample(range, i), before, error)) return false;
        if (*s.best_value && band_holds(b, &out->best)) break;
    }
    memcpy(s.axis->series.values[0], s.best_value, SERIES_VALUE_BYTES);
    out->found = s.soundness > 0 && band_holds(b, &out->best);
    return true;
}
