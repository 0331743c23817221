// The world as the latest snapshot has it: quantised into rows once, for everybody.
#ifndef REPLICATION_SHOWN_WORLD_H
#define REPLICATION_SHOWN_WORLD_H

#include "connection/session.h"
#include "entities.h"
#include "sim/objects.h"
#include "sim/world.h"

// Each kind has a table here, and each view has a sighting for every slot of it.
typedef enum shown_kind { SHOWN_ACTORS, SHOWN_PROJECTILES, SHOWN_OBJECTS, SHOWN_KINDS } shown_kind;

typedef struct shown_actor {
    const lockon_actor *actor; // NULL once it has left the world
    lockon_id player_id;
    uint32_t team, teleports;
    uint32_t incoming; // the harmful projectiles that it may know to be aimed at it
    bool cloaked;
    bool moved; // it is new, has teleported or has uncloaked
} shown_actor;

typedef struct shown_projectile {
    bool flying, launched; // it is in the world; it is new there
    int32_t owner_slot, target_slot;
    int32_t decoy_slot;
    bool has_target, has_decoy;
    vec3 position, velocity;
} shown_projectile;

typedef struct shown_object {
    const lockon_object *object; // NULL once it has left the world
    bool fresh;                  // it is new there
    bool betrays_target;
} shown_object;

typedef struct snapshot_clock {
    uint32_t tick_rate, snapshot_ticks;
    int64_t number; // of the latest snapshot; -1 before the first
    int64_t sent_us;
} snapshot_clock;

typedef struct shown_world {
    snapshot_clock clock;
    uint32_t far_period; // snapshots between the records of a projectile that is no threat
    char match_id[LOCKON_NAME_BYTES];
    entity_table tables[SHOWN_KINDS];
    record_store store;
    const map *map;       // with its barriers
    const sphere *clouds; // the objects that hide
    size_t cloud_count;
} shown_world;

void shown_world_init(shown_world *shown, uint32_t tick_rate, uint32_t snapshot_rate);
void shown_world_free(shown_world *shown);

// Makes the next snapshot of the world, if one is due after its last step. It borrows the world's
// actors and objects until that steps again.
bool shown_world_advance(shown_world *shown, const world *w, int64_t now_us,
                         session_counters *counters);

// How many snapshots apart something is that should happen that often. At least 1.
uint32_t snapshot_period(const snapshot_clock *clock, uint32_t per_s);

static inline lockon_tick snapshot_tick(const snapshot_clock *clock) {
    return clock->number * clock->snapshot_ticks;
}

// All by slot.
static inline shown_actor *shown_actors(const shown_world *shown) {
    return shown->tables[SHOWN_ACTORS].details;
}

static inline shown_projectile *shown_projectiles(const shown_world *shown) {
    return shown->tables[SHOWN_PROJECTILES].details;
}

static inline shown_object *shown_objects(const shown_world *shown) {
    return shown->tables[SHOWN_OBJECTS].details;
}

static inline int32_t shown_slot(const shown_world *shown, shown_kind kind, lockon_id id) {
    return entities_find(&shown->tables[kind], id);
}

#endif
