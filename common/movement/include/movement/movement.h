// How a driven actor moves: one function for the server and for a client's prediction.
//
// Every function leaves the state on an integer grid, so movement_pack loses nothing, and a client
// that steps the same state with the same input arrives at the same bits. A client cannot know
// where the others will be, so actors pass through all but the solid ones.
#ifndef COMMON_MOVEMENT_H
#define COMMON_MOVEMENT_H

#include "map/map.h"
#include "movement/solids.h"

typedef struct body_settings {
    float radius, height; // the height includes both caps
    float eye;            // above the centre
    bool solid;
} body_settings;

typedef enum flight_mode {
    FLIGHT_NONE,
    FLIGHT_HOVER, // jump, held in the air, stops the fall
    FLIGHT_FLY,   // jump, held in the air, flies along `move`, height included
} flight_mode;

// Each field as X(type, name), in wire order: append only. The types are float and int32_t.
#define MOVEMENT_SETTINGS(X) \
    X(float, speed) \
    X(float, acceleration) \
    X(float, air_acceleration) \
    X(float, gravity) \
    X(float, max_fall_speed) \
    X(float, step_height) \
    X(float, max_slope_deg) \
    X(float, block_speed_factor) \
    X(float, attack_speed_factor) \
    X(float, jump_height)       /* 0 for no jump */ \
    X(float, super_jump_height) /* 0 for none */ \
    X(int32_t, jump_squat_ticks) \
    X(int32_t, air_jumps) \
    X(float, dodge_speed) \
    X(int32_t, dodge_ticks) /* 0 for no dodge */ \
    X(int32_t, dodge_invulnerable_ticks) \
    X(int32_t, dodge_cooldown_ticks) /* from its end */ \
    X(float, boost_speed)            /* 0 for no boost */ \
    X(float, boost_cost)             /* energy a second, as are the other cost and the recharge */ \
    X(int32_t, flight)               /* a flight_mode */ \
    X(float, flight_speed) \
    X(float, flight_cost) \
    X(float, energy) \
    X(float, energy_recharge)

#define MOVEMENT_SETTINGS_FIELD(type, name) type name;
typedef struct movement_settings {
    MOVEMENT_SETTINGS(MOVEMENT_SETTINGS_FIELD)
} movement_settings;

// The same settings, with every speed that an actor chooses multiplied.
static inline movement_settings movement_at_scale(const movement_settings *settings, float factor) {
    movement_settings scaled = *settings;
    scaled.speed *= factor;
    scaled.dodge_speed *= factor;
    scaled.boost_speed *= factor;
    scaled.flight_speed *= factor;
    return scaled;
}

// Bits of movement_state.flags. Without MOVEMENT_GROUNDED an actor is airborne.
enum {
    MOVEMENT_GROUNDED = 1 << 0,
    MOVEMENT_FLYING = 1 << 1, // or hovering
    MOVEMENT_BOOSTING = 1 << 2,
    MOVEMENT_EXHAUSTED = 1 << 3, // energy ran out, and has not yet recovered enough to use
    MOVEMENT_SUPER_SQUAT = 1 << 4,
};

// A timer counts the ticks left, the one that ran last included.
typedef struct movement_state {
    vec3 position; // of the centre
    vec3 velocity;
    int32_t energy_spent; // in 1/1024, so that zero is a full tank
    int32_t dodge_ticks, invulnerable_ticks, dodge_wait_ticks;
    int32_t squat_ticks, stun_ticks, commit_ticks;
    int32_t air_jumps_used;
    uint32_t flags;
} movement_state;

// What a step needs besides the state; the same at both ends.
typedef struct movement_rules {
    const map *map;
    const movement_settings *settings;
    body_settings body;
    int32_t tick_rate;
    solid_list solids; // a step heeds them; being placed or carried does not
} movement_rules;

// Bits that a step returns: what began in it.
enum { MOVEMENT_DODGED = 1 << 0, MOVEMENT_JUMPED = 1 << 1, MOVEMENT_LANDED = 1 << 2 };

// Runs one tick. Reads `move`, `aim` (a dodge with no `move` goes backwards) and the buttons for
// jump, super jump, dodge, boost and block. A client must pass the input as the server will decode
// it. An actor that stands still costs no query.
uint32_t movement_step(movement_state *s, const movement_rules *rules, const lockon_input *input);

// For a posed actor, or one that an attack carries: runs the timers and may start a dodge, but
// leaves position and velocity alone.
uint32_t movement_step_timers(movement_state *s, const movement_settings *settings,
                              uint32_t pressed);

// Puts the actor's centre at `position`, or beside it if that is within something solid, at rest.
// For a spawn, zero the state first.
void movement_place(movement_state *s, const movement_rules *rules, vec3 position);

// Carries the actor by `motion` without gravity, sliding along what it meets and up steps, as a
// lunge or a charge does. Returns false if a wall was in the way.
bool movement_carry(movement_state *s, const movement_rules *rules, vec3 motion);

// Replaces the velocity, as a knock-back does.
void movement_launch(movement_state *s, vec3 velocity);

// For the rest of this tick and `ticks` more the actor ignores its input. Ends a squat, a dodge
// and a commitment. A longer stun that is running stays, and 0 ticks do nothing.
void movement_stun(movement_state *s, int32_t ticks);

// For the rest of this tick and `ticks` more the actor cannot dodge or jump, and walks at
// attack_speed_factor, as in an attack's startup and recovery. 0 ticks free it.
void movement_commit(movement_state *s, int32_t ticks);

static inline bool movement_is_dodging(const movement_state *s) {
    return s->dodge_ticks > 0;
}

static inline bool movement_is_invulnerable(const movement_state *s) {
    return s->invulnerable_ticks > 0;
}

static inline bool movement_is_stunned(const movement_state *s) {
    return s->stun_ticks > 0;
}

// The share of the energy that is left, 0 to 1.
float movement_energy_left(const movement_state *s, const movement_settings *settings);

// The state as integers: position (3) and velocity (3) on their grids, flags, then words that are
// mostly zero. Unpacking is safe on any words.
enum { MOVEMENT_WORDS = 15, MOVEMENT_STEPS_PER_M = 1024, MOVEMENT_STEPS_PER_M_S = 256 };
void movement_pack(const movement_state *s, int32_t words[MOVEMENT_WORDS]);
void movement_unpack(movement_state *s, const int32_t words[MOVEMENT_WORDS]);

uint64_t movement_hash(uint64_t hash, const movement_state *s);

#endif
