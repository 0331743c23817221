#include "report/report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

void reason_add(reason_list *list, const char *text, int64_t count) {
    char kept[REPORT_REASON_BYTES];
    text_copy(kept, sizeof kept, text);
    size_t i = 0;
    while (i < list->count && strcmp(list->rows[i].text, kept) != 0) i++;
    if (i >= REPORT_REASONS - 1) {
        i = REPORT_REASONS - 1;
        text_copy(kept, sizeof kept, "other");
    }
    if (i == list->count) text_copy(list->rows[list->count++].text, sizeof kept, kept);
    list->rows[i].count += count;
}

// `share` is the part of the interval of `into` that `from` lasted.
static void add_sample(report_sample *into, const report_sample *from, double share) {
    into->players += from->players * share;
    into->snapshots_expected += from->snapshots_expected;
    into->snapshots_received += from->snapshots_received;
    into->down_bytes += from->down_bytes;
    into->damage_events += from->damage_events;
    into->latency_p50_ms = fmax(into->latency_p50_ms, from->latency_p50_ms);
    into->latency_p99_ms = fmax(into->latency_p99_ms, from->latency_p99_ms);
    into->lag_max_ms = fmax(into->lag_max_ms, from->lag_max_ms);
}

static void double_interval(report *r) {
    for (size_t i = 0; i < r->sample_count; i++) {
        report_sample moved = r->samples[i];
        r->samples[i] = (report_sample){0};
        add_sample(&r->samples[i / 2], &moved, 0.5);
    }
    r->sample_count = (r->sample_count + 1) / 2;
    r->sample_doublings++;
}

void report_add_interval(report *r, int64_t second, int64_t doublings, const report_sample *s) {
    while (r->sample_doublings < doublings || second >> r->sample_doublings >= REPORT_SAMPLES) {
        double_interval(r);
    }
    size_t index = (size_t)(second >> r->sample_doublings);
    add_sample(&r->samples[index], s, ldexp(1, (int)(doublings - r->sample_doublings)));
    if (index >= r->sample_count) r->sample_count = index + 1;
}

void report_add_second(report *r, int64_t second, const report_sample *sample) {
    report_add_interval(r, second, 0, sample);
}

double report_share(int64_t part, int64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 1;
}

double report_per_player_second(const report *r, int64_t amount) {
    return r->counts.player_us > 0 ? (double)amount * 1e6 / (double)r->counts.player_us : 0;
}

PRINTF_LIKE(3, 4) static void fail_if(reason_list *failures, bool failed, const char *format, ...) {
    if (!failed) return;
    char text[2 * REPORT_REASON_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    reason_add(failures, text, 1);
}

static const char *commonest(const reason_list *list) {
    size_t best = 0;
    for (size_t i = 1; i < list->count; i++) {
        if (list->rows[i].count > list->rows[best].count) best = i;
    }
    return list->count > 0 ? list->rows[best].text : "the run ended first";
}

static bool has_reason(const reason_list *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->rows[i].text, text) == 0) return true;
    return false;
}

// A part was judged by its own thresholds, and the figures of the others must not dilute that.
static void add_failed_parts(reason_list *failures, const reason_list *parts) {
    static const char label[] = "a part failed: ";
    for (size_t i = 0; i < parts->count; i++) {
        const char *cause = parts->rows[i].text;
        bool labelled = strncmp(cause, label, strlen(label)) == 0; // by an earlier merge
        fail_if(failures, !has_reason(failures, cause), "%s%s", labelled ? "" : label, cause);
    }
}

reason_list report_failures(const report *r, const thresholds *limits) {
    const report_counts *c = &r->counts;
    double snapshots = report_share(c->snapshots_received, c->snapshots_expected);
    double accepted = report_share(c->honest_accepted, c->honest_sent);
    double latency_ms = histogram_percentile_ms(&r->input_latency, 0.99);
    double bytes = report_per_player_second(r, c->down_bytes);
    double max_latency_ms = limits->max_latency_p99_s * 1000;
    double max_bytes = (double)limits->max_down_bytes_per_player_s;

    reason_list f = {0};
    fail_if(&f, c->forged_accepted > 0, "%lld forged attacks were accepted",
            (long long)c->forged_accepted);
    fail_if(&f, c->joined < c->players, "%lld of %lld bots did not join: %s",
            (long long)(c->players - c->joined), (long long)c->players, commonest(&r->refusals));
    fail_if(&f, c->dropped > limits->max_drops, "%lld bots were dropped: %s", (long long)c->dropped,
            commonest(&r->drops));
    fail_if(&f, r->invalid.count > 0, "the run is invalid: %s", commonest(&r->invalid));
    fail_if(&f, c->switch_seq_gaps > 0, "%lld gaps in switchSeq", (long long)c->switch_seq_gaps);
    fail_if(&f, snapshots < limits->min_snapshots, "%.2f%% of snapshots arrived, under %g%%",
            100 * snapshots, 100 * limits->min_snapshots);
    fail_if(&f, accepted < limits->min_accepted,
            "%.2f%% of honest attacks were accepted, under %g%%", 100 * accepted,
            100 * limits->min_accepted);
    fail_if(&f, max_latency_ms > 0 && latency_ms > max_latency_ms,
            "the 99th percentile of input latency is %.1f ms, over %g ms", latency_ms,
            max_latency_ms);
    fail_if(&f, max_bytes > 0 && bytes > max_bytes, "a player receives %.0f B/s, over %.0f", bytes,
            max_bytes);
    add_failed_parts(&f, &r->failed_parts);
    return f;
}
