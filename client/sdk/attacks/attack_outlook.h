// The own actor's weapons and attack, carried through the inputs that the server has yet to run, by
// the server's own rules in common/combat. Whether anything is hit is never foreseen.
#ifndef SDK_ATTACK_OUTLOOK_H
#define SDK_ATTACK_OUTLOOK_H

#include "combat/ammo.h"
#include "combat/timing.h"
#include "dashes.h"
#include "launches.h"

typedef struct attack_outlook {
    lockon_tick tick;  // the server's, that ran last
    lockon_actor self; // with its action, facing and teleports; the movement state has its position

    float meter;
    uint32_t weapon_in_hand;
    weapon_state states[MAX_LOADOUT];
    lockon_tick free_tick; // the first in which it can attack again

    attack_phase phase;
    uint32_t weapon;
    lockon_tick began_tick, phase_tick;
    aimed claimed;
    bool carried; // a rush moves the body, in place of its own movement
    rush rush;
    bool dashed; // an attack has moved the body since the snapshot, or had just done so
} attack_outlook;

// What a tick works on. With no `scene.rules`, only timers and ammunition run ahead.
typedef struct attack_step {
    const newest *snapshot;
    attempts *attempts;
    launches *launches;
    dash_scene scene;
    int64_t number; // of the input
    const wire_input *input;
    bool dodged; // a dodge began in this tick
} attack_step;

void attack_outlook_start(attack_outlook *o, const newest *n);

// Runs a tick whose movement is done. Returns the weapon of an attack that it accepts, or NULL.
const weapon_summary *attack_outlook_step(attack_outlook *o, movement_state *body,
                                          const attack_step *step);

// As the next input finds it. The slot must be one of the snapshot's.
slot_status attack_outlook_slot(const attack_outlook *o, const newest *n, uint32_t slot);

// Whether the server should find nothing busy or empty in an attack with the next input.
bool attack_outlook_is_ready(const attack_outlook *o, const movement_state *body, const newest *n,
                             uint32_t slot);

#endif
