// The bodies that a driven actor cannot walk through. Each is an upright cylinder to it: it slides
// round one, cannot stand on one, and may always walk out of one. Nothing pushes it, so a client
// that is wrong about a solid is wrong only while it walks against it.
#ifndef COMMON_SOLIDS_H
#define COMMON_SOLIDS_H

#include <stddef.h>

#include "math/shapes.h"

typedef struct solid_list {
    const capsule *bodies; // from solid_body
    size_t count;
    const capsule *own; // the one of them that is moving, or NULL
} solid_list;

// A body on the grid of a snapshot, so that a client has the server's very bits for one that
// stands still.
capsule solid_body(vec3 centre, float radius, float height);

// What is left of `motion` once the solids have turned it aside. Takes from `velocity` what they
// stopped.
vec3 solids_deflect(const solid_list *solids, capsule body, vec3 motion, vec3 *velocity);

// Whether a move to `to` would take the body into a solid, or deeper into one.
bool solids_forbid(const solid_list *solids, capsule body, vec3 to);

#endif
