// How an enemy, a seat filler or a load bot plays: senses go in, and a player's input comes out.
//
// A brain is plain data for one life. It allocates nothing and keeps the simulation's rules of
// arithmetic. Its parts are attention (whom it goes for), tactics (where it wants to be), legs (how
// it gets there), arms (locks and weapons), guard and countermeasures, and each part writes only
// its own struct.
//
// Times named `_clock` are values of the brain's own clock, which counts calls of brain_steer.
#ifndef BRAIN_BRAIN_H
#define BRAIN_BRAIN_H

#include "brain/senses.h"
#include "math/random.h"
#include "navigation/crossing.h"

#define BRAIN_KEEP_BY_WEAPON (-1.0f) // as a distance to keep: what suits its first weapon

// Its character. A host may change it between calls.
typedef struct brain_habits {
    float notice_range_m, keep_distance_m;
    float strafe; // how much of its walking goes into circling, 0 to 1
    float turn_rate_deg_s;
    int32_t reaction_ticks;     // from a completed lock to the first attack
    int32_t attack_pause_ticks; // from the end of one attack to the next
    int32_t pause_spread_ticks; // a pause is longer by up to this
    float skill;                // the share of attacks that it tries to dodge, block or parry
    bool restless;              // it roams, hops and cycles its lock, as a person does
    bool one_weapon; // it keeps to the first that hurts, beside salvos and countermeasures
    bool no_countermeasures;
    bool holds_fire;
} brain_habits;

// Those of somebody who plays for fun, which fillers and load bots start from.
brain_habits brain_player_habits(int32_t tick_rate);

typedef struct brain_attention {
    lockon_id target_id; // an enemy, or with `heals` an ally; 0 for none
    bool heals;
    uint32_t screens; // the MAP_ kinds between its eye and the target
    vec3 last_place;  // of the target's feet
} brain_attention;

typedef enum brain_errand {
    ERRAND_NONE,
    ERRAND_ROAM,    // to somewhere else, in the hope of meeting an enemy
    ERRAND_PURSUE,  // to where it last knew of its target
    ERRAND_VANTAGE, // to where it has a line of fire at a target that it cannot walk to
    ERRAND_GOAL,    // to where its senses say that it should be
} brain_errand;

typedef struct brain_tactics {
    brain_errand errand;
    vec3 errand_place;
    lockon_tick errand_until_clock;
    float side; // 1 circles to the right, -1 to the left
    lockon_tick swerve_clock;
    lockon_tick stand_until_clock; // it does not back away before this
    bool circles;                  // rather than follow a path
    bool straight;                 // it can walk straight to its target
    bool besieges;                 // it fires from afar, since no path leads to its target
} brain_tactics;

typedef struct brain_legs {
    nav_place place; // where its next input will find it
    nav_path path;
    uint32_t next;       // the waypoint that it is going to
    vec3 leg_from, goal; // where that leg began, and what the path was sought for
    bool has_path;
    lockon_tick search_clock; // the earliest of another search for the same goal
    bool crosses;
    nav_crossing crossing;
    movement_state foreseen; // under lag, its body as the crossing's inputs will leave it
    int32_t halted_ticks;    // before a crossing, under lag
    vec3 drift;              // its mean velocity in the time that it cannot see yet
    vec3 anchor;             // where it was when it last made headway
    lockon_tick anchor_clock, shove_until_clock;
    vec3 shove;
} brain_legs;

typedef struct brain_arms {
    lockon_tick attack_clock, lock_clock, cycle_clock; // the earliest of each next press
    lockon_tick lockless_clock;          // since when it has had a line of fire but no lock
    lockon_tick drawn_clock;             // since when the weapon in hand could have been used
    lockon_tick heal_clock;              // the earliest that it looks for a patient again
    lockon_tick used_clock[MAX_LOADOUT]; // when each slot last had its turn
    // Its senses show the marks of an earlier salvo, or of another weapon, until this.
    lockon_tick stale_until_clock;
    lockon_tick marked_clock; // when it last gained a mark
    int32_t marks_held;
} brain_arms;

typedef struct brain_guard {
    lockon_id judged_missile_id; // it has decided what to do about this one
    bool saw_wind_up, awaits_blow;
    lockon_tick blow_clock;
    lockon_tick until_clock; // it does not attack before this
    bool blocks;
} brain_guard;

typedef struct brain_countermeasures {
    bool carried;
    lockon_tick settled_clock;      // the last that it used has not shown its worth before this
    lockon_tick hunted_until_clock; // a missile has lately homed on it
    lockon_tick hidden_until_clock; // it does not attack from a cloak before this
} brain_countermeasures;

typedef struct brain {
    brain_habits habits;
    rng random;
    lockon_tick clock;
    lockon_input input;
    bool has_focus;
    vec3 focus, focus_velocity; // what it looks at
    brain_attention attention;
    brain_tactics tactics;
    brain_legs legs;
    brain_arms arms;
    brain_guard guard;
    brain_countermeasures countermeasures;
} brain;

// For a new life, which starts with that aim.
brain brain_create(brain_habits habits, uint64_t seed, vec3 aim);

// Chooses a target and a way. It casts rays and may search, so call it five or ten times a second.
void brain_plan(brain *b, const brain_senses *senses);

// Circles, guards and attacks. Call it after each plan, and in any other tick with fresh senses.
void brain_react(brain *b, const brain_senses *senses);

// Whether it has any use for `missile` among its senses.
static inline bool brain_heeds_missiles(const brain *b) {
    return b->habits.skill > 0 || b->countermeasures.carried;
}

// The input for the next tick. Call it in every tick, last.
lockon_input brain_steer(brain *b, const brain_body *body);

// Over all but the habits.
uint64_t brain_hash(uint64_t hash, const brain *b);

#endif
