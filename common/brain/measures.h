// Small measures that the parts of a brain share.
#ifndef BRAIN_MEASURES_H
#define BRAIN_MEASURES_H

#include "brain/brain.h"

static inline vec3 eye_of(const lockon_actor *a) {
    return (vec3){a->position.x, a->position.y + a->eye, a->position.z};
}

static inline vec3 feet_of(const lockon_actor *a) {
    return (vec3){a->position.x, a->position.y - a->height / 2, a->position.z};
}

static inline vec3 level_offset(vec3 from, vec3 to) {
    return vec3_horizontal(vec3_sub(to, from));
}

static inline float level_distance(vec3 from, vec3 to) {
    return vec3_length(level_offset(from, to));
}

static inline bool is_attacking(const lockon_actor *a) {
    return a->action == LOCKON_ACTION_STARTUP || a->action == LOCKON_ACTION_ACTIVE ||
           a->action == LOCKON_ACTION_RECOVERY;
}

static inline bool is_grounded(const brain_body *body) {
    return body->state->flags & MOVEMENT_GROUNDED;
}

static inline lockon_tick ticks_in(const brain_senses *s, float seconds) {
    return (lockon_tick)(seconds * (float)s->body.rules.tick_rate + 0.5f);
}

static inline float seconds_in(const brain_senses *s, lockon_tick ticks) {
    return (float)ticks / (float)s->body.rules.tick_rate;
}

static inline brain_weapon weapon_in(const brain_senses *s, uint32_t slot) {
    return s->weapon(s->context, s->slots[slot].weapon);
}

static inline void put_off(lockon_tick *clock, lockon_tick until) {
    if (until > *clock) *clock = until;
}

#endif
