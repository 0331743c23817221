// Who enters and leaves the zones. Only the living are in one, so a death or leaving is a `left`.
#ifndef SIM_ZONES_H
#define SIM_ZONES_H

#include "objects/objects.h"

typedef struct zones zones;

// False without memory. `*all` is NULL if the settings name no object.
bool zones_create(zones **all, uint32_t slot_capacity, const settings *s);
void zones_destroy(zones *all);
void zones_copy(world *to, const world *from);
void zones_prefetch(const world *w);
uint64_t zones_hash(uint64_t hash, const world *w);

// The most that zones add to one tick. An actor whose events do not fit has them in a later tick.
uint32_t zones_events_a_tick(uint32_t slot_capacity, const settings *s);

// Tells what has changed since it last ran.
void zones_stage(world *w);

#endif
