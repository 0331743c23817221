// The arena's recent states, and the clock that moves smoothly through them. All zero is empty.
#ifndef TIMELINE_H
#define TIMELINE_H

#include "lockon/types.h"

enum { TIMELINE_MOMENTS = 32 };

// The arena at one tick. An entity tends to keep its index from one moment to the next, and an id
// of 0 marks a gap.
typedef struct moment {
    lockon_tick tick;
    lockon_actor *actors;
    lockon_projectile *projectiles;
    size_t actor_count, actor_capacity, projectile_count, projectile_capacity;
    lockon_object *objects;
    size_t object_count, object_capacity;
} moment;

typedef struct timeline {
    moment moments[TIMELINE_MOMENTS]; // number n is at n % TIMELINE_MOMENTS
    uint64_t count;
    bool fresh; // a moment has come since the clock last moved

    // In ticks: the own clock less the tick of what arrives, and how much that varies.
    double lag, lag_spread;
    double view_tick;
} timeline;

// How the view clock is to run, in ticks.
typedef struct timeline_pace {
    double now, elapsed; // by the own clock
    double interval;     // from one moment to the next
    double max_delay;    // behind the newest
    double rate;         // a second
} timeline_pace;

// A new newest moment with that many entries, for the caller to fill. NULL without memory.
moment *timeline_add(timeline *t, lockon_tick tick, size_t actor_count, size_t projectile_count,
                     size_t object_count);

const moment *timeline_newest(const timeline *t); // or NULL

// Moves the view clock: never backwards, and never past the newest moment.
void timeline_advance(timeline *t, const timeline_pace *pace);

// The moments either side of the view clock, which may be the same one. False without any.
bool timeline_around(const timeline *t, const moment **before, const moment **after);

void timeline_free(timeline *t);

#endif
