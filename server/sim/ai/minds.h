// The brains of enemies and fillers. They act only through the inputs that a player has.
#ifndef SIM_MINDS_H
#define SIM_MINDS_H

#include "world/state.h"

typedef struct minds minds;

// Once the world has its settings, slots and meshes. NULL without memory.
minds *minds_create(const world *w);
void minds_destroy(minds *m); // takes NULL
void minds_copy(world *to, const world *from);
uint64_t minds_hash(uint64_t hash, const world *w);

// What is wrong with the brain in that slot, or NULL.
const char *minds_fault(const world *w, uint32_t slot);

// Carries out a COMMAND_GOAL.
void minds_set_goal(world *w, const command *c);

// Gives each living enemy and filler its input for this tick.
void minds_stage(world *w);

#endif
