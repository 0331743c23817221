// What a projectile meets in a tick: the map, and moving bodies.
#ifndef SIM_COLLISION_H
#define SIM_COLLISION_H

#include "projectiles/grid.h"
#include "projectiles/pool.h"

// Covers rounding between the broad phase and the sweep, and between one tick and the next.
#define SKIN_M 0.002f

static inline bounds course_bounds(const course *c, float radius_m) {
    return bounds_of_sweep(c->from, c->motion, (vec3){radius_m, radius_m, radius_m});
}

typedef struct collision collision;

collision *collision_create(uint32_t slot_capacity);
void collision_destroy(collision *c);

// Indexes the bodies as they move through this tick.
void collision_prepare(world *w);

// Cuts the course short at the first wall, or body that would stop it.
void collision_trace(world *w, projectile *p, const weapon_settings *weapon, course *c);

// For a course that is final: queues a hit for each invulnerable actor that the projectile enters
// for the first time, and notes those that it ends the tick inside.
void collision_pass_through(world *w, projectile *p, const weapon_settings *weapon,
                            const course *c);

#endif
