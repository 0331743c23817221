// The state of attacks, projectiles and enemies, and the stages that a world runs on it.
//
// Times named `_clock` are values of the world's clock, which stands still in a pause.
#ifndef SIM_COMBAT_H
#define SIM_COMBAT_H

#include "math/vec3.h"
#include "sim/weapon.h"

struct actor;
struct settings;
struct world;

typedef enum attack_phase {
    ATTACK_NONE,
    ATTACK_STARTUP,
    ATTACK_ACTIVE, // launching a volley, or travelling in a lunge or charge
    ATTACK_RECOVERY,
} attack_phase;

// One weapon of a loadout. All zero is ready and full.
typedef struct weapon_state {
    lockon_tick ready_clock, loaded_clock;
    int32_t magazine_spent, reserve_spent;
} weapon_state;

// What guides a projectile, or a body in a lunge or charge.
typedef struct seeker {
    lockon_id target_id; // 0 once it is lost
    int32_t age_ticks;
    int32_t steered_ticks; // since it first steered, that tick included
    uint8_t phase;         // a lockon_flight_phase
    uint8_t socket;
    bool closing;   // it has been heading for the frozen point
    bool coasting;  // it is passing through its target
    bool reflected; // so neither its sender's lock nor its snapshot binds it
} seeker;

// A lunge or charge under way.
typedef struct rush {
    seeker seeker;
    vec3 heading;
    float travelled_m;
} rush;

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

// Each part is private to the file that it is named for. Only combat_copy may copy this.
typedef struct combat {
    struct ledger *ledger;
    struct projectiles *projectiles;
    struct collision *collision;
    struct clashes *clashes;
    struct bursts *bursts;
    struct hit_queue *hits;
    struct npcs *npcs;
} combat;

// Seats to add for the enemies of these settings.
uint32_t npcs_seats_needed(const struct settings *s);

// The world's settings, map and slot_capacity must be set. False without memory; combat_destroy
// then frees what was made.
bool combat_create(struct world *w, uint32_t projectile_capacity, lockon_id last_projectile_id);
void combat_destroy(struct world *w);
void combat_copy(struct world *to, const struct world *from);

// Covers every actor's fighter too.
uint64_t combat_hash(uint64_t hash, const struct world *w);

// Call just before the world takes `next`, once nothing else can refuse it. Weapons must keep
// their names and order. On failure nothing has changed.
bool combat_retune(struct world *w, const struct settings *next, lockon_error *error);

// For a new round: ends every projectile, and has the enemies start again.
void combat_clear(struct world *w);

// For a new life, once its class and loadout are set.
void fighter_spawn(struct world *w, struct actor *a);

// Ends its attacks. Call when an actor dies, and before its slot is emptied or reused.
void fighter_retire(struct world *w, struct actor *a);

lockon_action fighter_action(const struct world *w, const struct actor *a);

// The stages of a tick, in this order. None runs in a pause.
void npcs_think(struct world *w);        // after commands: seats, spawns and steers enemies
void attacks_stage(struct world *w);     // after locks: guards, reloads and attacks
void projectiles_stage(struct world *w); // steers, sweeps and moves
void damage_stage(struct world *w);      // applies this tick's hits, and hazards

#endif
