// The pool of objects, oldest first: things that are neither actors nor projectiles.
//
// An object takes its numbers from the settings when it is made, so a reload leaves it as it is. A
// world whose settings name no object has no pool.
#ifndef SIM_OBJECTS_POOL_H
#define SIM_OBJECTS_POOL_H

#include "sim/objects.h"
#include "world/ledger.h"

typedef struct object {
    lockon_object pub;
    lockon_tick born_clock;
    float gravity_m_s2; // 0 once it has come to rest
    float chance;
    uint64_t seed; // of a decoy's draws
    bool betrays_target;
} object;

typedef struct objects {
    uint32_t count, capacity;
    lockon_id last_id;
    uint32_t decoy_count, cloud_count;
    object *entries;
    sphere *clouds; // those that hide, packed for the sight tests
} objects;

// False without memory. `*pool` is NULL if the settings need none.
bool objects_create(objects **pool, const settings *s);
void objects_destroy(objects *pool);
void objects_copy(objects *to, const objects *from);
uint64_t objects_hash(uint64_t hash, const objects *pool);
const char *objects_fault(const world *w); // for world_validate

// The most events that objects can add to one tick.
uint32_t objects_events_a_tick(const settings *s);

// The places that are neither taken nor promised to an attack.
uint32_t objects_room(const world *w);

// Makes the object of that number and sends `object`. There must be room. The owner may be all
// zero, or long gone.
object *object_spawn(world *w, uint32_t number, source owner, vec3 position);

// The same in one of the places that ledger_reserve_objects promised to the attack.
object *object_spawn_for(world *w, attack *at, uint32_t number, source owner, vec3 position);

// NULL once it has ended.
const object *object_find(const world *w, lockon_id id);

// Ends it now, if it is there.
void object_remove(world *w, lockon_id id);

// Ends them all, and stands the settings' objects at their posts.
void objects_start_round(world *w);

// Moves those that move. Projectiles then steer at where they are.
void objects_move_stage(world *w);

// Ends those whose time is up, once they have served the whole tick.
void objects_age_stage(world *w);

// MAP_SMOKE while any object hides, and otherwise 0.
static inline uint32_t objects_hiding_kinds(const world *w) {
    return w->objects && w->objects->cloud_count ? MAP_SMOKE : 0;
}

// Whether an object hides one point from another, for a line of sight of that radius.
bool objects_hide(const world *w, vec3 from, vec3 to, float radius_m);

#endif
