// Where each actor was, and what it had locked, over the last few ticks.
#ifndef SIM_HISTORY_H
#define SIM_HISTORY_H

#include "world/actor.h"

// An actor once a tick had run. Those from before its born_tick are another's.
typedef struct moment {
    vec3 position;
    uint32_t teleports;
    lockon_id target_id;
    uint32_t switch_seq;
    uint32_t overt_seq; // 0 unless the lock was hard
    float progress;
    uint8_t phase, socket, weapon_profile;
} moment;

typedef struct history history;

history *history_create(uint32_t slot_capacity, const settings *s); // free() destroys it
void history_copy(world *to, const world *from);

// The longest rewind that it has room for.
uint32_t history_depth_ticks(const world *w);

void history_prefetch(const world *w); // for this tick's stage

// Notes every actor as the tick leaves it.
void history_stage(world *w);

// The actor once `tick` had run, which must be within the rewind; as it stands for this tick.
// All zero before it spawned.
moment history_at(const world *w, const actor *a, lockon_tick tick);

// Where the centre of `a` was at that time, never blended across a teleport. Now or later gives
// its position; so does any time before its last teleport. False if it had not yet spawned.
bool history_position(const world *w, const actor *a, lockon_tick tick, float fraction,
                      vec3 *position);

#endif
