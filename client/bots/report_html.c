// A report as one page that needs no script and no other file.
#include <math.h>
#include <time.h>

#include "base/embedded.h"
#include "summary.h"

extern const embedded_file report_page[];

enum { LEFT = 44, TOP = 12, WIDTH = 306, HEIGHT = 140, DIVISIONS = 4 };

typedef double measure(const report_sample *s, double interval_s);

#define MEASURE(name, expression) \
    static double name(const report_sample *s, double interval_s) { \
        (void)interval_s; \
        return expression; \
    }

MEASURE(players, s->players)
MEASURE(latency_p50, s->latency_p50_ms)
MEASURE(latency_p99, s->latency_p99_ms)
MEASURE(lag, s->lag_max_ms)
MEASURE(damage, s->damage_events / interval_s)
MEASURE(snapshots, s->snapshots_received / fmax(s->players, 1) / interval_s)
MEASURE(snapshots_due, s->snapshots_expected / fmax(s->players, 1) / interval_s)
MEASURE(down_kb, s->down_bytes / fmax(s->players, 1) / interval_s / 1000)

typedef struct chart {
    const char *title, *note;
    measure *lines[2];
} chart;

static const chart charts[] = {
    {"Players", "connected", {players}},
    {"Input latency", "ms; median, p99 dashed", {latency_p50, latency_p99}},
    {"Snapshots", "a player a second; expected dashed", {snapshots, snapshots_due}},
    {"Traffic down", "kB a player a second", {down_kb}},
    {"Damage events", "a second", {damage}},
    {"Generator lag", "ms, worst", {lag}},
};

// The least round number, times DIVISIONS, that is at least `most`.
static double axis_end(double most) {
    double step = fmax(most, 1) / DIVISIONS, power = pow(10, floor(log10(step)));
    static const double multiples[] = {1, 2, 2.5, 5, 10};
    const double *multiple = multiples;
    while (*multiple < 10 && *multiple * power < step) multiple++;
    return *multiple * power * DIVISIONS;
}

static void print_axes(double end_s, double top, FILE *out) {
    for (int i = 0; i <= DIVISIONS; i++) {
        int x = LEFT + WIDTH * i / DIVISIONS, y = TOP + HEIGHT - HEIGHT * i / DIVISIONS;
        fprintf(out, "<line x1='%d' x2='%d' y1='%d' y2='%d'/>", LEFT, LEFT + WIDTH, y, y);
        fprintf(out, "<text x='%d' y='%d' text-anchor='end'>%g</text>", LEFT - 6, y + 4,
                top * i / DIVISIONS);
        fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>%g s</text>\n", x, TOP + HEIGHT + 18,
                end_s * i / DIVISIONS);
    }
}

static void print_chart(const report *r, const chart *c, FILE *out) {
    double interval_s = ldexp(1, (int)r->sample_doublings), most = 0;
    for (size_t i = 0; i < r->sample_count; i++) {
        for (int l = 0; l < 2 && c->lines[l]; l++) {
            most = fmax(most, c->lines[l](&r->samples[i], interval_s));
        }
    }
    double top = axis_end(most), end_s = axis_end((double)r->sample_count * interval_s);
    fprintf(out, "<figure><figcaption>%s <small>%s</small></figcaption>\n", c->title, c->note);
    fprintf(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s over time'>\n",
            LEFT + WIDTH + 16, TOP + HEIGHT + 24, c->title);
    print_axes(end_s, top, out);
    for (int l = 0; l < 2 && c->lines[l]; l++) {
        fputs("<polyline points='", out);
        for (size_t i = 0; i < r->sample_count; i++) {
            fprintf(out, "%.1f,%.1f ", LEFT + WIDTH * ((double)i + 0.5) * interval_s / end_s,
                    TOP + HEIGHT * (1 - c->lines[l](&r->samples[i], interval_s) / top));
        }
        fputs("'/>\n", out);
    }
    fputs("</svg></figure>\n", out);
}

static void print_row(FILE *out, const char *label, const char *text) {
    fprintf(out, "<tr><th>%s<td>", label);
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&') {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
    fputc('\n', out);
}

void report_print_html(const report *r, const reason_list *failures, FILE *out) {
    char date[64] = "";
    struct tm parts;
    time_t started = (time_t)(r->started_at_ms / 1000);
    if (gmtime_r(&started, &parts)) strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", &parts);
    fprintf(out, "%s<p>%s</p>\n<table>\n", report_page[0].bytes, date);
    summary_print(r, failures, print_row, out);
    fputs("</table>\n<div class='charts'>\n", out);
    for (size_t i = 0; i < sizeof charts / sizeof *charts; i++) print_chart(r, &charts[i], out);
    fputs("</div>\n</html>\n", out);
}
