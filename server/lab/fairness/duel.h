// The test bench of sweep, dodge and sheet: one attack with one weapon, on an endless flat floor.
//
// The attacker stands at the origin, locks on and attacks. The target starts at rest along +X and
// does what the caller says. It cannot die, so that all of an attack counts.
// The bench is itself a scenario, so that `run` replays it exactly.
// Ticks count from the attack, which is pressed in tick 0.
#ifndef LAB_DUEL_H
#define LAB_DUEL_H

#include <stdio.h>

#include "controls.h"
#include "scenario/playback.h"

typedef struct duel_plan {
    const settings *settings;
    const char *weapon;
    const char *class_name; // of both actors; NULL for the first playable class
    float range_m;          // between the centres
} duel_plan;

// What an attack has done to the target so far. Start from zero.
typedef struct duel_tally {
    int32_t hits; // of the weapon itself, even if a shield takes them
    int32_t first_hit_tick;
    double damage;  // what got through, over time too
    uint64_t trace; // a hash of each hit's tick and amount
} duel_tally;

// Never changes once made, so threads may share it.
typedef struct duel {
    scenario *scenario; // its settings have one class, the weapon, then the countermeasures
    playback *playback; // stopped before the attack
    const weapon_settings *weapon;
    movement_rules movement;
    control_set controls; // those of the target
    float fastest_m_s;    // that it can move, falls and jumps apart
    const weapon_settings *countermeasures[CONTROL_COUNT]; // by control, or NULL
    float range_m;
    int32_t attack_tick; // in the scenario
    lockon_id attacker_id, target_id;
    lockon_verdict verdict; // of the attack
    bool has_lock;          // when it attacks
    int32_t arrival_tick;   // of the hit on a target that stands still, or -1
    duel_tally still;       // on that target
} duel;

duel *duel_create(const duel_plan *plan, lockon_error *error);
void duel_destroy(duel *d);

// Finds what duel_create would refuse, and hashes the settings that it would use.
bool duel_check(const duel_plan *plan, uint64_t *hash, lockon_error *error);

// Appends a name to a list of them for an error, as far as it fits.
void add_choice(char *list, size_t capacity, const char *name);

// The class that duel_create would use, or NULL.
const class_settings *duel_class(const settings *s, const char *class_name, lockon_error *error);
const weapon_settings *duel_weapon(const settings *s, const char *name, lockon_error *error);

// False for a weapon that heals, is an ability or only delivers an object, and for NULL, which
// leaves the error alone.
bool duel_can_try(const weapon_settings *weapon, lockon_error *error);

// A range at which the weapon is commonly used, given how far it can lock on and reach.
float duel_usual_range_m(const settings *s, const weapon_settings *weapon,
                         const class_settings *class);

enum { CAVEAT_BYTES = 256 };

// Why the bench's result says little, as a sentence, or NULL. Returns `out`.
const char *duel_caveat(const duel *d, char *out, size_t capacity);

// A world for one thread, before the attack; duel_reset takes it back there.
world *duel_world(const duel *d, lockon_error *error);
void duel_reset(const duel *d, world *w);

// The tick that the next step will run.
int32_t duel_tick(const duel *d, const world *w);

// Adds a control to the target's input. A direction replaces the one before it.
void duel_apply(const duel *d, control c, lockon_input *input);

// Runs one tick with the target's input. Returns false once the attack can do no more.
bool duel_step(const duel *d, world *w, const lockon_input *input, duel_tally *tally);

// One change of the target's input. A direction, or a button that is held, stays.
typedef struct input_change {
    int32_t tick;
    control control;
} input_change;

// Writes the bench, with these changes, as a scenario that needs no other file.
bool duel_write(const duel *d, const input_change *changes, size_t count, int32_t last_tick,
                FILE *out);

// Ticks as frames of 1/60 s.
double duel_frames(const duel *d, int32_t ticks);

#endif
