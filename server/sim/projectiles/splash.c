#include "projectiles/splash.h"

#include <assert.h>
#include <stdlib.h>

#include "objects/barriers.h"
#include "world/hits.h"

// A burst starts this far back from what it struck, so that the surface does not hide it.
#define BURST_STANDOFF_M 0.02f

typedef struct burst {
    lockon_id projectile_id;
    uint32_t attack;
    source owner;
    seeker seeker;       // for the evidence of a miss
    lockon_id struck_id; // the body or barrier that ended the course, and has had the whole damage
    lockon_end_cause cause;
    vec3 end, centre;
} burst;

struct bursts {
    uint32_t count, capacity;
    burst entries[];
};

bursts *bursts_create(uint32_t projectile_capacity) {
    bursts *waiting = malloc(sizeof *waiting + projectile_capacity * sizeof(burst));
    if (waiting) *waiting = (bursts){.capacity = projectile_capacity};
    return waiting;
}

void bursts_copy(bursts *to, const bursts *from) {
    to->count = from->count;
    memcpy(to->entries, from->entries, from->count * sizeof(burst));
}

uint64_t bursts_hash(uint64_t hash, const world *w) {
    const bursts *waiting = w->bursts;
    for (const burst *b = waiting->entries; b < waiting->entries + waiting->count; b++) {
        hash = attack_hash(hash_u64(hash, b->projectile_id), ledger_entry(w, b->attack));
        hash = hash_u64(hash_u64(source_hash(hash, b->owner), b->struck_id), b->cause);
        hash = hash_vec3(hash_vec3(hash, b->end), b->centre);
    }
    return hash;
}

static projectile shell_of(const burst *b) {
    return (projectile){
        .id = b->projectile_id, .attack = b->attack, .owner = b->owner, .seeker = b->seeker};
}

static void shake_barriers(world *w, const burst *b, const weapon_settings *weapon) {
    uint32_t cursor = 0;
    for (const object *o; (o = barriers_next_breakable(w, &cursor));) {
        vec3 point;
        if (o->pub.id == b->struck_id ||
            !barrier_find_opening(w, o, b->centre, weapon->splash_radius_m, &point))
            continue;
        float share = vec3_distance(b->centre, point) / weapon->splash_radius_m;
        barrier_strike(w, o->pub.id, weapon->damage * (1 - weapon->splash_falloff * share),
                       b->owner);
    }
}

static void go_off(world *w, const burst *b) {
    const weapon_settings *weapon = attack_weapon(w, ledger_entry(w, b->attack));
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (a->pub.id == b->struck_id || !weapon_affects(w, b->owner, weapon, a)) continue;
        if (vec3_distance(b->centre, a->pub.position) > weapon->splash_radius_m) continue;
        hit h = {.kind = HIT_SPLASH,
                 .attack = b->attack,
                 .by = b->owner,
                 .victim_id = a->pub.id,
                 .projectile_id = b->projectile_id,
                 .from = b->centre,
                 .to = a->pub.position};
        hit_add(w, &h);
    }
    shake_barriers(w, b, weapon);
    projectile shell = shell_of(b);
    projectile_end(w, &shell, b->end, b->cause);
}

void burst_begin(world *w, const projectile *p, const course *c, lockon_end_cause cause) {
    vec3 end = course_point(c, c->fraction);
    burst b = {
        .projectile_id = p->id,
        .attack = p->attack,
        .owner = p->owner,
        .seeker = p->seeker,
        .struck_id = c->obstacle == OBSTACLE_BODY   ? w->actors[c->slot].pub.id
                     : c->obstacle == OBSTACLE_WALL ? c->barrier_id
                                                    : 0,
        .cause = cause,
        .end = end,
        .centre = vec3_add_scaled(end, vec3_unit_or(c->motion, (vec3){0}), -BURST_STANDOFF_M),
    };
    if (hits_have_room_for_crowd(w)) {
        go_off(w, &b);
        return;
    }
    bursts *waiting = w->bursts;
    assert(waiting->count < waiting->capacity);
    waiting->entries[waiting->count++] = b;
    w->projectiles->reserved++;
}

static void forget_oldest(world *w, uint32_t count) {
    bursts *waiting = w->bursts;
    assert(count <= waiting->count && count <= w->projectiles->reserved);
    waiting->count -= count;
    memmove(waiting->entries, waiting->entries + count, waiting->count * sizeof(burst));
    w->projectiles->reserved -= count;
}

void bursts_resume(world *w) {
    const bursts *waiting = w->bursts;
    uint32_t done = 0;
    while (done < waiting->count && hits_have_room_for_crowd(w))
        go_off(w, &waiting->entries[done++]);
    if (done) forget_oldest(w, done);
}

void bursts_clear(world *w) {
    const bursts *waiting = w->bursts;
    for (const burst *b = waiting->entries; b < waiting->entries + waiting->count; b++) {
        projectile shell = shell_of(b);
        projectile_discard(w, &shell, b->end, b->cause);
    }
    forget_oldest(w, waiting->count);
}

uint32_t burst_attack(const world *w, uint32_t index) {
    return index < w->bursts->count ? w->bursts->entries[index].attack : 0;
}
