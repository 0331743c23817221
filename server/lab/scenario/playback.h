// Playing a scenario on the server's simulation, a tick at a time.
#ifndef LAB_PLAYBACK_H
#define LAB_PLAYBACK_H

#include "scenario.h"
#include "sim/world.h"

typedef struct playback playback;

// Borrows the scenario. The actor of index i is the player of id i + 1.
playback *playback_create(const scenario *s, lockon_error *error);
void playback_destroy(playback *p);

// Runs the next tick. False once the scenario is over. What its script logs, sends or fails with
// goes to standard error.
bool playback_step(playback *p);

bool playback_script_failed(const playback *p);

const world *playback_world(const playback *p);

// A new world in the same state, with no script, for the caller to destroy before the scenario.
world *playback_fork(const playback *p, lockon_error *error);

#endif
