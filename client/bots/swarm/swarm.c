#include "bots/swarm.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/error.h"
#include "bot.h"
#include "os/clock.h"

enum {
    SECOND_US = 1000000,
    SHORTEST_SLEEP_US = 500, // so that each wake serves several bots
    LONGEST_SLEEP_US = 20000,
    SPARE_DESCRIPTORS = 16,
};

// Past any of these, the figures say more of the generator than of the server.
static const double most_missed = 0.03, most_median_lag_ms = 8, most_lag_ms = 500;

typedef struct swarm {
    crowd crowd;
    bot *bots;
    int64_t *due_us; // apart from the bots, so that a pass over them stays in the cache
    int64_t started_us, seconds;
    report_counts at_last_second;
    int64_t refused_by_last_second;
} swarm;

static bool allow_sockets(int64_t count, lockon_error *error) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return true;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_max >= (rlim_t)count + SPARE_DESCRIPTORS) return true;
    return error_fail(error, "%lld bots need a socket each, but `ulimit -Hn` is %lld",
                      (long long)count, (long long)files.rlim_max);
}

static bool populate(swarm *s, const plan *p, report *out) {
    size_t count = (size_t)p->players;
    behaviour *dealt = calloc(count, sizeof *dealt);
    s->bots = calloc(count, sizeof *s->bots);
    s->due_us = calloc(count, sizeof *s->due_us);
    s->crowd.plan = p;
    s->crowd.books.report = out;
    s->crowd.shared = client_shared_create();
    s->crowd.atlas = atlas_create();
    s->started_us = clock_monotonic_us();
    bool made = dealt && s->bots && s->due_us && s->crowd.shared && s->crowd.atlas;
    if (made) plan_deal_behaviours(p, dealt);
    for (int64_t i = 0; made && i < p->players; i++) {
        int64_t after_us = (int64_t)(p->ramp_s * 1e6) * i / p->players;
        bot_init(&s->bots[i], &s->crowd, i, dealt[i], s->started_us + after_us);
    }
    free(dealt);
    return made;
}

// Records what has happened since the last second ended.
static report_sample close_second(swarm *s) {
    books *b = &s->crowd.books;
    const report_counts *now = &b->report->counts, *before = &s->at_last_second;
    int64_t refused = reason_total(&b->report->refused_attacks);
    report_sample sample = {
        .players = (double)(now->player_us - before->player_us) / SECOND_US,
        .snapshots_expected = (double)(now->snapshots_expected - before->snapshots_expected),
        .snapshots_received = (double)(now->snapshots_received - before->snapshots_received),
        .down_bytes = (double)(now->down_bytes - before->down_bytes),
        .damage_events = (double)(now->damage_events - before->damage_events),
        .dropped = (double)(now->dropped - before->dropped),
        .honest_accepted = (double)(now->honest_accepted - before->honest_accepted),
        .honest_refused = (double)(refused - s->refused_by_last_second),
        .latency_p50_ms = histogram_percentile_ms(&b->recent_latency, 0.5),
        .latency_p99_ms = histogram_percentile_ms(&b->recent_latency, 0.99),
        .lag_max_ms = (double)b->recent_lag_us / 1000,
    };
    spread_add_histogram(&sample.latency, &b->recent_latency);
    report_add_second(b->report, s->seconds++, &sample);
    b->report->duration_ms = s->seconds * 1000;
    s->refused_by_last_second = refused;
    s->at_last_second = *now;
    b->recent_lag_us = 0;
    memset(&b->recent_latency, 0, sizeof b->recent_latency);
    return sample;
}

// Runs each bot that is due, and returns when the next is.
static int64_t pass(swarm *s, int64_t now_us) {
    int64_t next_us = now_us + LONGEST_SLEEP_US;
    for (int64_t i = 0; i < s->crowd.plan->players; i++) {
        if (s->due_us[i] <= now_us) {
            s->due_us[i] = bot_run(&s->bots[i], now_us);
            now_us = clock_monotonic_us();
        }
        if (s->due_us[i] < next_us) next_us = s->due_us[i];
    }
    return next_us;
}

static bool all_have_tried(const report *r) {
    return r->counts.joined + reason_total(&r->refusals) == r->counts.players;
}

static void run(swarm *s, const swarm_watcher *watcher) {
    crowd *c = &s->crowd;
    const plan *p = c->plan;
    int64_t end_us = INT64_MAX;
    while (c->in_phase[BOT_DONE] < p->players) {
        int64_t now_us = clock_monotonic_us();
        if (end_us == INT64_MAX && p->hold_s > 0 && all_have_tried(c->books.report)) {
            end_us = now_us + (int64_t)(p->hold_s * 1e6);
        }
        if (!c->ending && (now_us >= end_us || *watcher->interrupted)) {
            c->ending = true;
            memset(s->due_us, 0, (size_t)p->players * sizeof *s->due_us);
        }
        int64_t next_us = pass(s, now_us), soonest_us = now_us + SHORTEST_SLEEP_US;
        while (now_us - s->started_us >= (s->seconds + 1) * SECOND_US) {
            report_sample sample = close_second(s);
            if (watcher->each_second) watcher->each_second(c->books.report, &sample);
        }
        clock_sleep_until(next_us > soonest_us ? next_us : soonest_us);
    }
    close_second(s); // the fraction that is left, in which the last bots may have been dropped
    c->books.report->duration_ms = (clock_monotonic_us() - s->started_us) / 1000;
}

static void judge_generator(report *r) {
    double missed = r->counts.frames ? report_share(r->counts.frames_missed, r->counts.frames) : 0;
    double median_ms = histogram_percentile_ms(&r->lag, 0.5);
    double worst_ms = histogram_percentile_ms(&r->lag, 1);
    if (missed <= most_missed && median_ms <= most_median_lag_ms && worst_ms <= most_lag_ms) return;
    lockon_error cause;
    error_set(
        &cause,
        "the generator fell behind: it missed %.1f%% of its frames, and lagged %.0f ms at the "
        "median and %.0f ms at worst",
        100 * missed, median_ms, worst_ms);
    reason_add(&r->invalid, cause.message, 1);
}

bool swarm_run(const plan *p, const swarm_watcher *watcher, report *out, lockon_error *error) {
    if (!allow_sockets(p->players, error)) return false;
    memset(out, 0, sizeof *out);
    out->counts.players = p->players;
    out->started_at_ms = clock_wall_us() / 1000;
    swarm *s = calloc(1, sizeof *s);
    bool made = s && populate(s, p, out);
    if (made) run(s, watcher);
    judge_generator(out);
    if (s) {
        if (s->crowd.shared) client_shared_destroy(s->crowd.shared);
        atlas_destroy(s->crowd.atlas);
        free(s->bots);
        free(s->due_us);
    }
    free(s);
    return made || error_fail(error, "out of memory");
}
