// A zone never moves, so where an actor was when it was last told of says which zones it is in.
#include "objects/zones.h"

#include <stdlib.h>

#include "base/prefetch.h"
#include "world/actor.h"

// What the events so far have said of one slot.
typedef struct visit {
    source who; // all zero for nobody
    vec3 position;
    lockon_id newest_id; // of the zones at that time
} visit;

struct zones {
    uint32_t first_slot; // that a full tick did not get to
    uint32_t used;       // visits from here on are all zero
    uint32_t count;
    const object **standing; // found afresh in each tick
    visit visits[];
};

bool zones_create(zones **all, uint32_t slot_capacity, const settings *s) {
    *all = s->object_count ? calloc(1, sizeof **all + slot_capacity * sizeof(visit)) : NULL;
    if (!*all) return !s->object_count;
    (*all)->standing = malloc(s->rules.max_objects * sizeof(const object *));
    return (*all)->standing;
}

void zones_destroy(zones *all) {
    if (all) free(all->standing);
    free(all);
}

void zones_copy(world *to, const world *from) {
    zones *into = to->zones;
    if (!into) return;
    COPY_ROWS(into, from->zones, visits,
              into->used > from->zones->used ? into->used : from->zones->used);
    into->first_slot = from->zones->first_slot;
    into->used = from->zones->used;
}

uint64_t zones_hash(uint64_t h, const world *w) {
    const zones *all = w->zones;
    if (!all || !all->used) return h;
    for (const visit *v = all->visits; v < all->visits + all->used; v++)
        h = hash_vec3(hash_u64(source_hash(h, v->who), v->newest_id), v->position);
    return hash_u64(h, all->first_slot);
}

uint32_t zones_events_a_tick(uint32_t slot_capacity, const settings *s) {
    return s->object_count ? 2 * s->rules.max_objects + 4 * slot_capacity : 0;
}

static bool is_in(const visit *v, const object *zone) {
    bool existed = (int32_t)(v->newest_id - zone->pub.id) >= 0; // ids wrap round
    return v->who.actor_id && existed && object_holds(&zone->pub, v->position);
}

// Returns how many events it sent.
static uint32_t tell(world *w, visit *was, visit now) {
    const zones *all = w->zones;
    const bool same_life = was->who.actor_id == now.who.actor_id;
    uint32_t sent = 0;
    if (same_life && was->newest_id == now.newest_id &&
        vec3_length_squared(vec3_sub(was->position, now.position)) == 0)
        return 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const object *zone = all->standing[i];
        const bool before = is_in(was, zone), after = is_in(&now, zone);
        if (same_life && before == after) continue;
        if (before) object_announce(w, zone, LOCKON_OBJECT_LEFT, was->who);
        if (after) object_announce(w, zone, LOCKON_OBJECT_ENTERED, now.who);
        sent += before + after;
    }
    *was = now;
    return sent;
}

static visit visit_in(const world *w, uint32_t slot) {
    const actor *a = &w->actors[slot];
    if (!a->alive) return (visit){0};
    return (visit){actor_source(a), a->pub.position,
                   w->zones->standing[w->zones->count - 1]->pub.id};
}

void zones_prefetch(const world *w) {
    const zones *all = w->zones;
    if (!all || !all->used) return;
    prefetch(all->visits, all->used * sizeof(visit));
    prefetch(all->standing, sizeof(const object *));
}

void zones_stage(world *w) {
    zones *all = w->zones;
    if (!all) return;
    const objects *pool = w->objects;
    all->count = 0;
    for (const object *o = pool->entries; o < pool->entries + pool->count; o++)
        if (object_kind_traits(o->pub.kind)->counts) all->standing[all->count++] = o;
    if (!all->count) return;
    if (w->slot_count > all->used) all->used = w->slot_count;
    uint32_t room = zones_events_a_tick(w->slot_capacity, &w->settings), first = all->first_slot;
    all->first_slot = 0;
    for (uint32_t i = 0; i < all->used; i++) {
        uint32_t slot = (first + i) % all->used;
        if (room < 2 * all->count) {
            all->first_slot = slot;
            return;
        }
        room -= tell(w, &all->visits[slot], visit_in(w, slot));
    }
}
