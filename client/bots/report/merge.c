#include "report/merge.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "math/hash.h"

// A run is at its full load while it has this share of its most players.
static const double full_load = 0.9;

// Of the longest part's time at full load, all parts must have been at theirs for this share.
static const double least_overlap = 2.0 / 3;

// From figures that every version of a report has, so that a file needs no id of its own. An id
// is stored in merged reports, so it must never come out differently.
static int64_t fingerprint(const report *r) {
    const report_counts *c = &r->counts;
    const int64_t figures[] = {r->started_at_ms, r->duration_ms, c->players, c->down_bytes,
                               c->up_bytes,      c->player_us,   c->frames,  r->input_latency.total,
                               r->lag.total};
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        hash = hash_mix(hash ^ (uint64_t)figures[i]);
    return (int64_t)(hash % (uint64_t)REPORT_MAX_COUNT);
}

// A sample is an average, so the ramp may have ended in the one before the first that is full.
static int64_t ramp_ms(const report *r) {
    double most = 0;
    for (size_t i = 0; i < r->sample_count; i++) most = fmax(most, r->samples[i].players);
    size_t before = 0;
    while (before + 1 < r->sample_count && r->samples[before + 1].players < full_load * most)
        before++;
    int64_t ms = ((int64_t)before << r->sample_doublings) * 1000;
    return ms < r->duration_ms ? ms : r->duration_ms;
}

static report_part as_part(const report *r) {
    report_part part = {
        .id = fingerprint(r),
        .from_ms = r->started_at_ms + ramp_ms(r),
        .until_ms = r->started_at_ms + r->duration_ms,
        .players = r->counts.players,
        .latency_p99_us = llround(1000 * histogram_percentile_ms(&r->input_latency, 0.99)),
        .failed = r->failed_parts.count > 0 || r->invalid.count > 0,
    };
    memcpy(part.name, r->name, sizeof part.name);
    return part;
}

typedef struct overlap {
    double shared_s, longest_s;
} overlap;

static overlap measure_overlap(const report *r) {
    int64_t from_ms = 0, until_ms = INT64_MAX, longest_ms = 0;
    for (const report_part *p = r->parts; p < r->parts + r->part_count; p++) {
        if (p->from_ms > from_ms) from_ms = p->from_ms;
        if (p->until_ms < until_ms) until_ms = p->until_ms;
        if (p->until_ms - p->from_ms > longest_ms) longest_ms = p->until_ms - p->from_ms;
    }
    return (overlap){(double)(until_ms - from_ms) / 1000, (double)longest_ms / 1000};
}

static bool suffices(overlap o) {
    return o.shared_s >= least_overlap * o.longest_s;
}

static void note_apart(report *r, overlap o) {
    char cause[REPORT_REASON_BYTES] = "its parts did not run at the same time";
    if (o.shared_s > 0) {
        snprintf(cause, sizeof cause,
                 "its parts overlap at full load for only %.1f s of %.1f s; give them the same "
                 "--start-at, --ramp and --duration",
                 o.shared_s, o.longest_s);
    }
    reason_add(&r->invalid, cause, 1);
}

static bool has_part(const report *r, int64_t id) {
    for (size_t i = 0; i < r->part_count; i++)
        if (r->parts[i].id == id) return true;
    return false;
}

static bool refuse(report *r, const char *cause) {
    reason_add(&r->invalid, cause, 1);
    return false;
}

// Adds the runs of `from` to those of `into`, which is invalid if they did not bear their load
// together. False, with the cause noted, if the figures of `from` must not be added at all.
static bool add_parts(report *into, const report *from) {
    if (into->part_count == 0) into->parts[into->part_count++] = as_part(into);
    const report_part single = as_part(from), *added = from->part_count ? from->parts : &single;
    size_t count = from->part_count ? from->part_count : 1;
    for (size_t i = 0; i < count; i++)
        if (has_part(into, added[i].id)) return refuse(into, "the same run was given twice");
    _Static_assert(REPORT_PARTS == 1024, "the message names it");
    if (into->part_count + count > REPORT_PARTS)
        return refuse(into, "it has more than 1,024 parts");

    bool sufficed = suffices(measure_overlap(into));
    for (size_t i = 0; i < count; i++) into->parts[into->part_count++] = added[i];
    overlap now = measure_overlap(into);
    if (sufficed && !suffices(now)) note_apart(into, now);
    return true;
}

