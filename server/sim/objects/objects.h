// The pool of objects, oldest first: things that are neither actors nor projectiles.
//
// An object takes its numbers from the settings when it is made, so a reload leaves it as it is. A
// world whose settings name no object has no pool.
#ifndef SIM_OBJECTS_POOL_H
#define SIM_OBJECTS_POOL_H

#include "map/barriers.h"
#include "sim/objects.h"
#include "world/ledger.h"

// What a pickup gives.
typedef struct gift {
    float health;
    int32_t rounds;
    uint32_t effect;
} gift;

typedef struct object {
    lockon_object pub;
    lockon_tick born_clock;
    float gravity_m_s2; // 0 once it has come to rest
    float chance;
    uint64_t seed; // of a decoy's draws
    gift gift;
    int32_t respawn_ticks; // or NEVER_TICKS; counts down while it is away
    bool betrays_target;
    bool used_up; // in this tick, at whose end it goes
} object;

typedef struct objects {
    uint32_t count, capacity;
    lockon_id last_id;
    uint32_t decoy_count, cloud_count, barrier_count;
    uint32_t away_count;
    bool barriers_changed; // since the world's map was told of them
    object *entries;
    object *away;          // pickups that will respawn, each of which keeps a place
    map *overlay;          // the world's map, or NULL if the settings name no barrier
    map_barrier *barriers; // likewise
    sphere *clouds;        // those that hide, packed for the sight tests
} objects;

bool settings_name_barriers(const settings *s);

// Gives the world the pool that its settings need, if any. False without memory.
bool objects_create(world *w);
void objects_destroy(objects *pool);
void objects_copy(objects *to, const objects *from);
uint64_t objects_hash(uint64_t hash, const objects *pool);
const char *objects_fault(const world *w); // for world_validate

void objects_prefetch(const world *w);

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

// Sends `object`, naming the one who did it.
void object_announce(world *w, const object *o, lockon_object_change change, source by);

// Sends `taken` or `broken`, in place of the `ended` that would follow.
void object_use_up(world *w, object *o, lockon_object_change change, source by);

static inline source object_owner(const object *o) {
    return (source){o->pub.actor_id, o->pub.player_id, o->pub.team};
}

// Ends it now, if it is there. A pickup that was taken will then not respawn.
void object_remove(world *w, lockon_id id);

// Ends them all, and stands the settings' objects at their posts.
void objects_start_round(world *w);

// Moves those that move. Projectiles then steer at where they are.
void objects_move_stage(world *w);

// Brings back the pickups that are due, with new ids.
void objects_respawn_stage(world *w);

// Brings the world's map up to date with the barriers, which is one piece of work however many have
// changed. Call it after any stage that makes or removes objects, before the next that needs them.
void objects_stand_barriers(world *w);

// Ends those whose time is up, once they have served the whole tick.
void objects_age_stage(world *w);

// MAP_SMOKE while any object hides, and otherwise 0.
static inline uint32_t objects_hiding_kinds(const world *w) {
    return w->objects && w->objects->cloud_count ? MAP_SMOKE : 0;
}

// Whether an object hides one point from another, for a line of sight of that radius.
bool objects_hide(const world *w, vec3 from, vec3 to, float radius_m);

#endif
