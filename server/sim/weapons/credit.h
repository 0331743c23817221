// Who gets the kill for a death that has no killer: a hazard, a fall, or leaving the match.
#ifndef SIM_CREDIT_H
#define SIM_CREDIT_H

#include "world/ledger.h"

// Call for each hit that lands and is no healing.
void credit_note_hit(const world *w, actor *victim, source by);

// The enemy who has the actor under fire, by a recent hit or by a projectile that homes on it. Of
// several, it is the last to have hit or attacked. All zero if there is none.
assailant credit_find(const world *w, const actor *victim);

#endif
