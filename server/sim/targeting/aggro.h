// What actors hold against each other: the score's recent damage, and the aggro table.
#ifndef SIM_AGGRO_H
#define SIM_AGGRO_H

#include "world/actor.h"

typedef struct grudge {
    float damage, aggro;
} grudge;

typedef struct aggro_table aggro_table;

// One for each slot. free() destroys them.
aggro_table *aggro_create(uint32_t slot_capacity);
void aggro_copy(world *to, const world *from);
uint64_t aggro_hash(uint64_t hash, const world *w, const actor *a);
void aggro_prefetch(const world *w);

// For a new life.
void aggro_forget(world *w, const actor *a);

// What `a` holds against another now.
grudge aggro_against(const world *w, const actor *a, lockon_id other_id);

// Records damage that was done, or healing if `amount` is negative, for the score's T and H.
void aggro_note(world *w, const actor *victim, lockon_id source_id, float amount);

// The living actor with the largest entry in the aggro table of `a`, or 0.
lockon_id aggro_top(const world *w, const actor *a);

#endif
