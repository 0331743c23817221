#include "report/print.h"

#include <math.h>
#include <stdarg.h>
#include <time.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/text.h"

// Prints one labelled line. `text` is safe for a terminal, but not yet for markup.
typedef void summary_printer(FILE *out, const char *label, const char *text);

typedef struct writer {
    summary_printer *print;
    FILE *out;
} writer;

PRINTF_LIKE(3, 4) static void line(const writer *w, const char *label, const char *format, ...) {
    char text[2 * REPORT_REASON_BYTES], shown[TEXT_PRINTABLE_BYTES(sizeof text)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    w->print(w->out, label, text_printable(shown, sizeof shown, text));
}

static void reasons(const writer *w, const char *what, const reason_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        line(w, "", "%lld %s: %s", (long long)list->rows[i].count, what, list->rows[i].text);
    }
}

static void share(const writer *w, const char *label, const char *what, int64_t part,
                  int64_t whole) {
    if (whole == 0) return;
    line(w, label, "%lld of %lld %s (%.2f%%)", (long long)part, (long long)whole, what,
         100 * report_share(part, whole));
}

static void play(const writer *w, const report *r) {
    const report_counts *c = &r->counts;
    const histogram *latency = &r->input_latency;
    share(w, "Snapshots", "received", c->snapshots_received, c->snapshots_expected);
    share(w, "Honest attacks", "accepted", c->honest_accepted, c->honest_sent);
    reasons(w, "refused", &r->refused_attacks);
    if (c->busy + c->target_gone + c->too_old > 0) {
        line(w, "Unforeseeable", "%lld busy, %lld targetGone, %lld tooOld", (long long)c->busy,
             (long long)c->target_gone, (long long)c->too_old);
    }
    share(w, "Forged attacks", "accepted", c->forged_accepted, c->forged_sent);
    line(w, "Damage events", "%lld", (long long)c->damage_events);
    line(w, "switchSeq gaps", "%lld", (long long)c->switch_seq_gaps);
    if (c->spectator_events > 0) {
        line(w, "Spectators", "%lld events", (long long)c->spectator_events);
    }
    line(w, "Input latency", "p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms",
         histogram_percentile_ms(latency, 0.5), histogram_percentile_ms(latency, 0.9),
         histogram_percentile_ms(latency, 0.99), histogram_percentile_ms(latency, 1));
    line(w, "Each player", "%.2f kB/s down, %.2f kB/s up",
         report_per_player_second(r, c->down_bytes) / 1000,
         report_per_player_second(r, c->up_bytes) / 1000);
    line(w, "Generator", "missed %lld of %lld frames; lag p99 %.1f ms, max %.1f ms",
         (long long)c->frames_missed, (long long)c->frames, histogram_percentile_ms(&r->lag, 0.99),
         histogram_percentile_ms(&r->lag, 1));
}

static void summary_print(const report *r, const reason_list *failures, summary_printer *print,
                          FILE *out) {
    const writer w = {print, out};
    const report_counts *c = &r->counts;
    line(&w, "Bots", "%lld of %lld joined, %lld dropped, in %.1f s", (long long)c->joined,
         (long long)c->players, (long long)c->dropped, (double)r->duration_ms / 1000);
    reasons(&w, "did not join", &r->refusals);
    reasons(&w, "dropped", &r->drops);
    if (c->rejoins > 0) line(&w, "", "%lld left and were replaced", (long long)c->rejoins);
    if (c->joined > 0) play(&w, r);
    for (size_t i = 0; i < r->ceiling.count; i++) {
        line(&w, i == 0 ? "With more" : "", "%s", r->ceiling.rows[i].text);
    }
    line(&w, "Result", "%s", r->invalid.count ? "INVALID" : failures->count ? "FAILED" : "passed");
    for (size_t i = 0; i < failures->count; i++) line(&w, "", "%s", failures->rows[i].text);
}

static void print_plain(FILE *out, const char *label, const char *text) {
    fprintf(out, "%-16s%s\n", label, text);
}

void report_print_text(const report *r, const reason_list *failures, FILE *out) {
    summary_print(r, failures, print_plain, out);
}

// ---- The page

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
