// Room for a new body: at a given point if it fits there, and otherwise as near to it as can be.
#ifndef SIM_ROOM_H
#define SIM_ROOM_H

#include "sim/settings.h"

// Whether a body there would be in somebody's way.
typedef bool room_taken(const void *context, capsule body);

// Moves `feet` to where the class is clear of walls and, unless `taken` is NULL, of others. A place
// beside the point is in plain sight of it, on the same ground and in no hazard. False, with `feet`
// as it was, if there is none within a dozen bodies' widths.
bool room_find(const map *m, const class_settings *class, vec3 *feet, room_taken *taken,
               const void *context);

// Whether room_find would succeed on an empty map, and the body would not then fall for ever.
bool room_to_stand_near(const map *m, const class_settings *class, vec3 feet);

static inline bool class_needs_ground(const class_settings *class) {
    return class->movement.gravity > 0;
}

#endif
