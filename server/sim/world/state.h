// What a world is made of, and what its stages offer one another. Private to the simulation.
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "combat.h"
#include "math/random.h"
#include "sim/settings.h"
#include "sim/world.h"

enum { AGGRO_ENTRIES = 16, LOCK_RIVALS = 4 };

// What one actor holds against another. Both values are as of `clock`, and decay from there.
typedef struct aggro_entry {
    lockon_id actor_id;
    lockon_tick clock;
    float damage; // as a share of full health
    float aggro;
} aggro_entry;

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

// One life. Its slot is its player's seat, and stays put while the player is seated.
typedef struct actor {
    lockon_actor pub; // as hosts see it; an id of 0 marks an empty slot
    uint32_t slot;
    lockon_id previous_life_id;
    bool alive, posed;
    input_command input; // this tick's; without a command, the last one less its presses
    movement_state movement;
    vec3 previous_position;  // where this tick's movement began; the position after a teleport
    uint32_t given_flags;    // from the class or the host; pub.flags adds what follows from state
    uint32_t combat_flags;   // what an attack adds while it runs; call actor_refresh_flags after
    uint32_t movement_began; // what this tick's movement step returned
    float threat;
    lockon_tick born_tick;
    lockon_tick uncloaked_tick;  // the first since it was last cloaked, or 0
    int32_t protected_ticks;     // of invulnerability since its spawn
    int32_t hitstun_taken_ticks; // the longest since the last lock stage
    uint32_t loadout_count;
    uint8_t loadout[MAX_LOADOUT]; // pub.weapon is the one in hand, as an index into the settings
    uint32_t weapon_profile;      // what that weapon brings, before `byState`
    lock_state lock;
    overt_lock overt;
    bool has_claimed;
    lockon_claim last_claim; // as it was judged; none may go back on its ticks
    uint64_t history_hash;   // of every moment of this life, so that world_hash need not read them
    uint32_t aggro_count;
    aggro_entry aggro[AGGRO_ENTRIES];
    float weak_point_damage[MAX_WEAK_POINTS];
    fighter fighter;
} actor;

// A player, an NPC, or the place of one who may come back.
typedef struct seat {
    lockon_player pub; // an id of 0 marks an empty seat
    lockon_preferences preferences;
    uint32_t class_index;   // of its next life
    uint32_t loadout_count; // in place of the class's
    uint8_t loadout[MAX_LOADOUT];
    bool posed;
    bool team_chosen;      // by the host, so balancing leaves it alone
    int32_t respawn_ticks; // until its next life, or NEVER_TICKS
    int32_t hold_ticks;    // until a seat that is not `present` is freed
    uint32_t kills_before_round, deaths_before_round;
} seat;

// A player who gave up its seat while it had a respawn to wait for.
typedef struct absentee {
    lockon_id player_id;
    lockon_tick due_clock; // of its next life; INT64_MAX if that is in the next round
} absentee;

enum { MAX_ABSENTEES = 256 };

// An actor once a tick had run. Those from before its born_tick are another's.
typedef struct moment {
    vec3 position;
    uint32_t teleports;
    lockon_id target_id;
    uint32_t switch_seq;
    uint32_t overt_seq; // 0 unless the lock was hard
    float progress;
    uint8_t phase, socket, weapon_profile;
} moment;

typedef struct match_state {
    lockon_match pub;
    lockon_match_phase paused_phase; // what a resume returns to
    bool booked;                     // waits for MATCH_START
    bool started;                    // by MATCH_START, whoever is missing
    bool attended;                   // a player has joined
    bool contested;                  // two sides have been seated during play
    bool fought;                     // two sides have been alive in this round
    bool changed;                    // owes a match event
    uint32_t team_count;
    lockon_team teams[MAX_TEAMS];
} match_state;

struct world {
    const map *map;
    lockon_tick tick;  // the one that is running, or that will run next
    lockon_tick clock; // counts the ticks that were not paused
    float tick_s;
    rng random;
    match_state match;
    combat combat;

    // Slots from `slot_count` on are empty; those below it may be.
    uint32_t slot_count, slot_capacity, player_capacity;
    seat *seats;
    actor *actors;
    lockon_id last_actor_id;
    uint32_t id_mask;
    uint16_t *slot_by_id; // at id & id_mask; ids are handed out so that no two in use collide
    uint32_t history_mask;
    moment *history; // history_mask + 1 a slot

    uint32_t absentee_count;
    absentee absentees[MAX_ABSENTEES]; // oldest first

    // What a step gives out, and room to work in. None of it affects a later tick.
    struct output *output;
    struct acquisition *acquisition;

    settings settings;
};

// ---- events.c

// Appends an event with its type, tick and, unless `a` is NULL, actor and player, for the caller
// to fill in. Never NULL: past the capacity, it is one that nobody reads.
lockon_event *event_add(world *w, lockon_event_type type, const actor *a);

// Says what enemies are told of the lock in the event that was added last. By default, nothing.
void event_veil_lock(world *w, overt_lock lock);

// Keeps that event from them altogether.
void event_withhold(world *w);

// Attaches evidence to the event that was added last. Never NULL either.
evidence *event_explain(world *w, const actor *a, measurement decisive);

// Evidence holds times in seconds.
static inline measurement measured_ticks(const world *w, measure what, double ticks, double limit) {
    return (measurement){what, ticks / w->settings.tick_rate, limit / w->settings.tick_rate};
}

// ---- actors.c

