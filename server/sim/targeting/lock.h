// Starting, holding, switching and ending locks. Nothing else changes lockTargetId.
#ifndef SIM_LOCK_H
#define SIM_LOCK_H

#include "world/actor.h"

// Sight, locks and marks. In a pause, it only ends those whose target or owner is no more.
void locks_stage(world *w);

// Ends the lock and marks of an actor that a new life is about to replace.
void lock_retire(world *w, actor *a);

uint64_t lock_hash(uint64_t hash, const actor *a);
uint64_t lock_hash_rivals(uint64_t hash, const actor *a);

#endif
