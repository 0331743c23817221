// Moving a body through a map: along walls, up slopes and steps, and down to the ground.
#ifndef COMMON_SLIDE_H
#define COMMON_SLIDE_H

#include "movement/movement.h"

// A body on its way. Each call moves it, and takes from its velocity what a surface stopped.
typedef struct slider {
    const map *map;
    capsule body;
    vec3 velocity;
    float step_height;
    float min_ground_y; // the normal of the steepest slope that can be walked
    bool grounded;
    bool met_wall;
} slider;

slider slider_from(const movement_state *s, const movement_rules *rules);

// Follows the ground by a level `motion`. Clears `grounded` where the ground ends.
void slide_on_ground(slider *s, vec3 motion);

// Sets `grounded` on landing.
void slide_in_air(slider *s, vec3 motion);

// Lowers the body on to ground within `depth`, if there is any, and sets `grounded` to say so.
void slide_settle(slider *s, float depth);

#endif
