// How often an attack hits, over many trials of each route.
#ifndef LAB_TRIALS_H
#define LAB_TRIALS_H

#include "jobs.h"
#include "route.h"

enum { MAX_OWN_ROUTES = 8, MAX_ROUTES = ROUTE_COUNT + MAX_OWN_ROUTES };

_Static_assert(MAX_ROUTES <= 32, "a set of routes has a bit for each");

typedef struct trial_plan {
    uint32_t routes[MAX_ROUTES]; // each a `route`, or ROUTE_COUNT plus an index into `own`
    size_t route_count;
    route_script own[MAX_OWN_ROUTES];
    uint64_t trials; // for each route
    uint64_t seed;
    reflexes person;
    size_t threads;     // has no effect on the result
    progress *progress; // optional
    uint64_t done;      // trials so far, over all calls
} trial_plan;

// Of the route at that place in the plan.
const char *trials_route_name(const trial_plan *plan, size_t index);

#define Z_95 1.959964 // standard deviations that hold 95% of a normal distribution

// The share of trials in which anything hit, with its 95% Wilson interval.
typedef struct hit_rate {
    uint64_t hits, trials;
    double rate, low, high;
    double damage; // the mean of a trial, misses included
} hit_rate;

hit_rate hit_rate_of(uint64_t hits, uint64_t trials);

// The longer side of the interval.
double hit_rate_margin(const hit_rate *r);

typedef struct trial_results {
    hit_rate by_route[MAX_ROUTES]; // in the order of the plan
    hit_rate evading;              // over the routes that evade or, if none does, over all
    uint64_t trace;                // equal if the same hits landed in every trial
} trial_results;

bool trials_run(const duel *d, trial_plan *plan, trial_results *results, lockon_error *error);

#endif
