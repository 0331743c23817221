#include "parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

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
    batch b = {.next_worker = 1, .count = count, .job = job, .context = context};
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&others[started], NULL, start_worker, &b) == 0)
        started++;
    work(&b, 0);
    while (started) pthread_join(others[--started], NULL);
}
