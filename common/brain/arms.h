// Locking, choosing a weapon and attacking with it.
#ifndef BRAIN_ARMS_H
#define BRAIN_ARMS_H

#include "brain/brain.h"

// How far away it would take on a patient now; 0 if it has nothing ready to heal with.
float arms_heal_range_m(const brain *b, const brain_senses *s);

// How far it can attack its target without moving its own body, ready or not.
float arms_reach_m(const brain *b, const brain_senses *s);

// How near it wants to be. One that cannot get a lock comes close enough to do without.
float arms_distance_m(const brain *b, const brain_senses *s, const lockon_actor *target);

// Presses the button that brings its hard lock onto the target, if one is needed.
void arms_lock(brain *b, const brain_senses *s, const lockon_actor *target);

// Takes up the weapon whose turn it is, and attacks when it may. The target may be NULL.
void arms_attack(brain *b, const brain_senses *s, const lockon_actor *target);

// Call it once the input has its weapon and its presses. `last_slot` is the one before those.
void arms_watch_marks(brain *b, const brain_senses *s, uint32_t last_slot);

#endif
