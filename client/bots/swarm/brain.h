// How a bot plays, from the map and what its snapshots say.
#ifndef BOTS_BRAIN_H
#define BOTS_BRAIN_H

#include "bots/plan.h"
#include "math/random.h"
#include "sdk/core.h"

// Times are seconds of the bot's own play.
typedef struct brain {
    behaviour behaviour;
    rng random;
    bool holds_fire;
    double now_s, think_at_s, fire_at_s, lock_at_s, cycle_at_s, swerve_at_s, roam_until_s;
    double ready_at_s, stuck_since_s;
    lockon_id life; // its actor
    float eye_m;
    lockon_id judged_missile; // it has decided whether to dodge this one
    float strafe;             // 1 to the right, -1 to the left
    vec3 waypoint;
    vec3 focus, focus_velocity; // what it looks at
    lockon_input input;
} brain;

brain brain_create(behaviour kind, uint64_t seed);

// The input for the next tick.
lockon_input brain_step(brain *b, lockon_client *client);

// A claim that differs from the truth in one of the ways that a cheat would try.
lockon_claim brain_forge(brain *b, lockon_client *client);

#endif
