// The guidance laws and the turn cap, as one loop over many flights at once.
#ifndef COMMON_COMBAT_GUIDANCE_H
#define COMMON_COMBAT_GUIDANCE_H

#include "math/vec3.h"

// Flights are stored as a structure of arrays, cut into blocks as wide as an AVX2 register.
enum { LANES = 8 };

// The most blocks that are steered at once. Their orders stay in the first-level cache.
enum { RUN_BLOCKS = 16, RUN_LANES = RUN_BLOCKS * LANES };

typedef struct flight_block {
    float x[LANES], y[LANES], z[LANES];
    float heading_x[LANES], heading_y[LANES], heading_z[LANES]; // of unit length
    float speed_m_s[LANES];
} flight_block;

// Bits, so that a block can tell which laws it holds.
typedef enum steering_law {
    STEER_NOT = 0,
    STEER_PURSUIT = 1 << 0,
    STEER_INTERCEPT_ONCE = 1 << 1,
    STEER_INTERCEPT_TWICE = 1 << 2,
    STEER_INTERCEPT_EXACT = 1 << 3,
    STEER_PN = 1 << 4,
    STEER_ANY_INTERCEPT = STEER_INTERCEPT_ONCE | STEER_INTERCEPT_TWICE | STEER_INTERCEPT_EXACT,
} steering_law;

// What each flight of a block steers at in one tick.
typedef struct order_block {
    int32_t law[LANES];
    float offset_x[LANES], offset_y[LANES], offset_z[LANES];       // to the target, once it moved
    float velocity_x[LANES], velocity_y[LANES], velocity_z[LANES]; // of the target
    float gain[LANES];
    float cap_chord_squared[LANES], cap_sine[LANES];
} order_block;

// Turns the headings of `count` blocks, at most RUN_BLOCKS. A lane with STEER_NOT keeps its bits.
// The result is the same with any instruction set.
void guidance_steer(flight_block *flights, const order_block *orders, size_t count, float tick_s);

// The instruction set that guidance_steer uses on this machine: "avx2" or "baseline".
const char *guidance_instruction_set(void);

// The earliest time at which a shot can meet a target of constant velocity, or 0 if it cannot.
float guidance_intercept_s(vec3 offset, vec3 velocity, float speed_m_s);

static inline vec3 flight_position(const flight_block *b, uint32_t lane) {
    return (vec3){b->x[lane], b->y[lane], b->z[lane]};
}

static inline vec3 flight_heading(const flight_block *b, uint32_t lane) {
    return (vec3){b->heading_x[lane], b->heading_y[lane], b->heading_z[lane]};
}

static inline void flight_set_position(flight_block *b, uint32_t lane, vec3 position) {
    b->x[lane] = position.x;
    b->y[lane] = position.y;
    b->z[lane] = position.z;
}

static inline void flight_set_heading(flight_block *b, uint32_t lane, vec3 heading) {
    b->heading_x[lane] = heading.x;
    b->heading_y[lane] = heading.y;
    b->heading_z[lane] = heading.z;
}

#endif
