#include "movement/strafe.h"

#include "map/map.h"

// How far ahead of the body a hazard is looked for.
static const float HAZARD_LOOKAHEAD_M = 0.75f;

// A probe reaches this far below the feet, to find a hazard that is flush with the floor.
static const float HAZARD_DEPTH_M = 0.1f;

static bool touches_hazard(const strafe_request *request, const map *m, vec3 offset) {
    vec3 centre = vec3_add(request->position, offset);
    centre.y -= HAZARD_DEPTH_M / 2;
    return map_overlaps(m, (capsule){centre, request->radius, request->height + HAZARD_DEPTH_M},
                        MAP_HAZARD);
}

// One who is already in a hazard may move any way, to get out.
static bool leads_into_hazard(const strafe_request *request, const map *m, vec3 move) {
    if (!m || !(map_kinds(m) & MAP_HAZARD)) return false;
    vec3 ahead = vec3_scale(vec3_unit_or(move, (vec3){0}), HAZARD_LOOKAHEAD_M);
    return touches_hazard(request, m, ahead) && !touches_hazard(request, m, (vec3){0});
}

static vec3 right_of(vec3 heading) {
    return (vec3){-heading.z, 0, heading.x};
}

vec3 strafe_assist(const strafe_request *request, const map *m) {
    vec3 level = vec3_horizontal(request->move);
    vec3 offset = vec3_horizontal(vec3_sub(request->target, request->position));
    float distance = vec3_length(offset), strength = float_min(request->strength, 1);
    if (!(strength > 0) || distance < 1e-3f) return request->move;

    vec3 inward = vec3_scale(offset, 1 / distance);
    vec3 forward = vec3_unit_or(vec3_horizontal(request->forward), inward);
    float approach = vec3_dot(level, forward), sideways = vec3_dot(level, right_of(forward));

    // A step along the tangent would spiral outwards; one along the chord stays on the circle.
    float lean = float_min(fabsf(sideways) * request->step_m / (2 * distance), 1);
    vec3 orbit = vec3_add_scaled(vec3_scale(right_of(inward), sideways * sqrtf(1 - lean * lean)),
                                 inward, fabsf(sideways) * lean);
    vec3 wanted = vec3_lerp(level, vec3_add_scaled(orbit, inward, approach), strength);
    vec3 move = vec3_scale(vec3_unit_or(wanted, (vec3){0}), vec3_length(level));

    // Only the orbit is held back: walking straight at a hazard is the player's own doing.
    vec3 circling = vec3_scale(right_of(inward), vec3_dot(move, right_of(inward)));
    if (leads_into_hazard(request, m, circling)) move = vec3_sub(move, circling);
    move.y = request->move.y;
    return move;
}
