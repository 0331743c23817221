// The own player's future: the newest snapshot, carried through the inputs that it lacks.
#ifndef SDK_PREDICTION_H
#define SDK_PREDICTION_H

#include "attacks/attack_outlook.h"
#include "effect_outlook.h"
#include "inputs.h"
#include "roster.h"
#include "walls.h"

// A larger correction is shown as the jump that it is. One of a lunge, a charge or a teleport may
// be as long as that was.
#define SNAP_DISTANCE_M 3.f
#define DASH_SNAP_DISTANCE_M 40.f

// The own player after some input.
typedef struct outlook {
    movement_state movement;
    attack_outlook attack;
    effect_outlook effects;
} outlook;

// What is kept of it, to hold a snapshot against.
typedef struct foreseen_place {
    vec3 position;
    uint32_t teleports;
} foreseen_place;

typedef struct prediction {
    const client_session *session;
    const walls *walls;
    const roster *roster;
    const newest *snapshot;
    const inputs *inputs;
    others *others;
    attempts *attempts;
    launches *launches;

    outlook now;
    int64_t through; // the last input that `now` includes; -1 when it must be worked out afresh
    vec3 previous;   // the position one input earlier
    vec3 error;      // drawn less predicted; a correction lands here, and fades
    bool gliding;    // the error is a dash's
    lockon_id actor_id;
    uint32_t undone_teleports; // keeps the count that the game sees from falling
    foreseen_place *history;   // after input n, at n % INPUT_HISTORY; NULL without prediction

    // The solid others, as the newest snapshot has them, and where they are taken to have gone.
    lockon_actor *solid_actors;
    capsule *solids;
    size_t solid_count, solid_actor_capacity, solid_capacity;
} prediction;

void prediction_free(prediction *p);

// Starts again from the newest snapshot. Returns how far that is from what was predicted for the
// same input, or 0.
float prediction_reconcile(prediction *p);

// After the last input. Without a history, only timers and weapons run ahead.
const outlook *prediction_outlook(prediction *p);

void prediction_fade(prediction *p, int64_t elapsed_us);

// The server's tick at which the own actor is drawn.
double prediction_tick(const prediction *p);

// Moves a copy of the own actor to where it is to be drawn.
void prediction_place(prediction *p, lockon_actor *self);

// Whether the server should find nothing busy or empty in an attack with the next input.
bool prediction_can_attack(const prediction *p, const outlook *o, uint32_t slot);

#endif