// The actor of that id, dead or alive; NULL once it has left or respawned, and for 0.
static inline actor *actor_find(const world *w, lockon_id id) {
    actor *a = &w->actors[w->slot_by_id[id & w->id_mask]];
    return id && a->pub.id == id ? a : NULL;
}

static inline const class_settings *actor_class(const world *w, const actor *a) {
    return &w->settings.classes[a->pub.class_index];
}

static inline vec3 actor_eye(const actor *a) {
    return (vec3){a->pub.position.x, a->pub.position.y + a->pub.eye, a->pub.position.z};
}

static inline capsule actor_body(const actor *a) {
    return (capsule){a->pub.position, a->pub.radius, a->pub.height};
}

static inline bool actor_is_cloaked(const actor *a) {
    return a->pub.flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
}

// Died, left or cloaked. `a` may be NULL, as from actor_find.
static inline bool actor_is_gone(const actor *a) {
    return !a || !a->alive || actor_is_cloaked(a);
}

// By its flag, a dodge or spawn protection.
static inline bool actor_is_invulnerable(const actor *a) {
    return a->pub.flags & LOCKON_FLAG_INVULNERABLE;
}

// A mode's target mask is the teams that it hands out. This serves an owner who has since left.
static inline bool sides_hostile(uint32_t team, uint32_t other_team) {
    return team != other_team || team == LOCKON_NO_TEAM;
}

static inline bool actors_hostile(const actor *a, const actor *b) {
    return a != b && sides_hostile(a->pub.team, b->pub.team);
}

movement_rules actor_movement_rules(const world *w, const actor *a);

// Recomputes pub.flags from given_flags, combat_flags and the movement state.
void actor_refresh_flags(actor *a);

// Moves a body as a lunge or charge does. Returns false if a wall was in the way.
bool actor_carry(world *w, actor *a, vec3 motion);

// Puts a body elsewhere; nothing sweeps or rewinds across the jump.
void actor_teleport(world *w, actor *a, vec3 position);

// Hitstun: stops its movement, and ends a hard lock if it is heavy. Blockstun is movement_stun.
void actor_stun(actor *a, int32_t ticks);

// Sends `died`, scores it and starts the wait for a respawn. The killer may be long gone.
// With a killer of 0, the kill goes to whoever has the victim under fire.
void actor_kill(world *w, actor *victim, lockon_id killer_id, lockon_id killer_player_id,
                uint32_t weapon);

// ---- seats.c

// Seats an NPC, with no life yet and none to come until seat_spawn. Returns its slot, or -1.
// NPCs have player ids from NPC_FIRST_PLAYER_ID on.
enum { NPC_FIRST_PLAYER_ID = 1 << 30 };
int seat_npc(world *w, const char *name, uint32_t team, uint32_t class_index);

// Starts a new life for the seat, with its feet at `feet`, or at a spawn point if that is NULL.
// The match respawns players; when an NPC comes back is for npcs_think to say.
actor *seat_spawn(world *w, uint32_t slot, const vec3 *feet);

// ---- sockets.c

// An attack goes for this socket when nothing else of its target shows. No lock holds it.
enum { SOCKET_EYE = UINT8_MAX };

// Where a socket is, on a body centred at `centre`. 0, or one that it does not have, is the centre.
vec3 socket_position(const world *w, const actor *a, uint32_t socket, vec3 centre);

// The unbroken weak point that the line of a shot passes through first, as a socket, or 0.
uint32_t socket_along(const world *w, const actor *a, vec3 centre, vec3 from, vec3 direction,
                      float radius);

// Returns the damage as that socket scales it, and wears the socket, which may break.
float socket_strike(world *w, actor *victim, uint32_t socket, float amount);

// ---- aggro.c

// Records damage that was done, or healing if `amount` is negative, for the score's T and H.
void aggro_note(world *w, actor *victim, lockon_id source_id, float amount);

// The living actor with the largest entry in the aggro table of `a`, or 0.
lockon_id aggro_top(const world *w, const actor *a);

// ---- acquire.c

const targeting_profile *profile_for_weapon(const world *w, const actor *a, uint32_t weapon);

// Whether `other` passes the profile's filter without its cone, sight included.
bool acquire_admits(const world *w, const actor *a, const targeting_profile *profile,
                    const actor *other);

// ---- assist.c

// Where an attack goes that would go along `direction` unassisted: a hard lock turns it to the
// target within the yaw limit, and a soft lock biases it. A posed actor gets no assist.
// `target_point` is the lock's socket, where the attack is to find it.
vec3 assist_attack_direction(const world *w, const actor *a, vec3 direction, vec3 target_point);

// ---- claim.c

// A claim that was accepted.
typedef struct judged_claim {
    lockon_claim claim; // with its ticks raised, and no lock if the attack is to go without
    overt_lock overt;   // all zero unless it was true of a hard lock
    uint32_t socket;    // what the attack goes for
    measurement failed; // what refused it, for event_explain
} judged_claim;

// Judges the claim in a->input: every attack verdict from futureTick on. Always fills `out`.
lockon_verdict claim_judge(const world *w, actor *a, bool needs_lock, judged_claim *out);

// ---- history.c

// Where the centre of `a` was at that time, never blended across a teleport. Now or later gives
// its position; so does any time before its last teleport. False if it had not yet spawned.
bool history_position(const world *w, const actor *a, lockon_tick tick, float fraction,
                      vec3 *position);

#endif
