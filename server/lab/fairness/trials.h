// How often an attack hits, over many trials of each route.
#ifndef LAB_TRIALS_H
#define LAB_TRIALS_H

#include "jobs.h"
#include "route.h"

typedef struct trial_plan {
    route routes[ROUTE_COUNT];
    size_t route_count;
    uint64_t trials; // for each route
    uint64_t seed;
    reflexes person;
    size_t threads;     // has no effect on the result
    progress *progress; // optional
    uint64_t done;      // trials so far, over all calls
} trial_plan;

#define Z_95 1.959964 // standard deviations that hold 95% of a normal distribution

// With its 95% Wilson interval.
typedef struct hit_rate {
    uint64_t hits, trials;
    double rate, low, high;
} hit_rate;

hit_rate hit_rate_of(uint64_t hits, uint64_t trials);

// The longer side of the interval.
double hit_rate_margin(const hit_rate *r);

typedef struct trial_results {
    hit_rate by_route[ROUTE_COUNT]; // in the order of the plan
    hit_rate evading;               // over the routes but `stand`, unless that is the only one
} trial_results;

bool trials_run(const duel *d, trial_plan *plan, trial_results *results, lockon_error *error);

#endif
