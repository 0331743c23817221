// Where the game's own rules have told enemies and fillers to be. Goals last for the round.
#ifndef SIM_GOALS_H
#define SIM_GOALS_H

#include "brain/senses.h"
#include "world/actor.h"

typedef struct goals goals;

goals *goals_create(uint32_t slot_capacity); // free() destroys it
void goals_copy(goals *to, const goals *from);
uint64_t goals_hash(uint64_t hash, const goals *all, const world *w);

// Gives, replaces or takes away the goal of those whom the command names.
void goals_set(goals *all, const world *w, const command *c);

// Its own goal, or else its team's, or else that of every filler. False if it has none.
bool goals_find(const goals *all, const world *w, const actor *a, brain_goal *out);

#endif
