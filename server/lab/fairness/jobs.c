#include "jobs.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "os/clock.h"

typedef struct batch {
    atomic_size_t next_index, next_worker;
    size_t count;
    void (*job)(void *, size_t, size_t);
    void *context;
} batch;

size_t parallel_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
    return CPU_COUNT(&allowed) < MAX_THREADS ? (size_t)CPU_COUNT(&allowed) : MAX_THREADS;
}

static void work(batch *b, size_t worker) {
    for (size_t index; (index = b->next_index++) < b->count;) b->job(b->context, index, worker);
}

static void *start_worker(void *argument) {
    batch *b = argument;
    work(b, b->next_worker++);
    return NULL;
}

void parallel_for(size_t count, size_t threads, void (*job)(void *, size_t, size_t),
                  void *context) {
    assert(threads <= MAX_THREADS);
    batch b = {.next_worker = 1, .count = count, .job = job, .context = context};
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&others[started], NULL, start_worker, &b) == 0)
        started++;
    work(&b, 0);
    while (started) pthread_join(others[--started], NULL);
}

enum { QUIET_US = 500000, TERMINAL_INTERVAL_US = 100000, LOG_INTERVAL_US = 5000000 };

void progress_show(progress *p, uint64_t done) {
    if (!p) return;
    int64_t now_us = clock_monotonic_us();
    if (!p->next_us) p->next_us = now_us + QUIET_US;
    if (now_us < p->next_us) return;
    p->drawn = isatty(STDERR_FILENO);
    p->next_us = now_us + (p->drawn ? TERMINAL_INTERVAL_US : LOG_INTERVAL_US);
    fprintf(stderr, "%s%" PRIu64 " of %" PRIu64 " %s (%.0f%%)%s", p->drawn ? "\r" : "", done,
            p->total, p->unit, 100.0 * (double)done / (double)p->total, p->drawn ? "\033[K" : "\n");
}

void progress_clear(progress *p) {
    if (!p || !p->drawn) return;
    fputs("\r\033[K", stderr);
    p->drawn = false;
}
