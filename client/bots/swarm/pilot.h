// A bot's brain, and what its snapshots tell that brain.
#ifndef BOTS_PILOT_H
#define BOTS_PILOT_H

#include "atlas.h"
#include "bots/plan.h"
#include "brain/brain.h"
#include "sdk/core.h"

typedef struct pilot {
    behaviour behaviour;
    navigator *navigator;
    rng random;
    bool holds_fire;
    lockon_tick clock, think_clock, ready_clock; // in ticks of its own play
    lockon_id life;                              // its latest actor
    bool plays;                                  // that actor is alive, and the brain drives it
    uint32_t class_index;
    const nav_mesh *mesh;
    float lag_s;
    brain brain;
} pilot;

pilot pilot_create(behaviour kind, navigator *shared, uint64_t seed);

// The input for the next tick.
lockon_input pilot_step(pilot *p, lockon_client *client);

// A claim that differs from the truth in one of the ways that a cheat would try.
lockon_claim pilot_forge(pilot *p, lockon_client *client);

#endif
