// The pool of projectiles in flight, oldest first.
#ifndef SIM_POOL_H
#define SIM_POOL_H

#include "combat/guidance.h"
#include "world/ledger.h"

enum { REMEMBERED_PASSES = 4 };

// All of a projectile that the steering loop does not need.
typedef struct projectile {
    lockon_id id;
    uint32_t attack;
    source owner;
    seeker seeker;
    int32_t life_ticks; // left
    int32_t durability;
    float travelled_m;
    // The invulnerable actors that it went through last, and a bit for each that it is still in.
    lockon_id passed[REMEMBERED_PASSES];
    uint8_t inside, next_pass;
    // A space with no wall in it, which spares sweeps. No outcome depends on these two.
    uint8_t survey_in_ticks;
    bounds open_space;
} projectile;

typedef enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_RANGE,
    OBSTACLE_WALL,
    OBSTACLE_BODY,
    OBSTACLE_CLASH,
} obstacle;

// A projectile's way through one tick.
typedef struct course {
    vec3 from, motion;
    float radius_m;
    float fraction; // of the motion, at which it meets the obstacle
    uint8_t obstacle;
    bool passes;          // it touches an invulnerable body
    uint16_t slot;        // of the body
    lockon_id barrier_id; // of the wall, or 0
} course;

typedef struct projectiles {
    uint32_t count, capacity;
    uint32_t reserved; // for shots that have yet to launch, and bursts that wait
    lockon_id last_id;
    flight_block *flights; // projectile i is lane i % LANES of block i / LANES
    projectile *details;
    course *courses; // of the tick that is running
} projectiles;

projectiles *projectiles_create(uint32_t capacity, lockon_id last_id);
void projectiles_destroy(projectiles *pool);
void projectiles_copy(projectiles *to, const projectiles *from);
uint64_t projectiles_hash(uint64_t hash, const world *w);
void projectiles_prefetch(const world *w);

static inline uint32_t projectiles_room(const projectiles *pool) {
    return pool->capacity - pool->count - pool->reserved;
}

// Takes one of the reserved places, and sends `launched`.
void projectile_add(world *w, uint32_t attack_number, seeker s, vec3 position, vec3 velocity,
                    int32_t life_ticks);

// Sends `projectileEnded`, makes the object of its `onEnd` and lets go of its attack. The caller
// then drops it from the pool.
void projectile_end(world *w, const projectile *p, vec3 position, lockon_end_cause cause);

// The same for one that a new round takes away, which leaves nothing behind.
void projectile_discard(world *w, const projectile *p, vec3 position, lockon_end_cause cause);

// Discards them all.
void projectiles_clear(world *w);

static inline vec3 course_point(const course *c, float fraction) {
    return vec3_add_scaled(c->from, c->motion, fraction);
}

#endif
