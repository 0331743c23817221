// Answering missiles with the weapons that protect their owner: decoys, cloaks, shields and smoke.
// Those that have to be aimed at an enemy are for its arms, which ask here whether they are due.
#ifndef BRAIN_COUNTERMEASURES_H
#define BRAIN_COUNTERMEASURES_H

#include "brain/brain.h"

// True if it has used one or is waiting for that to work, and so must leave its weapons alone.
bool countermeasures_react(brain *b, const brain_senses *s);

// Whether there is cause to turn the weapon's smoke or jamming on that enemy.
bool countermeasures_call_for(const brain *b, const brain_senses *s, const brain_weapon *weapon,
                              const lockon_actor *enemy);

#endif
