#include "trials.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "jobs.h"
#include "math/hash.h"

enum { LEAST_TRIALS_A_JOB = 32, MOST_JOBS_A_ROUTE = 4096 };

typedef struct sums {
    uint64_t hits, trials, trace;
    double damage;
} sums;

typedef struct trial_batch {
    const duel *duel;
    const trial_plan *plan;
    route_script scripts[MAX_ROUTES];
    uint64_t trials_a_job;
    size_t job_count;
    sums *by_job; // added up in order, since a sum of doubles depends on it
    world *worlds[MAX_THREADS];
    atomic_uint_fast64_t done;
} trial_batch;

const char *trials_route_name(const trial_plan *plan, size_t index) {
    uint32_t r = plan->routes[index];
    return r < ROUTE_COUNT ? name_of(&route_names, r) : plan->own[r - ROUTE_COUNT].name;
}

hit_rate hit_rate_of(uint64_t hits, uint64_t trials) {
    const double z = Z_95, n = (double)trials, rate = (double)hits / n;
    double centre = (rate + z * z / (2 * n)) / (1 + z * z / n);
    double half = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    return (hit_rate){
        hits,       trials, rate, hits ? centre - half : 0, hits < trials ? centre + half : 1,
        .damage = 0};
}

double hit_rate_margin(const hit_rate *r) {
    return fmax(r->high - r->rate, r->rate - r->low);
}

static void add(sums *to, sums more) {
    to->hits += more.hits;
    to->trials += more.trials;
    to->trace += more.trace;
    to->damage += more.damage;
}

static void run_job(void *context, size_t index, size_t worker) {
    trial_batch *b = context;
    const trial_plan *plan = b->plan;
    const route_script *script = &b->scripts[index % plan->route_count];
    uint64_t first = index / plan->route_count * b->trials_a_job;
    // A trial's seed is its own, whichever thread plays it and whatever else is in the sweep.
    uint64_t route_seed = hash_mix(hash_mix(plan->seed) + script->number);
    sums all = {0};
    for (uint64_t trial = first; trial < plan->trials && trial < first + b->trials_a_job; trial++) {
        uint64_t seed = hash_mix(route_seed + trial);
        duel_tally t = route_trial(b->duel, b->worlds[worker], script, &plan->person, seed);
        add(&all, (sums){t.hits > 0, 1, hash_u64(seed, t.trace), t.damage});
    }
    b->by_job[index] = all;
    b->done += all.trials;
    if (worker == 0) progress_show(plan->progress, b->done);
}

static hit_rate rate_of(sums s) {
    hit_rate rate = hit_rate_of(s.hits, s.trials);
    rate.damage = s.damage / (double)s.trials;
    return rate;
}

static void sum_up(const trial_batch *b, trial_results *results) {
    sums evading = {0}, all = {0};
    *results = (trial_results){0};
    for (size_t i = 0; i < b->plan->route_count; i++) {
        sums of_route = {0};
        for (size_t job = i; job < b->job_count; job += b->plan->route_count)
            add(&of_route, b->by_job[job]);
        results->by_route[i] = rate_of(of_route);
        add(&all, of_route);
        if (route_evades(b->scripts[i].name)) add(&evading, of_route);
    }
    results->evading = rate_of(evading.trials ? evading : all);
    results->trace = all.trace;
}

bool trials_run(const duel *d, trial_plan *plan, trial_results *results, lockon_error *error) {
    trial_batch b = {.duel = d, .plan = plan, .done = plan->done};
    for (size_t i = 0; i < plan->route_count; i++) {
        uint32_t r = plan->routes[i];
        b.scripts[i] = r < ROUTE_COUNT ? route_script_of((route)r, d) : plan->own[r - ROUTE_COUNT];
    }
    b.trials_a_job = LEAST_TRIALS_A_JOB + plan->trials / MOST_JOBS_A_ROUTE;
    b.job_count = plan->route_count * ((plan->trials + b.trials_a_job - 1) / b.trials_a_job);
    b.by_job = calloc(b.job_count + 1, sizeof *b.by_job);
    if (!b.by_job) return error_fail(error, "out of memory");
    size_t threads = plan->threads < b.job_count ? plan->threads : b.job_count, made = 0;
    for (; made < threads; made++) {
        b.worlds[made] = duel_world(d, error);
        if (!b.worlds[made]) break;
    }
    bool ok = made == threads;
    if (ok) {
        parallel_for(b.job_count, threads, run_job, &b);
        sum_up(&b, results);
        plan->done = b.done;
    }
    while (made) world_destroy(b.worlds[--made]);
    free(b.by_job);
    return ok;
}
