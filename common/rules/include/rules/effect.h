// What both ends know of effects and objects. docs/effects.md explains them.
#ifndef COMMON_EFFECT_H
#define COMMON_EFFECT_H

#include "base/limits.h"
#include "base/names.h"

// Effects and objects are numbered from 1, in the order of the settings.
enum { NO_EFFECT = 0, NO_OBJECT = 0 };

enum { MAX_CARRIED_EFFECTS = 8 };

// The flags that an effect can give.
enum {
    EFFECT_FLAGS = LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED | LOCKON_FLAG_INVULNERABLE |
                   LOCKON_FLAG_SUPER_ARMOR | LOCKON_FLAG_JAMMED,
};

extern const name_list effect_ending_names; // indexed by bit
extern const name_list object_kind_names, object_change_names;

_Static_assert(MAX_EFFECTS <= 32, "lockon_actor.effects has a bit for each");

// Its bit in lockon_actor.effects.
static inline uint32_t effect_bit(uint32_t effect) {
    return 1u << (effect - 1);
}

// What a set of effects multiplies a speed by. The server and a prediction both ask here, so that
// they round alike.
float effects_speed_scale(const lockon_effect *effects, uint32_t count, uint32_t set);

#endif
