// Plays seeded matches under random faults, then heals the network and requires every client to
// converge.
#include <stdio.h>

#include "math/hash.h"
#include "netsim.h"
#include "os/flags.h"

enum { FAULTY_SPELLS = 8 };

static const char *const arenas[] = {
    YARD,
    YARD "targeting: {default: {lockTime: 200 ms, soft: always}}\n",
    YARD "tickRate: 30\n",
    YARD "tickRate: 128\n",
    YARD "network: {snapshotRate: 20}\n",
    YARD "match: {mode: freeForAll, scoreLimit: 1, results: 1 s}\n"
         "weapons: {hornet: {damage: 60}}\n",
    NULL,
};
enum { ARENA_COUNT = sizeof arenas / sizeof *arenas };

typedef struct totals {
    uint64_t rows, attacks, hits, lock_changes, reconnects, digest;
} totals;

static faults draw_faults(rng *r) {
    return (faults){
        .round_trip_us = MS(rng_below(r, 250)),
        .jitter_us = MS(rng_below(r, 60)),
        .loss = rng_below(r, 4) ? rng_between(r, 0, 0.3f) : 0.3f,
        .duplication = rng_between(r, 0, 0.1f),
        .tampering = rng_between(r, 0, 0.02f),
        .sequenced = rng_below(r, 2),
    };
}

static void disturb(netsim *n, rng *r, totals *sum) {
    player *p = &n->players[rng_below(r, (uint32_t)n->player_count)];
    int64_t duration_us = MS(100 + rng_below(r, 1400));
    switch (rng_below(r, 8)) {
    case 0: p->next_frame_us = n->now_us + duration_us; break;
    case 1: netsim_stall_server(n, duration_us / 2); break;
    case 2:
        netsim_connect(n, p, NULL);
        sum->reconnects++;
        break;
    case 3: p->faults.dark_until_us = n->now_us + duration_us; break;
    case 4: p->faults = draw_faults(r); break;
    default: break;
    }
}

// A bad link may make an honest claim late, but never false.
static void check_attacks(netsim *n, const player *p) {
    uint32_t judged = player_all_judged(p);
    if (judged > p->tally.taps) netsim_fail(n, "%u taps made %u attacks", p->tally.taps, judged);
    const lockon_verdict lies[] = {LOCKON_VERDICT_FUTURE_TICK, LOCKON_VERDICT_WRONG_TARGET,
                                   LOCKON_VERDICT_WRONG_SEQ, LOCKON_VERDICT_STILL_ACQUIRING};
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++)
        if (player_judged(p, lies[i]))
            netsim_fail(n, "an honest claim was judged %s", lockon_verdict_name(lies[i]));
}

static bool play(uint64_t seed, totals *sum) {
    rng r = {seed};
    netsim_plan plan = {.seed = seed, .settings = arenas[rng_below(&r, ARENA_COUNT)]};
    plan.packet_limit_bytes = rng_below(&r, 3) ? 0 : 548;
    plan.start_us = MS(INT64_C(1) << (30 + rng_below(&r, 3))) - SECONDS(4);
    plan.first_tick = rng_below(&r, 2) ? 0 : (INT64_C(1) << 32) - 200;

    netsim *n = netsim_create(&plan);
    for (uint32_t count = 2 + rng_below(&r, 5); count > 0; count--) {
        player *p = netsim_join(n, draw_faults(&r), pilot_fighter);
        p->frame_us = MS(5 + rng_below(&r, 25));
        p->frame_spread_us = MS(rng_below(&r, 15));
    }
    for (int spell = 0; spell < FAULTY_SPELLS; spell++) {
        netsim_run(n, SECONDS(1));
        disturb(n, &r, sum);
    }
    netsim_heal(n);

    for (const player *p = n->players; p < n->players + n->player_count; p++) {
        check_attacks(n, p);
        sum->rows += p->tally.checked_rows;
        sum->attacks += player_all_judged(p);
        sum->hits += p->tally.hits;
        sum->lock_changes += p->tally.lock_changes;
    }
    bool passed = !n->failure.message[0];
    if (!passed)
        printf("failed %s\n  to repeat: netsim --seed %llu\n", n->failure.message,
               (unsigned long long)seed);
    sum->digest = hash_mix(sum->digest ^ n->digest);
    netsim_destroy(n);
    return passed;
}

int main(int argc, char **argv) {
    int64_t first = 1, count = 1;
    const flag flags[] = {
        {"seed", "N", "the first seed [1]", .integer = &first, .min = 0, .max = 1e15},
        {"seeds", "N", "how many to play [1]", .integer = &count, .min = 1, .max = 1e9},
        {0},
    };
    flags_parse(&(usage){.name = "netsim",
                         .summary = "Play matches over a seeded faulty network.",
                         .flags = flags},
                argc, argv);

    totals sum = {0};
    int64_t failed = 0;
    for (int64_t seed = first; seed < first + count; seed++) failed += !play((uint64_t)seed, &sum);

    printf("%lld of %lld seeds passed: %llu rows checked, %llu attacks, %llu hits, %llu lock "
           "changes, %llu reconnects; digest %016llx\n",
           (long long)(count - failed), (long long)count, (unsigned long long)sum.rows,
           (unsigned long long)sum.attacks, (unsigned long long)sum.hits,
           (unsigned long long)sum.lock_changes, (unsigned long long)sum.reconnects,
           (unsigned long long)sum.digest);
    bool exercised = count < 10 || (sum.rows && sum.hits && sum.lock_changes);
    return failed || !exercised ? EXIT_FAILED : EXIT_OK;
}
