#include "charts.h"

#include <math.h>

#include "report/verdict.h"

enum { LINES = 2, NO_CHECK = CHECK_KINDS, MOST_ROWS = 5, MOST_COLUMNS = 6 };

// A rate over less than this is mostly noise.
static const double shortest_s = 0.5;

static double interval_s(const report *r) {
    return ldexp(1, (int)r->sample_doublings);
}

static double run_s(const report *r) {
    return fmax((double)r->duration_ms / 1000,
                fmax(((double)r->sample_count - 1) * interval_s(r), 0.001));
}

static double start_s(const report *r, const report_sample *s) {
    return (double)(s - r->samples) * interval_s(r);
}

static double length_s(const report *r, const report_sample *s) {
    return fmin(interval_s(r), run_s(r) - start_s(r, s));
}

// ---- Measures. Each gives NAN for an interval that has nothing to measure.

typedef double measure(const report *r, const report_sample *s);

static double rate(const report *r, const report_sample *s, double amount) {
    return length_s(r, s) < shortest_s ? NAN : amount / length_s(r, s);
}

static double players(const report *r, const report_sample *s) {
    return rate(r, s, s->players * interval_s(r));
}

static double latency_p50(const report *r, const report_sample *s) {
    (void)r;
    return s->latency_p99_ms > 0 ? s->latency_p50_ms : NAN;
}

static double latency_p99(const report *r, const report_sample *s) {
    (void)r;
    return s->latency_p99_ms > 0 ? s->latency_p99_ms : NAN;
}

static double snapshots(const report *r, const report_sample *s) {
    (void)r;
    return s->snapshots_expected > 0 ? 100 * s->snapshots_received / s->snapshots_expected : NAN;
}

static double accepted(const report *r, const report_sample *s) {
    (void)r;
    double verdicts = s->honest_accepted + s->honest_refused;
    return verdicts > 0 ? 100 * s->honest_accepted / verdicts : NAN;
}

static double down(const report *r, const report_sample *s) {
    return players(r, s) > 0 ? s->down_bytes / (s->players * interval_s(r)) : NAN;
}

// The first release did not record when they were.
static double dropped(const report *r, const report_sample *s) {
    double so_far = 0, total = 0;
    for (const report_sample *each = r->samples; each < r->samples + r->sample_count; each++) {
        total += each->dropped;
        if (each == s) so_far = total;
    }
    return llround(total) == r->counts.dropped ? so_far : NAN;
}

static double damage(const report *r, const report_sample *s) {
    return rate(r, s, s->damage_events);
}

static double lag(const report *r, const report_sample *s) {
    (void)r;
    return s->lag_max_ms > 0 ? s->lag_max_ms : NAN;
}

typedef struct chart {
    const char *title, *unit;
    int check; // a check_kind, or NO_CHECK
    measure *lines[LINES];
    const char *names[LINES];
    bool counts, is_share; // the axis has whole numbers; it ends at 100 and need not start at 0
    const char *gap;       // what it means that players had no value
} chart;

static const chart charts[] = {
    {"Input latency",
     "ms",
     CHECK_LATENCY,
     {latency_p99, latency_p50},
     {"p99", "median"},
     .gap = "no answer"},
    {"Snapshots received", "%", CHECK_SNAPSHOTS, {snapshots}, .is_share = true},
    {"Players", "connected", CHECK_JOINED, {players}, .counts = true},
    {"Bots dropped", "so far", CHECK_DROPS, {dropped}, .counts = true},
    {"Honest attacks accepted", "%", CHECK_ACCEPTED, {accepted}, .is_share = true},
    {"Traffic to a player", "B/s", CHECK_DOWN, {down}, .counts = true},
    {"Damage events", "a second", NO_CHECK, {damage}, .counts = false},
    {"Generator lag", "ms, at worst", NO_CHECK, {lag}, .counts = false},
};

// In the chart's unit, or NAN for none.
static double threshold_of(const chart *c, const thresholds *t) {
    double value = 0;
    switch (c->check) {
    case CHECK_DROPS: return (double)t->max_drops;
    case CHECK_LATENCY: value = 1000 * t->max_latency_p99_s; break;
    case CHECK_SNAPSHOTS: value = 100 * t->min_snapshots; break;
    case CHECK_ACCEPTED: value = 100 * t->min_accepted; break;
    case CHECK_DOWN: value = (double)t->max_down_bytes_per_player_s; break;
    default: break;
    }
    return value > 0 ? value : NAN;
}

// ---- Axes. Positions are percentages of the plot, so that its text keeps its size at any width.

typedef struct axis {
    double low, high, step;
} axis;

