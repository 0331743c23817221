// The phases of an attack, and how long each takes.
#ifndef COMMON_COMBAT_TIMING_H
#define COMMON_COMBAT_TIMING_H

#include "combat/weapon.h"
#include "movement/movement.h"

typedef enum attack_phase {
    ATTACK_NONE,
    ATTACK_STARTUP,
    ATTACK_ACTIVE, // launching a volley, or travelling in a lunge or charge
    ATTACK_RECOVERY,
} attack_phase;

// What a tick of an attack's action came to.
typedef enum outcome {
    OUTCOME_GOES_ON,
    OUTCOME_DONE,
    OUTCOME_WHIFFED, // it is over and met nobody, which lengthens the recovery
} outcome;

// From acceptance to the launch of the shot that has that place in a volley.
static inline int32_t attack_shot_due_ticks(const weapon_settings *weapon, int32_t ordinal) {
    return weapon->startup_ticks + ordinal * weapon->stagger_ticks;
}

// From acceptance to the end of the recovery, if a lunge or charge goes all the way and misses.
static inline int32_t attack_longest_ticks(const weapon_settings *weapon, int32_t shots) {
    int32_t ticks = weapon->startup_ticks + weapon->recovery_ticks;
    if (weapon_kind_traits(weapon->kind)->rushes)
        return ticks + weapon->lifetime_ticks - 1 + weapon->whiff_recovery_ticks;
    if (!shots || !weapon->recovery_ticks) return ticks;
    return attack_shot_due_ticks(weapon, shots - 1) + weapon->recovery_ticks;
}

// Holds the body for the recovery from an action that has just ended so, and returns its length.
static inline int32_t attack_recover(const weapon_settings *weapon, outcome result,
                                     movement_state *body) {
    int32_t ticks = weapon->recovery_ticks;
    if (result == OUTCOME_WHIFFED) ticks += weapon->whiff_recovery_ticks;
    movement_commit(body, ticks - 1);
    return ticks;
}

// What an actor that is not guarding is seen to do. A volley may go on after its attack's phases.
static inline lockon_action attack_action(const movement_state *body, attack_phase phase,
                                          bool has_volleys) {
    if (movement_is_stunned(body)) return LOCKON_ACTION_STUNNED;
    if (movement_is_dodging(body)) return LOCKON_ACTION_DODGE;
    switch (phase) {
    case ATTACK_STARTUP: return LOCKON_ACTION_STARTUP;
    case ATTACK_ACTIVE: return LOCKON_ACTION_ACTIVE;
    case ATTACK_RECOVERY: return LOCKON_ACTION_RECOVERY;
    default: return has_volleys ? LOCKON_ACTION_ACTIVE : LOCKON_ACTION_IDLE;
    }
}

#endif
