// The timed states that actors carry. This keeps pub.effects, pub.shield and effect_flags of each.
//
// An effect that is applied in one tick begins at its end, and is in force for the whole of the
// `duration` ticks that follow. A world whose settings name no effect keeps nothing here.
#ifndef SIM_EFFECTS_H
#define SIM_EFFECTS_H

#include "world/hits.h"

typedef struct effects effects;

// False without memory. `*all` is NULL if the settings need none; free() destroys it.
bool effects_create(effects **all, uint32_t slot_capacity, const settings *s);
void effects_copy(world *to, const world *from);
uint64_t effects_hash(uint64_t hash, const world *w, const actor *a);
const char *effects_fault(const world *w, const actor *a); // for world_validate

// The most that effects can add, for each slot, to the ledger and to the events of one tick.
uint32_t effects_attacks_a_slot(const settings *s);
uint32_t effects_events_a_slot(const settings *s);

// The attack that the actor's effect of that index holds, or 0.
uint32_t effect_attack(const world *w, const actor *a, uint32_t index);

// Has the effect begin, or start afresh, at the end of this tick. The attack may be 0, and `by` all
// zero. Does nothing for NO_EFFECT, or to the dead.
void effect_apply(world *w, actor *a, uint32_t effect, uint32_t attack_number, source by);

// Ends it if the actor carries it, and keeps it from beginning if it has just been applied.
void effect_end(world *w, actor *a, uint32_t effect);

// Ends those whose `endsOn` has that LOCKON_ENDS_ON_ bit.
void effects_end_on(world *w, actor *a, uint32_t ending);

// Ends them all. Call when an actor dies, and before its slot is emptied or reused.
void effects_retire(world *w, actor *a);

// Scales a hit's damage, and lets the shields take what they can of it, oldest first. Returns what
// gets through.
float effects_soften(world *w, actor *victim, float amount, float *absorbed);

// Counts this tick off the actor's effects, and writes the hits that are due. Returns how many.
// Each holds its attack, for the caller to release.
uint32_t effects_take_hits(world *w, const actor *a, hit due[MAX_CARRIED_EFFECTS]);

// Ends those whose time is up, and begins those that were applied. In a pause no time passes.
void effects_stage(world *w);

// Call after the settings have changed. Running effects keep their time and their shields.
void effects_retune(world *w);

#endif
