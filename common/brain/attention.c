#include "attention.h"

#include "measures.h"

enum { LOOKED_AT = 8 }; // of the nearest enemies, which bounds the rays of one plan
enum { SCREENS = MAP_SOLID | MAP_SMOKE };

static const float HURT_BELOW = 0.75f; // of full health

static bool is_there(const lockon_actor *other) {
    return other && other->action != LOCKON_ACTION_DEAD &&
           !(other->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED));
}

static bool is_ally(const lockon_actor *self, const lockon_actor *other) {
    return other->team == self->team && self->team != LOCKON_NO_TEAM;
}

static bool is_enemy(const lockon_actor *self, const lockon_actor *other) {
    return is_there(other) && other->id != self->id && !is_ally(self, other);
}

static const lockon_actor *find(const brain_senses *s, lockon_id id) {
    return id ? s->find_actor(s->context, id) : NULL;
}

static bool is_clouded(const brain_senses *s, vec3 from, vec3 to) {
    return s->clouded && s->clouded(s->context, from, to);
}

static uint32_t screens_between(const brain_senses *s, vec3 from, vec3 to) {
    return map_crossed(s->body.rules.map, from, to, SCREENS) |
           (is_clouded(s, from, to) ? MAP_SMOKE : 0);
}

static bool is_clear(const brain_senses *s, vec3 from, vec3 to) {
    return !map_blocked(s->body.rules.map, from, to, SCREENS) && !is_clouded(s, from, to);
}

uint32_t attention_screens(const brain_senses *s, vec3 eye, const lockon_actor *other) {
    uint32_t screens = screens_between(s, eye, other->position);
    if (!screens || s->profile->sight_to == SIGHT_TO_CENTRE) return screens;
    uint32_t of_eye = screens_between(s, eye, eye_of(other));
    return of_eye & MAP_SOLID ? screens : of_eye;
}

static bool sees(const brain_senses *s, const lockon_actor *other) {
    vec3 eye = eye_of(s->self);
    return is_clear(s, eye, other->position) ||
           (s->profile->sight_to != SIGHT_TO_CENTRE && is_clear(s, eye, eye_of(other)));
}

// Nearest first. Returns how many.
static uint32_t list_enemies(const brain *b, const brain_senses *s, uint32_t most,
                             const lockon_actor *nearest[LOOKED_AT]) {
    float squares[LOOKED_AT], limit = b->habits.notice_range_m * b->habits.notice_range_m;
    uint32_t count = 0;
    size_t cursor = 0;
    for (const lockon_actor *other; (other = s->next_actor(s->context, &cursor));) {
        if (!is_enemy(s->self, other)) continue;
        float square = vec3_length_squared(vec3_sub(other->position, s->self->position));
        if (square > (count == most ? squares[most - 1] : limit)) continue;
        uint32_t at = count < most ? count++ : most - 1;
        for (; at > 0 && squares[at - 1] > square; at--) {
            squares[at] = squares[at - 1];
            nearest[at] = nearest[at - 1];
        }
        squares[at] = square;
        nearest[at] = other;
    }
    return count;
}

// The most hated; else whoever it has locked; else the nearest, as far as it may know.
static const lockon_actor *choose_enemy(const brain *b, const brain_senses *s) {
    const lockon_actor *other = find(s, s->hated_id), *nearest[LOOKED_AT];
    if (is_enemy(s->self, other)) return other;
    other = find(s, s->self->lock.target_id);
    if (is_enemy(s->self, other)) return other;
    uint32_t count = list_enemies(b, s, s->insight == INSIGHT_FULL ? 1 : LOOKED_AT, nearest);
    for (uint32_t i = 0; i < count; i++) {
        if (s->insight == INSIGHT_FULL || sees(s, nearest[i])) return nearest[i];
    }
    return count && s->insight == INSIGHT_HINTS ? nearest[0] : NULL;
}

// The worst hurt that it can see.
static const lockon_actor *choose_patient(const brain_senses *s, float range_m) {
    const lockon_actor *worst = NULL;
    float least = HURT_BELOW;
    size_t cursor = 0;
    for (const lockon_actor *other; (other = s->next_actor(s->context, &cursor));) {
        if (!is_there(other) || other->id == s->self->id || !is_ally(s->self, other) ||
            other->health >= least * other->full_health ||
            vec3_distance(other->position, s->self->position) > range_m || !sees(s, other))
            continue;
        worst = other;
        least = other->health / other->full_health;
    }
    return worst;
}

void attention_choose(brain *b, const brain_senses *s, float heal_range_m) {
    brain_attention *attention = &b->attention;
    const lockon_actor *target = NULL;
    if (attention->heals && is_attacking(s->self)) target = attention_target(b, s);
    if (!target && heal_range_m > 0) target = choose_patient(s, heal_range_m);
    attention->heals = target;
    if (!target) target = choose_enemy(b, s);
    attention->target_id = target ? target->id : 0;
    if (!target) return;
    attention->screens = attention_screens(s, eye_of(s->self), target);
    attention->last_place = feet_of(target);
}

const lockon_actor *attention_target(const brain *b, const brain_senses *s) {
    const lockon_actor *target = find(s, b->attention.target_id);
    return is_there(target) ? target : NULL;
}
