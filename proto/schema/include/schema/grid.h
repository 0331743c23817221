// Putting real numbers on the wire's integer grids.
#ifndef PROTO_GRID_H
#define PROTO_GRID_H

#include "math/vec3.h"

// The nearest multiple of 1/steps, as a count of them from -limit to limit. NaN gives 0.
static inline int32_t grid_within(float value, float steps, int32_t limit) {
    float scaled = float_clamp(value * steps, (float)-limit, (float)limit);
    return isnan(value) ? 0 : (int32_t)(scaled + copysignf(0.5f, scaled));
}

static inline int32_t grid(float value, float steps) {
    return grid_within(value, steps, 1 << 30);
}

#endif
