// Acquisition laid open, for evidence and for tools. Nothing here changes a world.
#ifndef SIM_INSPECT_H
#define SIM_INSPECT_H

#include "targeting/acquire.h"

// Adds `chosen` to the evidence, and then the best others that are not known to be hidden.
void explain_choice(evidence *reasons, const contest *c, const candidate *chosen);

// Adds the actors that came nearest to being candidates.
void explain_misses(evidence *reasons, const view *v);

#endif
