// The minds of server-run enemies. They act only through the inputs that a player has.
#ifndef SIM_NPCS_H
#define SIM_NPCS_H

#include "world/state.h"

typedef struct npcs npcs;

npcs *npcs_create(const settings *s);
void npcs_destroy(npcs *n);
void npcs_copy(npcs *to, const npcs *from);
uint64_t npcs_hash(uint64_t hash, const npcs *n);

// Has every enemy begin a new life at its post.
void npcs_restart(npcs *n);

// Whether two settings seat the same enemies.
bool npcs_same_roster(const settings *a, const settings *b);

#endif
