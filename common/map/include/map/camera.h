// Where a camera that a client reports may be.
#ifndef COMMON_CAMERA_H
#define COMMON_CAMERA_H

#include "map/map.h"

// From the eye: how far in any direction, and how far up.
typedef struct camera_limits {
    float distance_m, height_m;
} camera_limits;

// The eye plus as much of `offset` as the limits allow, on the eye's side of any wall or cover.
vec3 camera_position(const map *m, vec3 eye, vec3 offset, camera_limits limits);

#endif
