// Whom a brain goes for, and what lies between them.
#ifndef BRAIN_ATTENTION_H
#define BRAIN_ATTENTION_H

#include "brain/brain.h"

// Picks a hurt ally within `heal_range_m`, which is 0 if it cannot heal now, or else an enemy.
void attention_choose(brain *b, const brain_senses *s, float heal_range_m);

// NULL if it has none, or that one has died, cloaked or left its senses.
const lockon_actor *attention_target(const brain *b, const brain_senses *s);

// The MAP_ kinds that hide an actor from `eye`: its centre and, where that counts, its own eye.
uint32_t attention_screens(const brain_senses *s, vec3 eye, const lockon_actor *other);

static inline bool attention_has_line_of_fire(const brain *b) {
    return !(b->attention.screens & MAP_SOLID);
}

#endif
