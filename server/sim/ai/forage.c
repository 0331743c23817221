#include "ai/forage.h"

#include "objects/objects.h"
#include "weapons/fighter.h"

static const float LOW_SHARE = 0.5f; // of its health or its rounds, below which its need is urgent
static const float FAR_M = 60, NEAR_M = 10;
static const float PATIENCE_S = 3, DETOUR = 4; // it allows this long, and this many times the way
static const float REST_S = 6;                 // after it has given up

typedef enum need { NEED_NONE, NEED_SOME, NEED_URGENT } need;

static need need_for(const actor *a, const gift *g, float rounds_share) {
    float share = g->rounds ? rounds_share : 1;
    if (g->health > 0) share = float_min(share, a->pub.health / a->pub.full_health);
    if (share < LOW_SHARE) return NEED_URGENT;
    return share < 1 || (g->effect && !(a->pub.effects & effect_bit(g->effect))) ? NEED_SOME
                                                                                 : NEED_NONE;
}

// How far it will go. An enemy never leaves a fight for a pickup, or a boss would run off to heal.
static float range_m(const brain *b, need n, bool orders) {
    const bool fights = b->attention.target_id;
    if (n == NEED_NONE || (orders && n != NEED_URGENT)) return 0;
    if (!b->habits.restless)
        return fights || orders ? 0 : float_min(b->habits.notice_range_m, FAR_M);
    return orders || (fights && n != NEED_URGENT) ? NEAR_M : FAR_M;
}

// Its path says so, or the time does.
static bool is_in_vain(const forage *f, const world *w, const brain *b, const object *o) {
    const brain_legs *legs = &b->legs;
    const vec3 offset = vec3_horizontal(vec3_sub(legs->goal, o->pub.position));
    return w->clock >= f->until_clock ||
           (legs->has_path && !legs->path.reaches && vec3_length(offset) <= o->pub.radius);
}

static lockon_tick ticks_in(const world *w, float seconds) {
    return (lockon_tick)(seconds * (float)w->settings.tick_rate);
}

static const object *find_nearest(const forage *f, const world *w, const actor *a, const brain *b,
                                  bool orders) {
    const objects *pool = w->objects;
    const float rounds_share = ammo_share_left(w, a);
    const object *best = NULL;
    float least_m = INFINITY;
    for (const object *o = pool->entries; o < pool->entries + pool->count; o++) {
        if (o->pub.id == f->shunned_id || !object_kind_traits(o->pub.kind)->gives) continue;
        float distance_m = vec3_distance(a->pub.position, o->pub.position);
        if (distance_m >= least_m ||
            distance_m >= range_m(b, need_for(a, &o->gift, rounds_share), orders))
            continue;
        best = o;
        least_m = distance_m;
    }
    return best;
}

void forage_choose(forage *f, const world *w, const actor *a, const brain *b, bool orders) {
    if (!w->objects || (!f->pickup_id && w->clock < f->until_clock)) return;
    const object *o = object_find(w, f->pickup_id);
    if (o && is_in_vain(f, w, b, o)) {
        *f = (forage){.shunned_id = o->pub.id, .until_clock = w->clock + ticks_in(w, REST_S)};
        return;
    }
    if (o && range_m(b, need_for(a, &o->gift, ammo_share_left(w, a)), orders) > 0) return;
    o = find_nearest(f, w, a, b, orders);
    if (!o) {
        *f = (forage){.until_clock = f->shunned_id ? w->clock + ticks_in(w, REST_S) : 0};
        return;
    }
    const float speed_m_s = float_max(actor_class(w, a)->movement.speed, 1);
    const float straight_s = vec3_distance(a->pub.position, o->pub.position) / speed_m_s;
    f->pickup_id = o->pub.id;
    f->until_clock = w->clock + ticks_in(w, PATIENCE_S + DETOUR * straight_s);
}

bool forage_goal(const forage *f, const world *w, brain_goal *goal) {
    const object *o = f->pickup_id ? object_find(w, f->pickup_id) : NULL;
    if (o) *goal = (brain_goal){o->pub.position, o->pub.radius / 4};
    return o;
}

uint64_t forage_hash(uint64_t hash, const forage *f) {
    return HASH_INTEGERS(hash, f->pickup_id, f->shunned_id, f->until_clock);
}
