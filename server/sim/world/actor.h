// Actors, and their bodies: how those move, and what the host may set on them.
//
// What every tick touches of an actor is in one struct, for the cache's sake. Any stage may read a
// part, but only its keeper writes and hashes it.
#ifndef SIM_ACTOR_H
#define SIM_ACTOR_H

#include "combat/ammo.h"
#include "combat/dash.h"
#include "combat/timing.h"
#include "world/state.h"

enum { LOCK_RIVALS = 4 };

// A candidate that has led a soft lock's target by the margin for `ticks` on end.
typedef struct rival {
    lockon_id actor_id;
    int32_t ticks;
} rival;

// The part of a lock that clients do not see. All zero with no lock.
typedef struct lock_state {
    int32_t held_ticks, soft_ticks; // on this target: in all, and as a soft lock
    bool soft_discounted;           // the weapon in hand has no soft locks of its own
    bool on_trial;                  // begun under another weapon's profile, and not locked since
    int32_t occluded_ticks, smoke_ticks;
    uint32_t rival_count;
    rival rivals[LOCK_RIVALS];
} lock_state;

// A lock, or a claim on one, as enemies know of it. See sim/veil.h.
typedef struct overt_lock {
    lockon_id target_id;
    uint32_t switch_seq;
    lockon_break_reason break_reason;
} overt_lock;

// An actor's part in multi-lock; its marks are kept apart. All zero without such a weapon in hand.
typedef struct marker {
    int32_t wait_ticks; // until it may gather the next
    uint16_t logged;    // those that it holds, and those that a claim can still reach
    uint8_t held, weapon;
    bool active;
} marker;

// An enemy who hit or attacked, and when. Its ids outlive it.
typedef struct assailant {
    lockon_id actor_id, player_id;
    lockon_tick clock;
} assailant;

// An actor's part in combat.
typedef struct fighter {
    attack_phase phase;
    uint32_t attack;         // its number in the ledger, unless the phase is ATTACK_NONE
    lockon_tick phase_clock; // when the phase began
    lockon_tick free_clock;  // when the recovery ends
    uint32_t volleys;        // the newest of its attacks that have shots to launch, or 0
    bool carried;            // a lunge or charge moves the body, in place of its own movement
    rush rush;
    lockon_tick counter_from_clock, counter_until_clock;
    float counter_scale;
    lockon_tick parry_until_clock, parry_ready_clock;
    lockon_tick hazard_clock; // when a hazard may next hurt it
    bool blocking;
    float meter;
    float carried_damage; // that it has taken, and its health is too coarse to show yet
    lockon_id last_hitter_id;
    assailant assailant; // the last enemy whose hit landed
    weapon_state weapons[MAX_LOADOUT];
} fighter;

static inline bool fighter_is_attacking(const fighter *f) {
    return f->phase != ATTACK_NONE || f->volleys;
}

// One life. Its slot is its player's seat, and stays put while the player is seated.
typedef struct actor {
    lockon_actor pub; // as hosts see it; an id of 0 marks an empty slot
    uint32_t slot;
    lockon_id previous_life_id;
    bool alive, posed, solid;
    uint8_t timed_action;  // the one that pub.action_tick is of
    uint32_t action_clock; // its low bits when that began
    input_command input;   // this tick's; without a command, the last one less its presses
    movement_state movement;
    vec3 previous_position;  // where this tick's movement began; the position after a teleport
    uint32_t given_flags;    // from the class or the host; pub.flags adds what follows from state
    uint32_t combat_flags;   // what an attack adds while it runs; call actor_refresh_flags after
    uint32_t effect_flags;   // world/effects.c keeps these
    uint32_t movement_began; // what this tick's movement step returned
    float threat;
    lockon_tick born_tick;
    int32_t protected_ticks;     // of invulnerability since its spawn
    int32_t hitstun_taken_ticks; // the longest since the last lock stage
    uint32_t loadout_count;
    uint8_t loadout[MAX_LOADOUT]; // pub.weapon is the one in hand, as an index into the settings

    // targeting/lock.c keeps these, and pub.lock.
    uint32_t weapon_profile; // what the weapon in hand brings, before `byState`
    lock_state lock;
    overt_lock overt;

    marker marker; // targeting/marks.c keeps this, and pub.mark_seq

    // targeting/claim.c keeps these.
    bool has_claimed;
    lockon_claim last_claim; // as it was judged; none may go back on its ticks

    // world/history.c keeps these.
    lockon_tick uncloaked_tick; // the first since it was last cloaked, or 0
    uint64_t history_hash; // of every moment of this life, so that world_hash need not read them

    float weak_point_damage[MAX_WEAK_POINTS]; // world/sockets.c keeps this
    fighter fighter;                          // weapons/ keeps this
} actor;

// The actor of that id, dead or alive; NULL once it has left or respawned, and for 0.
static inline actor *actor_find(const world *w, lockon_id id) {
    actor *a = &w->actors[w->slot_by_id[id & w->id_mask]];
    return id && a->pub.id == id ? a : NULL;
}

static inline const class_settings *actor_class(const world *w, const actor *a) {
    return &w->settings.classes[a->pub.class_index];
}

// The first slot that holds the weapon. Slots with the same weapon share its state.
static inline uint32_t loadout_slot(const actor *a, uint32_t weapon) {
    uint32_t slot = 0;
    while (slot + 1 < a->loadout_count && a->loadout[slot] != weapon) slot++;
    return slot;
}

static inline vec3 actor_eye(const actor *a) {
    return aim_eye(&a->pub);
}

static inline capsule actor_body(const actor *a) {
    return (capsule){a->pub.position, a->pub.radius, a->pub.height};
}

static inline bool actor_is_cloaked(const actor *a) {
    return a->pub.flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
}

static inline bool actor_is_jammed(const actor *a) {
    return a->pub.flags & LOCKON_FLAG_JAMMED;
}

// Died, left or cloaked. `a` may be NULL, as from actor_find.
static inline bool actor_is_gone(const actor *a) {
    return !a || !a->alive || actor_is_cloaked(a);
}

// By its flag, a dodge or spawn protection.
static inline bool actor_is_invulnerable(const actor *a) {
    return a->pub.flags & LOCKON_FLAG_INVULNERABLE;
}

static inline bool actors_hostile(const actor *a, const actor *b) {
    return a != b && sides_hostile(a->pub.team, b->pub.team);
}

// Recomputes pub.flags from the three sets of flags beside it, and the movement state.
void actor_refresh_flags(actor *a);

// Moves a body as a lunge or charge does. Returns false if a wall was in the way.
bool actor_carry(world *w, actor *a, vec3 motion);

// Puts a body elsewhere; nothing sweeps or rewinds across the jump.
void actor_teleport(world *w, actor *a, vec3 position);

// Hitstun: stops its movement, and ends a hard lock if it is heavy. Blockstun is movement_stun.
void actor_stun(actor *a, int32_t ticks);

// Health may be left at 0 or less, for the caller to kill it.
void actor_set(world *w, actor *a, const set_command *set);

// Whether actor_find could tell a new life with this id from all those in the world.
bool actor_id_is_clear(const world *w, lockon_id id);

// Hands out the id by which actor_find will know the next life in that slot.
lockon_id actor_next_id(world *w, uint32_t slot);

// Covers the body, the loadout and the input that is held, but not the parts that others keep.
uint64_t actor_hash(uint64_t hash, const actor *a);

// Takes each actor's weapon in hand, aim and movement from its input.
void movement_stage(world *w);

// Brings each actor's action up to date, once the tick's damage is done.
void settle_stage(world *w);

#endif
