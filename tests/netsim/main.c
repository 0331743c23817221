// Plays seeded matches under random faults, then heals the network and requires every client to
// converge.
#include <stdio.h>

#include "arenas.h"
#include "audit.h"
#include "cheat.h"
#include "math/hash.h"
#include "netsim.h"
#include "os/flags.h"

enum { FAULTY_SPELLS = 8 };

// One seed in this many plays the arena of mechs, and a run of so many must have used all of it.
enum { MECH_PERIOD = 3, COVERING_SEEDS = 40 };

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

static const netsim_plan scripted = {
    .settings = YARD OBJECTIVE RAIDER "scriptSettings: {raider: true}\n",
    .script = objective_script,
};

#define ONLY_A_PRISONER "classes: {" PRISONER "}\n"
static const netsim_plan plans_with_cheats[] = {
    {.settings = YARD_WITH_A_CELL ONLY_A_PRISONER
     "match: {mode: freeForAll, respawn: 1 s, spawnProtection: 0.5 s}\n"},
    {.settings = YARD_WITH_A_CELL ONLY_A_PRISONER
     "tickRate: 128\nmatch: {mode: freeForAll, spawnProtection: 0 s}\n"
     "targeting: {default: {lockTime: 200 ms, soft: always, viewpoint: camera}}\n"},
    {.settings = YARD_WITH_A_CELL MECHS "  " PRISONER "\n"},
    {.settings = YARD_WITH_A_CELL ONLY_A_PRISONER OBJECTIVE, .script = objective_script},
};
enum { CHEATING_PLAN_COUNT = sizeof plans_with_cheats / sizeof *plans_with_cheats };

typedef struct totals {
    uint64_t rows, attacks, hits, lock_changes, reconnects, moves, narrowed, digest;
    uint64_t cheats_accepted, cheats_refused; // their attacks
    coverage used;
} totals;

// From 40 to 200 kbit/s, or no bottleneck.
static uint32_t draw_width(rng *r) {
    return rng_below(r, 3) ? 0 : 5000 + rng_below(r, 20000);
}

static faults draw_faults(rng *r) {
    static const int64_t queues_us[] = {MS(10), MS(60), MS(300), SECONDS(1)};
    faults f = {
        .round_trip_us = MS(rng_below(r, 250)),
        .jitter_us = MS(rng_below(r, 60)),
        .loss = rng_below(r, 4) ? rng_between(r, 0, 0.3f) : 0.3f,
        .duplication = rng_between(r, 0, 0.1f),
        .tampering = rng_between(r, 0, 0.02f),
        .sequenced = rng_below(r, 2),
    };
    f.down_bytes_per_s = draw_width(r);
    f.queue_us = queues_us[rng_below(r, sizeof queues_us / sizeof *queues_us)];
    return f;
}

// A client that has yet to acknowledge a snapshot cannot show that it is not its copier.
static void change_address(player *p, rng *r) {
    if (player_status(p)->state != LOCKON_CLIENT_ACTIVE) return;
    player_move(p, rng_below(r, 2));
    if (p->cheat || player_status(p)->snapshots_received < 60 || rng_below(r, 2)) return;
    p->copier = (copier){{.ip = 0xc0000201, .port = 9}, MS(rng_below(r, 200)), .answers = true};
}

static void disturb(netsim *n, rng *r, totals *sum) {
    player *p = &n->players[rng_below(r, (uint32_t)n->player_count)];
    int64_t duration_us = MS(100 + rng_below(r, 1400));
    switch (rng_below(r, 10)) {
    case 0: p->next_frame_us = n->now_us + duration_us; break;
    case 1: netsim_stall_server(n, duration_us / 2); break;
    case 2:
        p->copier = (copier){0};
        netsim_connect(n, p, NULL);
        sum->reconnects++;
        break;
    case 3: p->faults.dark_until_us = n->now_us + duration_us; break;
    case 4: p->faults = draw_faults(r); break;
    case 5: p->faults.down_bytes_per_s = draw_width(r); break;
    case 6:
    case 7: change_address(p, r); break;
    default: break;
    }
}

// A bad link may make an honest claim late, but never false.
static void check_attacks(netsim *n, const player *p) {
    uint32_t judged = player_all_judged(p);
    if (judged > p->tally.taps) netsim_fail(n, "%u taps made %u attacks", p->tally.taps, judged);
    const lockon_verdict lies[] = {LOCKON_VERDICT_FUTURE_TICK, LOCKON_VERDICT_WRONG_TARGET,
                                   LOCKON_VERDICT_WRONG_SEQ};
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++)
        if (player_judged(p, lies[i]))
            netsim_fail(n, "an honest claim was judged %s", lockon_verdict_name(lies[i]));
    // A swap can send a lock back to acquiring, and the pilots wait for every one that they see.
    if (player_judged(p, LOCKON_VERDICT_STILL_ACQUIRING) > p->tally.taps_across_swaps)
        netsim_fail(n, "an honest claim was judged stillAcquiring");
}

static netsim_plan draw_plan(uint64_t seed, bool with_cheats, rng *r, totals *sum) {
    if (with_cheats) {
        netsim_plan plan = plans_with_cheats[rng_below(r, CHEATING_PLAN_COUNT)];
        plan.audited_by = plan.settings;
        return plan;
    }
    if (seed % MECH_PERIOD == 0) return (netsim_plan){.settings = YARD MECHS, .used = &sum->used};
    uint32_t drawn = rng_below(r, ARENA_COUNT + 2);
    return drawn < ARENA_COUNT ? (netsim_plan){.settings = arenas[drawn]} : scripted;
}

