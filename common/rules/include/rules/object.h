// The shapes of objects, on which the server and a client's prediction must agree to the bit.
#ifndef RULES_OBJECT_H
#define RULES_OBJECT_H

#include "math/shapes.h"

// Snapshots give an object's position and size in these steps. A barrier's are whole steps.
enum { OBJECT_STEPS_PER_M = 128 };

static inline bool object_is_box(const lockon_object *o) {
    return o->size.x > 0 && o->size.y > 0 && o->size.z > 0;
}

static inline bounds object_box(const lockon_object *o) {
    return (bounds){vec3_add_scaled(o->position, o->size, -0.5f),
                    vec3_add_scaled(o->position, o->size, 0.5f)};
}

static inline bool object_holds(const lockon_object *o, vec3 point) {
    if (!object_is_box(o)) return vec3_distance(o->position, point) <= o->radius;
    return vec3_length_squared(vec3_sub(bounds_nearest(object_box(o), point), point)) == 0;
}

#endif
