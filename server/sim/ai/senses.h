// What a server-run brain is told of the world. An enemy knows where everybody is. A filler acts
// only on those whom it sees or has locked, and bears no grudges, as befits a player.
#ifndef SIM_SENSES_H
#define SIM_SENSES_H

#include "brain/brain.h"
#include "world/actor.h"

typedef struct senses_source {
    const world *world;
    const actor *actor;
} senses_source;

// All but the missile, the search and the hated. The source must outlive the senses.
void senses_gather(senses_source *source, brain_senses *senses);

lockon_id senses_hated_id(const senses_source *source);

#endif
