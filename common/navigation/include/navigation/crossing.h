// The inputs that take a body over a link. The bake keeps only the links that these inputs have
// made, through the real movement code.
#ifndef NAVIGATION_CROSSING_H
#define NAVIGATION_CROSSING_H

#include "navigation/mesh.h"

// How near to its spot, and how slowly, a body takes off.
#define NAV_TAKE_OFF_M 0.05f
#define NAV_TAKE_OFF_M_S 0.5f

// Set the first three, from two waypoints of a path, and zero the rest.
typedef struct nav_crossing {
    vec3 from, to;
    uint32_t move; // a nav_move
    int32_t ticks, air_jumps;
    bool launched;
} nav_crossing;

typedef enum nav_progress { NAV_CROSSING, NAV_ARRIVED, NAV_MISSED } nav_progress;

// Call it each tick, from within a metre or two of `from`, until it no longer gives NAV_CROSSING,
// which takes at most six seconds. The body halts at `from`, and then takes off. It sets
// `input->move` and adds to `input->pressed`. Of the state it reads the position, the velocity and
// MOVEMENT_GROUNDED. An attack or a block on the way slows the body, and may make it miss.
nav_progress nav_cross(nav_crossing *c, const nav_walker *walker, const movement_state *state,
                       lockon_input *input);

uint64_t nav_crossing_hash(uint64_t hash, const nav_crossing *c);

#endif
