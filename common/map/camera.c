#include "map/camera.h"

// Keeps a camera this far from a wall, so that it cannot look along or through the surface.
static const float CAMERA_RADIUS_M = 0.1f;

vec3 camera_position(const map *m, vec3 eye, vec3 offset, camera_limits limits) {
    float length_m = vec3_length(offset);
    if (length_m == 0) return eye;
    if (length_m > limits.distance_m) offset = vec3_scale(offset, limits.distance_m / length_m);
    offset.y = float_min(offset.y, limits.height_m);
    map_hit hit = {.fraction = 1};
    map_sweep_sphere(m, eye, offset, CAMERA_RADIUS_M, MAP_SOLID, &hit);
    return vec3_add_scaled(eye, offset, hit.fraction);
}
