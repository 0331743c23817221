// Strafe assist. Clients and NPCs apply it before they send input, so that the server's movement
// never depends on the lock and a client can predict it.
#ifndef COMMON_STRAFE_H
#define COMMON_STRAFE_H

#include "math/vec3.h"

struct map;

typedef struct strafe_request {
    vec3 move;             // what the player asks for, as a direction in the world
    vec3 position, target; // centres
    vec3 forward;          // the way that "ahead" points on the stick: the camera's heading
    float strength;        // 0 leaves `move` alone; 1 makes ahead approach and sideways orbit
    float step_m;          // how far full input walks in one tick, which keeps an orbit closed
    float radius, height;  // of the body
} strafe_request;

// The movement input to send: as long as `move`, or shorter where it would lead into a hazard of
// `m`, which may be NULL.
vec3 strafe_assist(const strafe_request *request, const struct map *m);

#endif
