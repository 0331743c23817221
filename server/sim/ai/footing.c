#include "ai/footing.h"

#include "math/trig.h"

#define FEELER_M 0.9f // past the body; short enough to pass over stairs

enum { FEELER_TURN_DEG = 30 };

// Whether the body would touch a hazard after `step`; in the air, also on its way down.
static bool meets_hazard(const world *w, const actor *a, vec3 step) {
    float fall_m = a->movement.flags & MOVEMENT_GROUNDED ? 0 : SAFE_DROP_M;
    capsule body = {vec3_add(a->pub.position, step), a->pub.radius, a->pub.height + fall_m};
    body.centre.y -= fall_m / 2;
    return map_overlaps(w->map, body, MAP_HAZARD);
}

// One who is already in danger may move any way, to get out.
static bool is_safe_at(const world *w, const actor *a, vec3 step) {
    bool in_air = !(a->movement.flags & MOVEMENT_GROUNDED);
    if (actor_would_fall(w, a, vec3_add(a->pub.position, step)) &&
        !(in_air && actor_would_fall(w, a, a->pub.position)))
        return false;
    bool burns = meets_hazard(w, a, step) || meets_hazard(w, a, vec3_scale(step, 0.5f));
    return !burns || meets_hazard(w, a, (vec3){0});
}

bool footing_is_safe(const world *w, const actor *a, vec3 move) {
    return is_safe_at(w, a, vec3_scale(vec3_unit_or(move, (vec3){0}), FEELER_M));
}

static bool is_open(const world *w, const actor *a, vec3 step) {
    float steepest = trig_cos(actor_class(w, a)->movement.max_slope_deg);
    map_hit hit;
    if (map_sweep_sphere(w->map, a->pub.position, step, a->pub.radius * 0.75f, MAP_SOLID, &hit) &&
        hit.normal.y < steepest)
        return false;
    return is_safe_at(w, a, step);
}

vec3 footing_detour(const world *w, const actor *a, vec3 offset, float side) {
    float yaw_deg = vec3_yaw(offset), length_m = float_min(FEELER_M, vec3_length(offset));
    for (int turn_deg = 0; turn_deg < 360; turn_deg += FEELER_TURN_DEG) {
        vec3 way = vec3_from_angles(yaw_deg + side * (float)turn_deg, 0);
        if (is_open(w, a, vec3_scale(way, length_m))) return turn_deg ? way : (vec3){0};
    }
    return (vec3){0};
}
