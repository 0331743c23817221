#include "worker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"
#include "bot.h"
#include "os/clock.h"
#include "os/thread.h"
#include "report/merge.h"
#include "report/verdict.h"

enum {
    SECOND_US = 1000000,
    SHORTEST_SLEEP_US = 500, // so that each wake serves several bots
    LONGEST_SLEEP_US = 20000,
};

struct worker {
    crowd *crowd;
    workspace space;
    bot *bots;
    int64_t *due_us; // apart from the bots, so that a pass over them stays in the cache
    size_t count;

    report report;
    int64_t seconds;
    report_counts at_last_second;
    int64_t refused_by_last_second;

    pthread_t thread;
    atomic_bool done;
    pthread_mutex_t lock; // of `progress`
    swarm_progress progress;
};

static void publish(worker *w, const report_sample *second) {
    const report_counts *counts = &w->report.counts;
    pthread_mutex_lock(&w->lock);
    w->progress = (swarm_progress){.dropped = counts->dropped,
                                   .snapshots_expected = counts->snapshots_expected,
                                   .snapshots_received = counts->snapshots_received,
                                   .players = second->players,
                                   .down_bytes = second->down_bytes,
                                   .latency_p99_ms = second->latency_p99_ms};
    pthread_mutex_unlock(&w->lock);
}

void worker_add_progress(worker *w, swarm_progress *sum) {
    pthread_mutex_lock(&w->lock);
    swarm_progress own = w->progress;
    pthread_mutex_unlock(&w->lock);
    sum->dropped += own.dropped;
    sum->snapshots_expected += own.snapshots_expected;
    sum->snapshots_received += own.snapshots_received;
    if (worker_is_done(w)) return;
    sum->players += own.players;
    sum->down_bytes += own.down_bytes;
    sum->latency_p99_ms = fmax(sum->latency_p99_ms, own.latency_p99_ms);
}

// Records what has happened since the last second ended.
static void close_second(worker *w) {
    books *b = &w->space.books;
    const report_counts *now = &b->report->counts, *before = &w->at_last_second;
    int64_t refused = reason_total(&b->report->refused_attacks);
    report_sample sample = {
        .players = (double)(now->player_us - before->player_us) / SECOND_US,
        .snapshots_expected = (double)(now->snapshots_expected - before->snapshots_expected),
        .snapshots_received = (double)(now->snapshots_received - before->snapshots_received),
        .down_bytes = (double)(now->down_bytes - before->down_bytes),
        .damage_events = (double)(now->damage_events - before->damage_events),
        .dropped = (double)(now->dropped - before->dropped),
        .honest_accepted = (double)(now->honest_accepted - before->honest_accepted),
        .honest_refused = (double)(refused - w->refused_by_last_second),
        .latency_p50_ms = histogram_percentile_ms(&b->recent_latency, 0.5),
        .latency_p99_ms = histogram_percentile_ms(&b->recent_latency, 0.99),
        .lag_max_ms = (double)b->recent_lag_us / 1000,
    };
    spread_add_histogram(&sample.latency, &b->recent_latency);
    report_add_second(b->report, w->seconds++, &sample);
    w->refused_by_last_second = refused;
    w->at_last_second = *now;
    b->recent_lag_us = 0;
    memset(&b->recent_latency, 0, sizeof b->recent_latency);
    publish(w, &sample);
}

// While one bot runs, the memory of the next few is on its way.
static void run_batch(worker *w, const size_t *due, int count, int64_t now_us) {
    for (int i = 0; i < count; i++) prefetch(&w->bots[due[i]], offsetof(bot, pilot));
    for (int i = 0; i < count; i++) bot_queue_read(&w->bots[due[i]], now_us);
    ring_run(w->space.ring);
    for (int turn = -BOT_PREFETCH_DEPTHS; turn < count; turn++) {
        for (int depth = 0; depth < BOT_PREFETCH_DEPTHS; depth++) {
            int ahead = turn + BOT_PREFETCH_DEPTHS - depth;
            if (ahead >= 0 && ahead < count) bot_prefetch(&w->bots[due[ahead]], depth);
        }
        if (turn >= 0) w->due_us[due[turn]] = bot_run(&w->bots[due[turn]], clock_monotonic_us());
    }
    ring_run(w->space.ring);
}

// Runs each bot that is due, and returns when the next is: INT64_MAX once all have left.
static int64_t pass(worker *w, int64_t now_us) {
    size_t due[RING_MOST_READERS];
    for (size_t i = 0; i < w->count; now_us = clock_monotonic_us()) {
        int count = 0;
        for (; i < w->count && count < RING_MOST_READERS; i++)
            if (w->due_us[i] <= now_us) due[count++] = i;
        run_batch(w, due, count, now_us);
    }
    int64_t next_us = INT64_MAX;
    for (size_t i = 0; i < w->count; i++)
        if (w->due_us[i] < next_us) next_us = w->due_us[i];
    return next_us;
}

static void *run(void *context) {
    worker *w = context;
    for (;;) {
        int64_t now_us = clock_monotonic_us();
        if (!w->space.ending && w->crowd->ending) {
            w->space.ending = true;
            memset(w->due_us, 0, w->count * sizeof *w->due_us);
        }
        int64_t next_us = pass(w, now_us);
        while (now_us - w->crowd->started_us >= (w->seconds + 1) * SECOND_US) close_second(w);
        if (next_us == INT64_MAX) break;
        if (next_us < now_us + SHORTEST_SLEEP_US) next_us = now_us + SHORTEST_SLEEP_US;
        if (next_us > now_us + LONGEST_SLEEP_US) next_us = now_us + LONGEST_SLEEP_US;
        clock_sleep_until(next_us);
    }
    close_second(w); // the fraction that is left, in which the last bots may have been dropped
    w->report.duration_ms = (clock_monotonic_us() - w->crowd->started_us) / 1000;
    w->done = true;
    return NULL;
}

static void destroy(worker *w) {
    client_shared_destroy(w->space.shared);
    ring_destroy(w->space.ring);
    navigator_free(&w->space.navigator);
    pthread_mutex_destroy(&w->lock);
    free(w->bots);
    free(w->due_us);
    free(w);
}

worker *worker_start(crowd *c, const behaviour *dealt, int64_t first, int64_t stride) {
    const plan *p = c->plan;
    worker *w = calloc(1, sizeof *w);
    if (!w) return NULL;
    pthread_mutex_init(&w->lock, NULL);
    w->crowd = c;
    w->count = (size_t)((p->players - first + stride - 1) / stride);
    w->bots = calloc(w->count, sizeof *w->bots);
    w->due_us = calloc(w->count, sizeof *w->due_us);
    w->space.shared = client_shared_create();
    w->space.ring = ring_create(w->count);
    w->space.books.report = &w->report;
    w->space.navigator.atlas = c->atlas;
    w->report.counts.players = (int64_t)w->count;
    if (w->bots && w->due_us && w->space.shared) {
        for (int64_t i = first; i < p->players; i += stride)
            bot_init(&w->bots[i / stride], c, &w->space, (unsigned)(i / stride), i, dealt[i]);
        if (thread_start(&w->thread, "bots", run, w)) return w;
    }
    destroy(w);
    return NULL;
}

bool worker_is_done(worker *w) {
    return w->done;
}

void worker_finish(worker *w, report *whole) {
    pthread_join(w->thread, NULL);
    report_judge_generator(&w->report);
    report_add_thread(whole, &w->report);
    destroy(w);
}