static void merge_reasons(reason_list *into, const reason_list *from) {
    for (size_t i = 0; i < from->count; i++) {
        reason_add(into, from->rows[i].text, from->rows[i].count);
    }
}

static int64_t seconds_between(int64_t earlier_ms, int64_t later_ms) {
    return (later_ms - earlier_ms + 500) / 1000;
}

static void add_samples(report *into, const report *part, int64_t first_second) {
    for (size_t i = 0; i < part->sample_count; i++) {
        report_add_interval(into, first_second + ((int64_t)i << part->sample_doublings),
                            part->sample_doublings, &part->samples[i]);
    }
}

static void start_earlier(report *r, int64_t started_at_ms) {
    report_delay_samples(r, seconds_between(started_at_ms, r->started_at_ms));
    r->duration_ms += r->started_at_ms - started_at_ms;
    r->started_at_ms = started_at_ms;
}

static double higher_or_none(double a, double b) {
    return a == 0 || b == 0 ? 0 : fmax(a, b);
}

// To what the whole must reach if each part reaches its own.
static void loosen(thresholds *t, const thresholds *other) {
    t->max_down_bytes_per_player_s = (int64_t)higher_or_none(
        (double)t->max_down_bytes_per_player_s, (double)other->max_down_bytes_per_player_s);
    t->min_snapshots = fmin(t->min_snapshots, other->min_snapshots);
    t->min_accepted = fmin(t->min_accepted, other->min_accepted);
    t->max_latency_p99_s = higher_or_none(t->max_latency_p99_s, other->max_latency_p99_s);
}

void report_set_thresholds(report *whole, const thresholds *given) {
    thresholds *t = &whole->limits;
    t->max_drops = given->max_drops;
    if (given->max_down_bytes_per_player_s > 0)
        t->max_down_bytes_per_player_s = given->max_down_bytes_per_player_s;
    if (given->min_snapshots > 0) t->min_snapshots = given->min_snapshots;
    if (given->min_accepted > 0) t->min_accepted = given->min_accepted;
    if (given->max_latency_p99_s > 0) t->max_latency_p99_s = given->max_latency_p99_s;
}

static void add_figures(report *into, const report *part) {
#define ADD(field, object, key) into->counts.field += part->counts.field;
    REPORT_COUNTS(ADD)
    merge_reasons(&into->invalid, &part->invalid);
    merge_reasons(&into->failed_parts, &part->failed_parts);
    merge_reasons(&into->refusals, &part->refusals);
    merge_reasons(&into->drops, &part->drops);
    merge_reasons(&into->refused_attacks, &part->refused_attacks);
    histogram_merge(&into->input_latency, &part->input_latency);
    histogram_merge(&into->lag, &part->lag);
    histogram_merge(&into->outage, &part->outage);
}

void report_add_thread(report *run, const report *thread) {
    if (thread->duration_ms > run->duration_ms) run->duration_ms = thread->duration_ms;
    add_samples(run, thread, 0);
    add_figures(run, thread);
    run->counts.threads++;
}

void report_merge(report *into, const report *part) {
    if (into->counts.players == 0) {
        *into = *part;
        return;
    }
    if (!add_parts(into, part)) return;
    int64_t part_end_ms = part->started_at_ms + part->duration_ms;
    if (part->started_at_ms < into->started_at_ms) start_earlier(into, part->started_at_ms);
    if (part_end_ms > into->started_at_ms + into->duration_ms) {
        into->duration_ms = part_end_ms - into->started_at_ms;
    }
    add_samples(into, part, seconds_between(into->started_at_ms, part->started_at_ms));
    loosen(&into->limits, &part->limits);
    for (size_t i = 0; i < part->servers.count; i++)
        server_list_add(&into->servers, part->servers.names[i]);
    add_figures(into, part);
}
