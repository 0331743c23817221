// Finding and ranking an actor's candidates. Rays cost the most, so a contest holds everyone who
// passes the other filters, and casts only for those whose visibility could change the answer.
#ifndef SIM_ACQUIRE_H
#define SIM_ACQUIRE_H

#include "targeting/sight.h"

typedef enum visibility { SIGHT_UNTESTED, SIGHT_OPEN, SIGHT_BLOCKED } visibility;

typedef struct candidate {
    const actor *actor;
    uint32_t socket;
    vec3 point;
    float distance_m;
    score_terms terms;
    float uncapped_score, score;
    visibility sight;
    bool outranked;
} candidate;

// Lives in the world's scratch memory, until the next contest opens.
typedef struct contest {
    const view *view;
    candidate *candidates;
    uint32_t count;
    uint32_t ranked;  // the first `ranked` are the best that are visible, in order
    uint32_t pending; // from here on, they are known to be hidden or outranked
    float add_cap;    // infinite if none applies
    int least_rank;
} contest;

struct acquisition *acquisition_create(uint32_t slot_capacity);
void acquisition_destroy(struct acquisition *acquisition);

// Call once actors have moved, come or gone, before the next contest opens.
void acquisition_invalidate(const world *w);

// The index of the profile that a weapon brings, and of the one that `byState` puts in its place.
uint32_t profile_of_weapon(const world *w, const actor *a, uint32_t weapon);
uint32_t profile_in_state(const world *w, const actor *a, uint32_t index);

const targeting_profile *profile_for_weapon(const world *w, const actor *a, uint32_t weapon);

// Whether `other` passes the profile's filter without its cone, sight included.
bool acquire_admits(const world *w, const actor *a, const targeting_profile *profile,
                    const actor *other);

// Whether `other` is a candidate: whether it passes every filter.
bool acquire_accepts(const view *v, const actor *other);

contest contest_open(const view *v);

// The candidate in that place, counting from 0 for the best, or NULL if none that far down is
// visible and scores `least_score`. What it returns stays put.
const candidate *contest_place(contest *c, uint32_t place, float least_score);

// Scores an actor as this contest would, whether or not it passes the filters.
candidate contest_score(const contest *c, const actor *other, uint32_t socket);

// The best, or the winner of the draw if the top two are tied, which `tie` then says. May be NULL.
const candidate *contest_pick(contest *c, rng *random, measurement *tie);

// The next visible candidate round from `current`, to the right for a `turn` of 1 and to the left
// for -1, among those that score `least_score`. May be NULL. Call it before any contest_place.
const candidate *contest_cycle(contest *c, const candidate *current, int turn, float least_score);

#endif
