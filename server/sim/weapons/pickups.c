#include "weapons/pickups.h"

#include "weapons/fighter.h"
#include "world/effects.h"

// An effect is always of use, since it starts afresh. So is a pickup that gives nothing, such as a
// script's flag.
static bool can_use(const world *w, const actor *a, const gift *g) {
    return g->effect || (g->health == 0 && g->rounds == 0) ||
           (g->health > 0 && a->pub.health < a->pub.full_health) ||
           (g->rounds && ammo_share_left(w, a) < 1);
}

static actor *find_taker(const world *w, const object *o) {
    actor *nearest = NULL;
    float least_m2 = o->pub.radius * o->pub.radius;
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        float distance_m2 = vec3_length_squared(vec3_sub(a->pub.position, o->pub.position));
        if (distance_m2 > least_m2 || (nearest && distance_m2 == least_m2) || !a->alive ||
            !can_use(w, a, &o->gift))
            continue;
        nearest = a;
        least_m2 = distance_m2;
    }
    return nearest;
}

static void give(world *w, object *o, actor *a) {
    lockon_actor *body = &a->pub;
    object_use_up(w, o, LOCKON_OBJECT_TAKEN, actor_source(a));
    if (body->health < body->full_health)
        body->health = float_min(body->health + o->gift.health, body->full_health);
    if (o->gift.rounds) ammo_add(w, a, o->gift.rounds);
    effect_apply(w, a, o->gift.effect, 0, object_owner(o));
}

void pickups_stage(world *w) {
    objects *pool = w->objects;
    if (!pool) return;
    for (object *o = pool->entries; o < pool->entries + pool->count; o++) {
        actor *taker = object_kind_traits(o->pub.kind)->gives ? find_taker(w, o) : NULL;
        if (taker) give(w, o, taker);
    }
}
