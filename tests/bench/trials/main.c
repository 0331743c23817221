// The processor time of 10,000 trials of a sweep on one core, and of a search for a dodge.
#include <stdio.h>

#include "fairness/escape.h"
#include "fairness/trials.h"
#include "os/clock.h"
#include "scenario/load.h"

enum { TRIALS = 10000, TIMED_ROUTES = ROUTE_BAIT_AND_JUKE + 1 };

static double seconds_since(int64_t start_us) {
    return (double)(clock_thread_cpu_us() - start_us) / 1e6;
}

static bool time_weapon(const duel *d, lockon_error *error) {
    trial_plan plan = {.trials = TRIALS / TIMED_ROUTES, .person = human_reflexes, .threads = 1};
    for (route r = 0; r < (route)TIMED_ROUTES; r++) plan.routes[plan.route_count++] = r;
    trial_results results;
    int64_t start_us = clock_thread_cpu_us();
    if (!trials_run(d, &plan, &results, error)) return false;
    printf("%-14s at %4.1f m: %d trials in %.2f s (%3.0f%% hit); ", d->weapon->name, d->range_m,
           TRIALS, seconds_since(start_us), 100 * results.evading.rate);

    const escape_plan search = {.max_changes = 2,
                                .buttons = ESCAPE_BUTTONS,
                                .step_ticks = 1,
                                .budget = 20000000,
                                .threads = 1};
    escape e;
    start_us = clock_thread_cpu_us();
    if (!escape_search(d, &search, &e, error)) return false;
    printf("%s in %.2f s\n", name_of(&escape_answer_names, e.answer), seconds_since(start_us));
    return true;
}

int main(void) {
    static const char *const weapons[] = {"hornet", "harpoon", "swarmRack", "turnSluggish",
                                          "turnUnlimited"};
    static settings s;
    lockon_error error;
    bool ok = load_arena("turn-rates", NULL, &s, NULL, &error);
    for (size_t i = 0; ok && i < sizeof weapons / sizeof *weapons; i++) {
        duel *d = duel_create(&(duel_plan){&s, weapons[i], NULL, 15}, &error);
        ok = d && time_weapon(d, &error);
        duel_destroy(d);
    }
    return ok ? EXIT_OK : program_fail("bench_trials", EXIT_FAILED, "%s", error.message);
}
