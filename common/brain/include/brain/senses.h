// All that a brain may know. Its host fills this in: the simulation for an enemy or a filler, and a
// load bot from its snapshots. Nothing here is kept after the call that takes it.
#ifndef BRAIN_SENSES_H
#define BRAIN_SENSES_H

#include "navigation/search.h"
#include "rules/combat.h"
#include "rules/profile.h"

// Its own body, which is all that it needs in every tick.
typedef struct brain_body {
    const movement_state *state;
    movement_rules rules;
    const nav_mesh *mesh; // without one it feels its way
    float lag_s;          // how much older `state` is than the world that the next input will meet
} brain_body;

// What it does about an enemy that it is told of but cannot see.
typedef enum brain_insight {
    INSIGHT_NONE,  // it acts as if it had not been told
    INSIGHT_HINTS, // it goes for that one if it sees no other
    INSIGHT_FULL,  // it goes for the nearest, seen or not
} brain_insight;

typedef struct brain_weapon {
    weapon_kind kind;
    bool needs_lock, heals;
    bool harmless; // it has no damage of its own
    float range_m, speed_m_s;
    int32_t startup_ticks;
    int32_t max_marks;        // above 0 for a salvo, which needs marks and no lock
    uint32_t countermeasures; // COUNTERMEASURE_ bits
} brain_weapon;

// One place in its own loadout.
typedef struct brain_slot {
    uint32_t weapon;
    bool ready; // an attack now would not be refused as busy or out of ammunition
    bool spent; // waiting will not make it ready
} brain_slot;

// How many of its own it holds, and how many of those a salvo would fire at.
typedef struct brain_marks {
    int32_t held, complete;
} brain_marks;

static inline void brain_count_mark(brain_marks *marks, const lockon_mark *one) {
    marks->held++;
    marks->complete += one->phase == LOCKON_PHASE_LOCKED;
}

// Where the game's own rules want it. It fights on the way there, and from there.
typedef struct brain_goal {
    vec3 place; // on the ground, or above it
    float radius_m;
} brain_goal;

typedef struct brain_senses {
    brain_body body;
    const lockon_actor *self;         // alive
    const targeting_profile *profile; // in force
    uint32_t slot_count;
    brain_slot slots[MAX_LOADOUT];
    uint32_t countermeasures; // those of all its slots together
    brain_marks marks;
    bool can_parry, can_block;
    int32_t interval_ticks; // until the next brain_react

    brain_insight insight;
    lockon_id hated_id;               // it goes for this one before any other, or 0
    const lockon_projectile *missile; // the next to arrive of those aimed at it, or NULL
    const brain_goal *goal;           // or NULL

    // The others. `next_actor` starts from a cursor of 0, and both give NULL for none.
    void *context;
    const lockon_actor *(*next_actor)(void *context, size_t *cursor);
    const lockon_actor *(*find_actor)(void *context, lockon_id id);
    brain_weapon (*weapon)(void *context, uint32_t index); // all zero for an unknown one
    // Whether smoke that is no part of the map lies between two points. NULL if there is none.
    bool (*clouded)(void *context, vec3 from, vec3 to);

    // A search begins only while there is work left, and takes what it used from that.
    nav_search *search;
    int32_t *search_work;
} brain_senses;

// The seconds until a projectile gets to an actor, if it goes straight there.
static inline float brain_arrival_s(const lockon_projectile *p, const lockon_actor *target) {
    float gap_m = vec3_distance(p->position, target->position) - target->radius;
    return gap_m / float_max(vec3_length(p->velocity), 1e-3f);
}

#endif
