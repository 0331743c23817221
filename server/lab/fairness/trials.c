#include "trials.h"

#include <stdatomic.h>

#include "jobs.h"
#include "math/hash.h"

enum { TRIALS_PER_JOB = 32 };

typedef struct trial_batch {
    const duel *duel;
    const trial_plan *plan;
    world *worlds[MAX_THREADS];
    atomic_uint_fast64_t hits[ROUTE_COUNT], done;
} trial_batch;

hit_rate hit_rate_of(uint64_t hits, uint64_t trials) {
    const double z = Z_95, n = (double)trials, rate = (double)hits / n;
    double centre = (rate + z * z / (2 * n)) / (1 + z * z / n);
    double half = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    return (hit_rate){hits, trials, rate, hits ? centre - half : 0,
                      hits < trials ? centre + half : 1};
}

double hit_rate_margin(const hit_rate *r) {
    return fmax(r->high - r->rate, r->rate - r->low);
}

static void run_job(void *context, size_t index, size_t worker) {
    trial_batch *b = context;
    const trial_plan *plan = b->plan;
    size_t column = index % plan->route_count;
    route r = plan->routes[column];
    uint64_t first = index / plan->route_count * TRIALS_PER_JOB, trial = first, hits = 0;
    // A trial's seed is its own, whichever thread plays it and whatever else is in the sweep.
    uint64_t route_seed = hash_mix(hash_mix(plan->seed) + r);
    for (; trial < plan->trials && trial < first + TRIALS_PER_JOB; trial++)
        hits +=
            route_trial(b->duel, b->worlds[worker], r, &plan->person, hash_mix(route_seed + trial));
    b->hits[column] += hits;
    b->done += trial - first;
    if (worker == 0) progress_show(plan->progress, b->done);
}

bool trials_run(const duel *d, trial_plan *plan, trial_results *results, lockon_error *error) {
    trial_batch b = {.duel = d, .plan = plan, .done = plan->done};
    size_t jobs = plan->route_count * ((plan->trials + TRIALS_PER_JOB - 1) / TRIALS_PER_JOB);
    size_t threads = plan->threads < jobs ? plan->threads : jobs, made = 0;
    for (; made < threads; made++) {
        b.worlds[made] = duel_world(d, error);
        if (!b.worlds[made]) break;
    }
    bool ok = made == threads;
    if (ok) parallel_for(jobs, threads, run_job, &b);
    while (made) world_destroy(b.worlds[--made]);
    if (!ok) return false;

    uint64_t hits = 0, trials = 0;
    for (size_t i = 0; i < plan->route_count; i++) {
        results->by_route[i] = hit_rate_of(b.hits[i], plan->trials);
        if (plan->routes[i] == ROUTE_STAND && plan->route_count > 1) continue;
        hits += b.hits[i];
        trials += plan->trials;
    }
    results->evading = hit_rate_of(hits, trials);
    plan->done = b.done;
    return true;
}
