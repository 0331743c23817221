// What holds in any world. A failure names its seed and tick, which reproduce it.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "../weapons/range.h"
#include "witness.h"

// An honest claim on a recent tick, most often spoilt in one way.
static void forge(rng *r, const witness *w, command *c, lockon_tick now) {
    static const lockon_tick extremes[] = {INT64_MIN, -1, INT64_C(1) << 40, INT64_MAX};
    input_command *input = &c->input;
    uint32_t rewind = (uint32_t)w->chaos->settings->rules.max_rewind_ticks;
    // Mostly at one lag, as a link has. Lags at random would pin every claim to the newest so far.
    uint32_t lag = (c->player_id * 7 + (uint32_t)(now / 200)) % (rewind + 6);
    lockon_tick tick = now - (rng_below(r, 30) ? lag : rng_below(r, rewind + 2));
    lockon_lock seen = witness_recall(w, c->player_id, tick - (tick == now));
    lockon_claim *claim = &input->claim;
    *claim =
        (lockon_claim){seen.target_id, seen.switch_seq, tick, .view_tick = tick - rng_below(r, 2)};
    if (claim->view_tick < tick) claim->view_fraction = rng_unit(r);
    input->claim_current = false;
    input->window_ticks = INT32_MAX;

    lockon_id other = 1 + rng_below(r, CHAOS_PLAYERS);
    lockon_lock earlier = witness_recall(w, c->player_id, tick - 1 - rng_below(r, 200));
    switch (rng_below(r, 12)) {
    case 0: break;
    case 1:
    case 2: claim->lock_target_id = witness_recall(w, other, tick).target_id; break;
    case 3: claim->lock_target_id ^= 1u << rng_below(r, 32); break;
    case 4: claim->switch_seq += rng_below(r, 2) ? 1 : UINT32_MAX; break;
    case 5: claim->switch_seq ^= 1u << rng_below(r, 32); break;
    case 6:
        claim->lock_target_id = earlier.target_id;
        claim->switch_seq = earlier.switch_seq;
        break;
    case 7: claim->lock_tick = claim->view_tick = tick - (INT64_C(16) << rng_below(r, 30)); break;
    case 8: claim->lock_tick += INT64_C(1) << rng_below(r, 34); break;
    case 9: input->window_ticks = (int32_t)rng_below(r, rewind) - 2; break;
    case 10: claim->view_tick += 2; break;
    default: *(rng_below(r, 2) ? &claim->lock_tick : &claim->view_tick) = extremes[rng_below(r, 4)];
    }
}

static void watch_world(uint64_t seed, tally *t) {
    chaos c = chaos_create(seed);
    witness *w = calloc(1, sizeof *w);
    cr_assert(w);
    w->chaos = &c;
    w->tally = t;
    command commands[CHAOS_COMMANDS];
    for (int tick = 0; tick < WITNESS_TICKS; tick++) {
        size_t count = chaos_commands(&c, commands);
        for (command *one = commands; one < commands + count; one++)
            if (one->type == COMMAND_INPUT) forge(&c.random, w, one, world_next_tick(c.world));
        step_checked(c.world, commands, count);
        witness_tick(w, commands, count);
    }
    free(w);
    chaos_destroy(&c);
}

Test(properties, of_a_million_forged_claims_none_is_accepted_and_every_lock_is_legal) {
    tally t = {0};
    for (uint64_t seed = 1; t.forged < 1000000; seed++) {
        cr_assert_lt(seed, 200, "the worlds yield too few forgeries");
        watch_world(seed, &t);
    }
    cr_assert(t.hits > 10000 && t.judged_picks > 10000, "%zu, %zu", t.hits, t.judged_picks);
    cr_assert(t.raised_accepted > 1000 && t.swapped_accepted > 1000 && t.fired_without > 1000 &&
                  t.trials_passed > 1000 && t.verdicts[LOCKON_VERDICT_UNFIT_LOCK] > 200,
              "%zu, %zu, %zu, %zu, %zu", t.raised_accepted, t.swapped_accepted, t.fired_without,
              t.trials_passed, t.verdicts[LOCKON_VERDICT_UNFIT_LOCK]);
    for (int reason = 0; reason <= LOCKON_BREAK_SWITCHED; reason++)
        cr_assert_gt(t.breaks[reason], 20, "%s is hardly tried", lockon_break_reason_name(reason));
    for (int verdict = LOCKON_VERDICT_FUTURE_TICK; verdict <= LOCKON_VERDICT_TARGET_GONE; verdict++)
        cr_assert_gt(t.verdicts[verdict], 1000, "%s is hardly tried", lockon_verdict_name(verdict));
}

enum { ROLLBACK_TICKS = 90 };

typedef struct recorded_tick {
    command commands[CHAOS_COMMANDS];
    size_t count;
    uint64_t hash, events;
} recorded_tick;

static uint64_t digest_events(const world *w) {
    size_t count;
    uint64_t h = HASH_START;
    const lockon_event *events = world_events(w, &count);
    for (const lockon_event *e = events; e < events + count; e++) {
        const uint32_t fields[] = {e->type,           e->actor_id,          e->other_id,
                                   e->lock.target_id, e->lock.switch_seq,   e->lock.mode,
                                   e->verdict,        e->lock.break_reason, e->projectile_id};
        h = hash_bytes(h, fields, sizeof fields);
    }
    return h;
}

// Its claims reach back, so that a history that was not restored would show.
static void record(chaos *c, recorded_tick *ticks) {
    for (recorded_tick *t = ticks; t < ticks + ROLLBACK_TICKS; t++) {
        t->count = chaos_commands(c, t->commands);
        for (command *one = t->commands; one < t->commands + t->count; one++) {
            if (one->type != COMMAND_INPUT) continue;
            lockon_id actor_id = world_find_player(c->world, one->player_id)->actor_id;
            if (!actor_id) continue;
            lockon_lock lock = world_find_actor(c->world, actor_id)->lock;
            lockon_tick seen = world_next_tick(c->world) - 1 - rng_below(&c->random, 8);
            one->input = (input_command){one->input.input,
                                         {lock.target_id, lock.switch_seq, seen, .view_tick = seen},
                                         false,
                                         8};
        }
        step_checked(c->world, t->commands, t->count);
        t->hash = world_hash(c->world);
        t->events = digest_events(c->world);
    }
}

Test(properties, rolling_back_and_simulating_again_gives_the_same_locks_and_hash) {
    static recorded_tick ticks[ROLLBACK_TICKS];
    for (uint64_t seed = 1; seed <= 8; seed++) {
        chaos c = chaos_create(seed);
        world *saved = world_create(&c.plan, NULL);
        for (int round = 0; round < 6; round++) {
            world_copy(saved, c.world);
            cr_assert_eq(world_hash(saved), world_hash(c.world));
            record(&c, ticks);
            cr_assert_neq(world_hash(saved), world_hash(c.world));
            world_copy(c.world, saved);
            for (const recorded_tick *t = ticks; t < ticks + ROLLBACK_TICKS; t++) {
                step_checked(c.world, t->commands, t->count);
                cr_assert(world_hash(c.world) == t->hash && digest_events(c.world) == t->events,
                          "seed %d, round %d, tick %td", (int)seed, round, t - ticks);
            }
        }
        world_destroy(saved);
        chaos_destroy(&c);
    }
}
