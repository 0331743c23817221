// Checking and applying what comes into a tick from outside.
#ifndef SIM_COMMANDS_H
#define SIM_COMMANDS_H

#include "world/state.h"

void commands_stage(world *w, const command *commands, size_t count);

#endif
