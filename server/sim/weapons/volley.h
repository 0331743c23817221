// The shots that accepted attacks have yet to launch. Each keeps its room in the pool, and holds
// its attack, so that a volley can run on after its owner has become free.
#ifndef SIM_VOLLEY_H
#define SIM_VOLLEY_H

#include "weapons/fighter.h"
#include "world/ledger.h"

// Reserves room for the shots of the attack that the actor has just begun.
void volley_open(world *w, actor *a, int32_t count);

// Records an accepted salvo as a volley of one for each mark, so that each shot has its own target,
// socket and snapshot. The last of them becomes the actor's attack.
void salvo_open(world *w, actor *a, const judged_claim *claim, const salvo *fired);

// The action of a weapon that launches. A recovery follows the last shot; with none to wait for,
// the first shot frees its owner.
outcome volley_fire(world *w, actor *a);

// Gives up the shots that the actor's attack has not yet launched.
void volley_stop(world *w, actor *a);

// Launches every shot of the actor's that is due. Calling it again in a tick does nothing.
void volleys_advance(world *w, actor *a);

// Gives up every shot that the actor has not yet launched.
void volleys_cancel(world *w, actor *a);

#endif
