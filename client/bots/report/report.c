#include "report/report.h"

#include <math.h>
#include <string.h>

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

int64_t reason_total(const reason_list *list) {
    int64_t total = 0;
    for (size_t i = 0; i < list->count; i++) total += list->rows[i].count;
    return total;
}

void server_list_add(server_list *list, const char *name) {
    char kept[REPORT_NAME_BYTES];
    text_copy(kept, sizeof kept, name);
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->names[i], kept) == 0) return;
    bool full = list->count == REPORT_SERVERS;
    if (!full) list->count++;
    text_copy(list->names[list->count - 1], sizeof kept, full ? "others" : kept);
}

// A percentile of two sets of inputs is no higher than the higher of theirs, which is the more
// exact figure when they are alike.
static double joint_percentile_ms(const spread *both, double fraction, double a_ms, double b_ms) {
    if (a_ms == 0 || b_ms == 0) return fmax(a_ms, b_ms);
    return fmin(spread_percentile_ms(both, fraction), fmax(a_ms, b_ms));
}

// `share` is the part of the interval of `into` that `from` lasted.
static void add_sample(report_sample *into, const report_sample *from, double share) {
    into->players += from->players * share;
    into->snapshots_expected += from->snapshots_expected;
    into->snapshots_received += from->snapshots_received;
    into->down_bytes += from->down_bytes;
    into->damage_events += from->damage_events;
    into->dropped += from->dropped;
    into->honest_accepted += from->honest_accepted;
    into->honest_refused += from->honest_refused;
    spread_merge(&into->latency, &from->latency);
    into->latency_p50_ms =
        joint_percentile_ms(&into->latency, 0.5, into->latency_p50_ms, from->latency_p50_ms);
    into->latency_p99_ms =
        joint_percentile_ms(&into->latency, 0.99, into->latency_p99_ms, from->latency_p99_ms);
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

void report_delay_samples(report *r, int64_t seconds) {
    while ((seconds >> r->sample_doublings) + (int64_t)r->sample_count > REPORT_SAMPLES)
        double_interval(r);
    size_t by = (size_t)(seconds >> r->sample_doublings);
    memmove(r->samples + by, r->samples, r->sample_count * sizeof *r->samples);
    memset(r->samples, 0, by * sizeof *r->samples);
    r->sample_count += by;
}

double report_share(int64_t part, int64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 1;
}

double report_per_player_second(const report *r, int64_t amount) {
    return r->counts.player_us > 0 ? (double)amount * 1e6 / (double)r->counts.player_us : 0;
}
