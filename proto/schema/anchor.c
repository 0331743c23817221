#include "schema/grid.h"
#include "schema/records.h"

// Each axis has four bits, which hold 8 more than the steps of movement that the row is short by.
enum { AXIS_BITS = 4, AXIS_MASK = 15, AXIS_BIAS = 8 };

static uint32_t axis_offset(float exact) {
    float rounded = (float)grid(exact, ACTOR_POSITION_STEPS) / ACTOR_POSITION_STEPS;
    return (uint32_t)(grid(exact - rounded, MOVEMENT_STEPS_PER_M) + AXIS_BIAS) & AXIS_MASK;
}

uint32_t anchor_offset_of(vec3 exact) {
    return axis_offset(exact.x) | axis_offset(exact.y) << AXIS_BITS |
           axis_offset(exact.z) << 2 * AXIS_BITS;
}

static float axis_m(uint32_t bits) {
    return (float)((int32_t)(bits & AXIS_MASK) - AXIS_BIAS) / MOVEMENT_STEPS_PER_M;
}

vec3 anchor_position(vec3 rounded, uint32_t offset) {
    return vec3_add(rounded, (vec3){axis_m(offset), axis_m(offset >> AXIS_BITS),
                                    axis_m(offset >> 2 * AXIS_BITS)});
}
