#include "report/print.h"

#include <stdarg.h>

#include "base/error.h"
#include "base/text.h"
#include "report/verdict.h"

typedef struct writer {
    figure_printer *print;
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

static void port_changes(const writer *w, const report *r) {
    share(w, "Port changes", "followed", r->outage.total, r->counts.port_changes);
    if (r->outage.total == 0) return;
    line(w, "", "play resumed after p50 %.1f ms, max %.1f ms",
         histogram_percentile_ms(&r->outage, 0.5), histogram_percentile_ms(&r->outage, 1));
}

static void play(const writer *w, const report *r) {
    const report_counts *c = &r->counts;
    const histogram *latency = &r->input_latency;
    share(w, "Snapshots", "received", c->snapshots_received, c->snapshots_expected);
    share(w, "Honest attacks", "accepted", c->honest_accepted, c->honest_sent);
    reasons(w, "refused", &r->refused_attacks);
    if (c->busy + c->target_gone + c->too_old + c->jammed > 0) {
        line(w, "Unforeseeable", "%lld busy, %lld targetGone, %lld tooOld, %lld jammed",
             (long long)c->busy, (long long)c->target_gone, (long long)c->too_old,
             (long long)c->jammed);
    }
    share(w, "Forged attacks", "accepted", c->forged_accepted, c->forged_sent);
    line(w, "Damage events", "%lld", (long long)c->damage_events);
    line(w, "switchSeq gaps", "%lld", (long long)c->switch_seq_gaps);
    if (c->spectator_events > 0) {
        line(w, "Spectators", "%lld events", (long long)c->spectator_events);
    }
    if (latency->total == 0) {
        line(w, "Input latency", "no input was answered");
    } else {
        line(w, "Input latency", "p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms",
             histogram_percentile_ms(latency, 0.5), histogram_percentile_ms(latency, 0.9),
             histogram_percentile_ms(latency, 0.99), histogram_percentile_ms(latency, 1));
    }
    if (c->port_changes > 0) port_changes(w, r);
    line(w, "Each player", "%.2f kB/s down, %.2f kB/s up",
         report_per_player_second(r, c->down_bytes) / 1000,
         report_per_player_second(r, c->up_bytes) / 1000);
    line(w, "Generator",
         "missed %lld of %lld frames on %lld thread%s; lag p99 %.1f ms, max %.1f ms",
         (long long)c->frames_missed, (long long)c->frames, (long long)c->threads,
         c->threads == 1 ? "" : "s", histogram_percentile_ms(&r->lag, 0.99),
         histogram_percentile_ms(&r->lag, 1));
}

void report_print_figures(const report *r, figure_printer *print, FILE *out) {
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
}

static void print_plain(FILE *out, const char *label, const char *text) {
    fprintf(out, "%-16s%s\n", label, text);
}

void report_print_text(const report *r, FILE *out) {
    const writer w = {print_plain, out};
    report_print_figures(r, print_plain, out);
    reason_list failures = report_failures(r);
    line(&w, "Result", "%s", r->invalid.count ? "INVALID" : failures.count ? "FAILED" : "passed");
    for (size_t i = 0; i < failures.count; i++) line(&w, "", "%s", failures.rows[i].text);
}
