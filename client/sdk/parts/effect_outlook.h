// The own actor's effects, carried through the inputs that the server has yet to run. It follows
// the server's rules as far as a client can: another's hit, and what that ends, come as a
// correction.
#ifndef SDK_EFFECT_OUTLOOK_H
#define SDK_EFFECT_OUTLOOK_H

#include "newest.h"

typedef struct effect_outlook {
    uint32_t count;
    struct {
        uint32_t effect;
        int32_t ticks_left;
    } carried[MAX_CARRIED_EFFECTS]; // oldest first
    uint32_t awaited;               // what the attack in its startup will apply, or NO_EFFECT
    int32_t awaited_in_ticks;       // the ends of ticks until then
} effect_outlook;

effect_outlook effect_outlook_from(const newest *n);

// For the movement of the next tick.
float effect_outlook_speed_scale(const effect_outlook *o, const arena_summary *summary);

// An attack with that weapon is accepted in this tick.
void effect_outlook_attack(effect_outlook *o, const arena_summary *summary,
                           const weapon_summary *weapon);

void effect_outlook_end_tick(effect_outlook *o, const arena_summary *summary);

#endif
