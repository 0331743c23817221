// A real service that is started once, and put back as it was after each input. It ticks only when
// it is told to, and its clients are in this process.
#ifndef FUZZ_STANDBY_H
#define FUZZ_STANDBY_H

#include "service.h"

// Only the first call starts it. The settings last until the service next runs.
const config *standby_start(void);

// Seats two players in the first arena, with a spectator.
void standby_bring_visitors(void);

// Lets it read, waits for its other threads, and ticks if a request has been carried out.
void standby_turn(void);

void standby_reset(void);

#endif
