// What an actor's enemies may know of its locks. A soft lock gives no warning, so to them it is no
// lock at all, and `switch_seq` and `break_reason` follow its hard locks alone.
#ifndef SIM_VEIL_H
#define SIM_VEIL_H

#include "sim/world.h"

typedef enum veiling {
    VEIL_NONE,     // enemies are told what friends are
    VEIL_ALTERED,  // they are told another version
    VEIL_WITHHELD, // they are told nothing
} veiling;

// Each takes what the world last gave out, and alters it for enemies if that is needed.
veiling world_veil_event(const world *w, size_t index, lockon_event *event);
veiling world_veil_projectile(const world *w, size_t index, lockon_projectile *shown);
veiling world_veil_actor(const world *w, lockon_actor *shown);

#endif