// A few at a time, or one would hide the next.
static uint32_t draw_tricks(rng *r) {
    uint64_t bits = rng_next(r);
    return bits & bits >> 32 & TRICKS_ALL;
}

// A cheat that has been thrown out, or has confused its own client, comes straight back.
static void vary_cheats(netsim *n, rng *r) {
    for (player *p = n->players; p < n->players + n->player_count; p++) {
        if (!p->cheat) continue;
        cheat_begin(p, draw_tricks(r));
        if (player_status(p)->state == LOCKON_CLIENT_CLOSED) netsim_connect(n, p, NULL);
    }
}

// Returns a bit for each player that was one.
static uint32_t reform_cheats(netsim *n, totals *sum) {
    uint32_t reformed = 0;
    for (player *p = n->players; p < n->players + n->player_count; p++) {
        if (!p->cheat) continue;
        sum->cheats_accepted += player_judged(p, LOCKON_VERDICT_OK);
        sum->cheats_refused += player_all_judged(p) - player_judged(p, LOCKON_VERDICT_OK);
        cheat_end(p);
        netsim_connect(n, p, NULL);
        reformed |= 1u << (p - n->players);
    }
    return reformed;
}

static bool play(uint64_t seed, bool with_cheats, totals *sum) {
    rng r = {seed};
    netsim_plan plan = draw_plan(seed, with_cheats, &r, sum);
    plan.seed = seed;
    bool with_mechs = plan.used || with_cheats;
    plan.packet_limit_bytes = rng_below(&r, 3) ? 0 : 548;
    plan.start_us = MS(INT64_C(1) << (30 + rng_below(&r, 3))) - SECONDS(4);
    plan.first_tick = rng_below(&r, 2) ? 0 : (INT64_C(1) << (31 + seed % 2)) - 200;

    netsim *n = netsim_create(&plan);
    for (uint32_t count = 2 + rng_below(&r, 5); count > 0; count--) {
        player *p = netsim_add(n, NULL);
        p->faults = draw_faults(&r);
        p->pilot = with_mechs ? pilot_mech : pilot_fighter;
        if (with_cheats && count % 2) cheat_begin(p, draw_tricks(&r));
        netsim_connect(n, p, NULL);
        p->frame_us = MS(5 + rng_below(&r, 25));
        p->frame_spread_us = MS(rng_below(&r, 15));
    }
    for (int spell = 0; spell < FAULTY_SPELLS; spell++) {
        netsim_run(n, SECONDS(1));
        disturb(n, &r, sum);
        vary_cheats(n, &r);
    }
    uint32_t reformed = reform_cheats(n, sum);
    netsim_heal(n);

    for (const player *p = n->players; p < n->players + n->player_count; p++) {
        if (!(reformed >> (p - n->players) & 1)) check_attacks(n, p);
        sum->rows += p->tally.checked_rows;
        sum->attacks += player_all_judged(p);
        sum->hits += p->tally.hits;
        sum->lock_changes += p->tally.lock_changes;
    }
    sum->moves += host_session_counters(n->host)->moves[MOVE_FOLLOWED];
    sum->narrowed += host_session_counters(n->host)->snapshots_narrowed;
    bool passed = !n->failure.message[0];
    if (!passed)
        printf("failed %s\n  to repeat: netsim --seed %llu%s\n", n->failure.message,
               (unsigned long long)seed, with_cheats ? " --cheats" : "");
    sum->digest = hash_mix(sum->digest ^ n->digest);
    netsim_destroy(n);
    return passed;
}

int main(int argc, char **argv) {
    int64_t first = 1, count = 1;
    bool with_cheats = false;
    const flag flags[] = {
        {"seed", "N", "the first seed [1]", .integer = &first, .min = 0, .max = 1e15},
        {"seeds", "N", "how many to play [1]", .integer = &count, .min = 1, .max = 1e9},
        {"cheats", NULL, "half of the players cheat, and a model checks that they gain nothing",
         .on = &with_cheats},
        {0},
    };
    flags_parse(&(usage){.name = "netsim",
                         .summary = "Play matches over a seeded faulty network.",
                         .flags = flags},
                argc, argv);

    totals sum = {0};
    int64_t failed = 0;
    for (int64_t seed = first; seed < first + count; seed++)
        failed += !play((uint64_t)seed, with_cheats, &sum);

    printf("%lld of %lld seeds passed: %llu rows checked, %llu attacks, %llu hits, %llu lock "
           "changes, %llu reconnects, %llu moves, %llu narrow snapshots; digest %016llx\n",
           (long long)(count - failed), (long long)count, (unsigned long long)sum.rows,
           (unsigned long long)sum.attacks, (unsigned long long)sum.hits,
           (unsigned long long)sum.lock_changes, (unsigned long long)sum.reconnects,
           (unsigned long long)sum.moves, (unsigned long long)sum.narrowed,
           (unsigned long long)sum.digest);
    bool exercised =
        count < 10 || (sum.rows && sum.hits && sum.lock_changes && sum.moves && sum.narrowed);
    if (with_cheats) {
        printf("of the cheats' attacks, %llu were refused and %llu kept to the rules\n",
               (unsigned long long)sum.cheats_refused, (unsigned long long)sum.cheats_accepted);
        exercised &= count < 10 || (sum.cheats_refused && sum.cheats_accepted);
    } else {
        exercised &= count < COVERING_SEEDS || coverage_is_whole(&sum.used);
    }
    return failed || !exercised ? EXIT_FAILED : EXIT_OK;
}
