// The attacks that were accepted and can still do harm. Nothing hurts without an entry here.
#ifndef SIM_LEDGER_H
#define SIM_LEDGER_H

#include "world/actor.h"

// Who a hit is from. It outlives the actor.
typedef struct source {
    lockon_id actor_id, player_id;
    uint32_t team;
} source;

// A claim that was accepted.
typedef struct judged_claim {
    lockon_claim claim; // with its ticks raised, and no lock if the attack is to go without
    overt_lock overt;   // all zero unless it was true of a hard lock
    uint32_t socket;    // what the attack goes for
    measurement failed; // what refused it, for event_explain
} judged_claim;

// The marks that an accepted claim fires, in the order of marking.
typedef struct salvo {
    int32_t size;
    struct {
        lockon_id target_id;
        uint32_t socket;
    } shots[MAX_MARKS];
} salvo;

typedef struct attack {
    uint32_t holders; // its attacker, volley, projectiles, hits and effects; 0 for a free entry
    uint16_t weapon;
    uint16_t retired; // 0, or one more than the index of the settings that a reload replaced
    turn_caps caps;
    lockon_tick began_clock;
    lockon_id snapshot_target_id; // under `tracking: snapshot`, of the whole volley
    uint8_t snapshot_socket;
    bool snapshot_taken;
    uint8_t salvo_size, salvo_place; // 0, unless it is one shot of a salvo; each has its own entry
    vec3 frozen_point;
    source by;
    uint32_t socket;
    lockon_claim claim;
    overt_lock overt_claim;
    int32_t unlaunched;   // shots for which the pool keeps room
    uint32_t unspawned;   // objects for which theirs does
    uint32_t next_volley; // of the same actor, or 0
    uint32_t next_free;
} attack;

enum { MAX_RETIRED_WEAPONS = 2 * MAX_WEAPONS };

typedef struct ledger {
    uint32_t capacity, used, first_free; // entries are numbered from 1 to `used`
    uint32_t reserved_objects;           // the sum of the open entries' `unspawned`
    uint32_t retired_count;
    weapon_settings *retired;
    attack entries[];
} ledger;

ledger *ledger_create(uint32_t capacity);
void ledger_destroy(ledger *l);
void ledger_copy(ledger *to, const ledger *from);

// Records an accepted attack with the weapon in hand. The attacker is its first holder.
uint32_t ledger_open(world *w, const actor *a, const judged_claim *claim);

// The entry is freed with its last holder.
void ledger_hold(world *w, uint32_t number);
void ledger_release(world *w, uint32_t number);

// Keeps room in the pool of objects until the attack closes. A negative count gives room back.
void ledger_reserve_objects(world *w, attack *at, int32_t count);

bool ledger_is_open(const world *w, uint32_t number);

// Keeps the present settings for the open attacks whose weapon `next` changes. False, with nothing
// changed, if too many old settings are still in use.
bool ledger_retire(world *w, const settings *next);

uint64_t attack_hash(uint64_t hash, const attack *at);

static inline attack *ledger_entry(const world *w, uint32_t number) {
    return &w->ledger->entries[number];
}

// As it was when the attack began.
static inline const weapon_settings *attack_weapon(const world *w, const attack *at) {
    return at->retired ? &w->ledger->retired[at->retired - 1] : &w->settings.weapons[at->weapon];
}

static inline source actor_source(const actor *a) {
    return (source){a->pub.id, a->pub.player_id, a->pub.team};
}

static inline uint64_t source_hash(uint64_t hash, source by) {
    return hash_u64(hash_u64(hash_u64(hash, by.actor_id), by.player_id), by.team);
}

// An event about an attack whose owner may be gone.
lockon_event *attack_event(world *w, lockon_event_type type, const attack *at, source by);

static inline attack *actor_attack(const world *w, const actor *a) {
    return ledger_entry(w, a->fighter.attack);
}

#endif
