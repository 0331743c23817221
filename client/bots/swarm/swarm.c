// The calling thread plays no bots. It starts the workers, says when the run ends, and sums up.
#include "bots/swarm.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/error.h"
#include "os/clock.h"
#include "os/thread.h"
#include "worker.h"

enum { SECOND_US = 1000000, WATCH_PERIOD_US = 20000, SPARE_DESCRIPTORS = 16 };

typedef struct swarm {
    crowd crowd;
    worker *workers[MAX_PLAN_THREADS];
    int64_t worker_count;
} swarm;

static bool allow_sockets(int64_t count, int64_t threads, lockon_error *error) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return true;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    // A thread has a ring, and a bot that changes its port has two sockets for a moment.
    if (files.rlim_max >= (rlim_t)(count + 2 * threads) + SPARE_DESCRIPTORS) return true;
    return error_fail(error, "%lld bots need a socket each, but `ulimit -Hn` is %lld",
                      (long long)count, (long long)files.rlim_max);
}

// Bots are dealt to the threads in turn, so that each has its share at every point of a ramp.
static bool start_workers(swarm *s, int64_t count) {
    const plan *p = s->crowd.plan;
    behaviour *dealt = calloc((size_t)p->players, sizeof *dealt);
    if (!dealt) return false;
    plan_deal_behaviours(p, dealt);
    for (worker *w; s->worker_count < count; s->workers[s->worker_count++] = w) {
        if (!(w = worker_start(&s->crowd, dealt, s->worker_count, count))) break;
    }
    free(dealt);
    return s->worker_count == count;
}

static bool all_are_done(const swarm *s) {
    for (int64_t i = 0; i < s->worker_count; i++)
        if (!worker_is_done(s->workers[i])) return false;
    return true;
}

static void show_progress(const swarm *s, const swarm_watcher *watcher, int64_t seconds) {
    swarm_progress sum = {.seconds = seconds};
    for (int64_t i = 0; i < s->worker_count; i++) worker_add_progress(s->workers[i], &sum);
    watcher->each_second(&sum);
}

static void watch(swarm *s, const swarm_watcher *watcher) {
    crowd *c = &s->crowd;
    int64_t end_us = INT64_MAX, shown_s = 0;
    while (!all_are_done(s)) {
        int64_t now_us = clock_monotonic_us();
        if (end_us == INT64_MAX && c->plan->hold_s > 0 && c->tried == c->plan->players)
            end_us = now_us + (int64_t)(c->plan->hold_s * 1e6);
        if (now_us >= end_us || *watcher->interrupted) c->ending = true;
        // Late enough for the workers to have closed that second.
        int64_t seconds = (now_us - c->started_us - 2 * WATCH_PERIOD_US) / SECOND_US;
        if (watcher->each_second && seconds > shown_s) show_progress(s, watcher, shown_s = seconds);
        int64_t next_us = now_us + WATCH_PERIOD_US;
        clock_sleep_until(!c->ending && end_us < next_us ? end_us : next_us);
    }
}

bool swarm_run(const plan *p, const swarm_watcher *watcher, report *out, lockon_error *error) {
    int64_t threads = plan_thread_count(p, thread_core_count());
    if (!allow_sockets(p->players, threads, error)) return false;
    memset(out, 0, sizeof *out);
    out->started_at_ms = clock_wall_us() / 1000;
    swarm s = {.crowd = {.plan = p, .atlas = atlas_create(), .started_us = clock_monotonic_us()}};
    bool started = s.crowd.atlas && start_workers(&s, threads);
    if (started) watch(&s, watcher);
    s.crowd.ending = true;
    for (int64_t i = 0; i < s.worker_count; i++) worker_finish(s.workers[i], out);
    atlas_destroy(s.crowd.atlas);
    return started || error_fail(error, "out of memory or threads");
}
