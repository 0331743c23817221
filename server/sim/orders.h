// The commands by which a game's own rules act: a script's, or those of a host of lockon::sim.
#ifndef SIM_ORDERS_H
#define SIM_ORDERS_H

#include "world/state.h"

// As command_fault, for a type that command_is_order.
const char *order_fault(const command *c);

// The order must have no fault. One about something that is gone does nothing.
void order_carry_out(world *w, const command *c);

#endif
