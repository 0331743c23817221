// An independent model of a world's lock history, built from its events alone. It works out the
// verdict that each claim deserves, and fails the test when a tick breaks a rule.
#ifndef TESTS_WITNESS_H
#define TESTS_WITNESS_H

#include "chaos.h"

enum { WITNESS_TICKS = 1200, WITNESS_IDS = 1 << 15 };

typedef struct accepted_attack {
    lockon_tick tick;
    lockon_id actor_id, target_id;
    uint32_t switch_seq, weapon;
} accepted_attack;

typedef struct life {
    lockon_id player_id;
    lockon_tick born_tick, cloaked_tick;
    bool alive;
    float health;
    lockon_lock lock;
    int32_t hidden_ticks;
    int32_t held_ticks, soft_ticks; // on its target
    uint32_t profile;               // in the tick before
    bool on_trial, soft_time_counts;
    bool has_claimed;
    long double lock_floor; // the tick at which its last claim was judged
    accepted_attack attack; // the last
} life;

typedef struct tally {
    size_t verdicts[NAME_LIST_COUNT(LOCKON_VERDICTS)], breaks[LOCKON_BREAK_SWITCHED + 1];
    size_t forged, judged_picks, hits;
    size_t raised_accepted, swapped_accepted, fired_without, trials_passed;
} tally;

typedef struct witness {
    const chaos *chaos;
    tally *tally;
    life lives[WITNESS_IDS];
    accepted_attack projectiles[WITNESS_IDS];
    lockon_lock locks[WITNESS_TICKS][CHAOS_PLAYERS + 1]; // of each player, once a tick had run
    uint8_t profiles[WITNESS_TICKS][CHAOS_PLAYERS + 1];  // of its weapon in hand, likewise
} witness;

// The player's lock at that tick, whichever life had it; all zero outside the record.
lockon_lock witness_recall(const witness *w, lockon_id player_id, lockon_tick tick);

// Call after each step, with its commands.
void witness_tick(witness *w, const command *commands, size_t count);

#endif
