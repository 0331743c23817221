#include "math/random.h"

#include "math/trig.h"

vec3 rng_direction(rng *r) {
    float y = rng_between(r, -1, 1);
    float yaw_deg = rng_between(r, -180, 180);
    float level = sqrtf(1 - y * y);
    return (vec3){level * trig_cos(yaw_deg), y, level * trig_sin(yaw_deg)};
}