static double round_step(double least) {
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

// The high end is NAN if the chart has no value.
static axis fit_values(const report *r, const chart *c, double threshold) {
    double least = NAN, most = NAN; // which fmin and fmax pass over
    for (const report_sample *s = r->samples; s < r->samples + r->sample_count; s++) {
        for (int l = 0; l < LINES && c->lines[l]; l++) {
            least = fmin(least, c->lines[l](r, s));
            most = fmax(most, c->lines[l](r, s));
        }
    }
    if (isnan(most)) return (axis){.high = NAN};
    least = c->is_share ? fmin(fmin(least, threshold), 99) : 0;
    most = fmax(fmax(most, threshold), c->is_share ? 100 : 1);
    double step = fmax(round_step((most - least) / MOST_ROWS), c->counts);
    return (axis){step * floor(least / step), step * ceil(most / step - 0.02), step};
}

static double x_of(const report *r, double seconds) {
    return 100 * seconds / run_s(r);
}

static double y_of(const axis *a, double value) {
    return 100 * (a->high - value) / (a->high - a->low);
}

static void print_value_axis(const axis *a, FILE *out) {
    for (long row = 0; row <= lround((a->high - a->low) / a->step); row++) {
        double value = a->low + (double)row * a->step, y = y_of(a, value);
        bool in_thousands = a->step >= 1000 && value > 0;
        fprintf(out, "<line x2='100%%' y1='%.1f%%' y2='%.1f%%'/>", y, y);
        fprintf(out, "<text class='value' x='-6' y='%.1f%%' dy='4'>%g%s</text>\n", y,
                in_thousands ? value / 1000 : value, in_thousands ? "k" : "");
    }
}

static void print_time_axis(const report *r, FILE *out) {
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{1, "s"}, {60, "min"}, {3600, "h"}, {86400, "d"}};
    size_t u = sizeof units / sizeof *units - 1;
    while (u > 0 && run_s(r) < 3 * units[u].seconds) u--;
    double end = run_s(r) / units[u].seconds, step = round_step(end / MOST_COLUMNS);
    for (int column = 0; column * step <= end; column++) {
        fprintf(out, "<text class='time' x='%.1f%%' y='100%%' dy='18'>%g %s</text>\n",
                100 * column * step / end, column * step, units[u].name);
    }
}

// ---- Drawing

// Shades the intervals in which there were players and yet no value. Returns whether there is one.
static bool print_gaps(const report *r, const chart *c, FILE *out) {
    bool any = false;
    for (const report_sample *s = r->samples; c->gap && s < r->samples + r->sample_count; s++) {
        if (!isnan(c->lines[0](r, s)) || !(players(r, s) > 0)) continue;
        fprintf(out, "<rect class='gap' x='%.2f%%' width='%.2f%%' height='100%%'/>",
                x_of(r, start_s(r, s)), x_of(r, length_s(r, s)));
        any = true;
    }
    return any;
}

// Each value is a step across its interval. A line stops where there is none.
static void print_line(const report *r, measure *line, const axis *a, int number, FILE *out) {
    bool drawing = false;
    for (const report_sample *s = r->samples; s < r->samples + r->sample_count; s++) {
        double value = line(r, s), from_s = start_s(r, s);
        if (drawing && isnan(value)) fputs("'/>\n", out);
        if (!drawing && !isnan(value)) fprintf(out, "<polyline class='line%d' points='", number);
        drawing = !isnan(value);
        if (!drawing) continue;
        fprintf(out, "%.2f,%.1f %.2f,%.1f ", x_of(r, from_s), y_of(a, value),
                x_of(r, from_s + length_s(r, s)), y_of(a, value));
    }
    if (drawing) fputs("'/>\n", out);
}

static void print_legend(const chart *c, const check *judged, bool has_threshold, bool has_gap,
                         FILE *out) {
    fputs("<p class='legend'>", out);
    for (int l = 0; l < LINES && c->names[l]; l++)
        fprintf(out, "<span class='line%d'>%s</span>", l + 1, c->names[l]);
    if (has_threshold)
        fprintf(out, "<span class='threshold'>required: %s</span>", judged->required);
    if (has_gap) fprintf(out, "<span class='gap'>%s</span>", c->gap);
    fputs("</p>", out);
}

static void print_chart(const report *r, const chart *c, const check *judged, FILE *out) {
    double threshold = threshold_of(c, &r->limits);
    axis a = fit_values(r, c, threshold);
    if (isnan(a.high)) return;
    bool failed = judged->outcome == CHECK_FAILED;
    fprintf(
        out, "<figure%s><figcaption><span>%s <small>%s</small></span><b>%s%s</b></figcaption>\n",
        failed ? " class='failed'" : "", c->title, c->unit, failed ? "✕ " : "", judged->measured);
    fprintf(out, "<div class='plot'><svg role='img' aria-label='%s over time'>\n", c->title);
    bool has_gap = print_gaps(r, c, out);
    print_value_axis(&a, out);
    print_time_axis(r, out);
    fputs("<svg viewBox='0 0 100 100' preserveAspectRatio='none'>\n", out);
    for (int l = LINES; l-- > 0;)
        if (c->lines[l]) print_line(r, c->lines[l], &a, l + 1, out);
    fputs("</svg>", out);
    if (!isnan(threshold)) {
        fprintf(out, "<line class='threshold' x2='100%%' y1='%.1f%%' y2='%.1f%%'/>",
                y_of(&a, threshold), y_of(&a, threshold));
    }
    fputs("</svg></div>\n", out);
    print_legend(c, judged, !isnan(threshold), has_gap, out);
    fputs("</figure>\n", out);
}

static void print_those(const report *r, bool failed, FILE *out) {
    for (const chart *c = charts; c < charts + sizeof charts / sizeof *charts; c++) {
        check judged = c->check == NO_CHECK ? (check){0} : report_check(r, (check_kind)c->check);
        if ((judged.outcome == CHECK_FAILED) == failed) print_chart(r, c, &judged, out);
    }
}

void charts_print(const report *r, FILE *out) {
    print_those(r, true, out);
    print_those(r, false, out);
}
