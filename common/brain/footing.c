#include "footing.h"

#include "math/trig.h"
#include "measures.h"
#include "navigation/obstacles.h"

static const float FEELER_STEP_M = 1.5f; // between the points at which it feels for a floor
static const float DEEPEST_DROP_M = 30;  // a floor further down than this is none
static const float FARTHEST_FELT_M = 12;

static bool touches_hazard(const brain_body *body, vec3 centre) {
    const body_settings *size = &body->rules.body;
    return map_overlaps(body->rules.map, (capsule){centre, size->radius, size->height}, MAP_HAZARD);
}

static bool has_floor(const brain_body *body, vec3 centre) {
    vec3 below = {centre.x, centre.y - DEEPEST_DROP_M, centre.z};
    return map_blocked(body->rules.map, centre, below, MAP_SOLID);
}

// One who is already in danger may move any way, to get out.
static bool is_safe_at(const brain_body *body, vec3 from, vec3 to) {
    if (!has_floor(body, to) && (is_grounded(body) || has_floor(body, from))) return false;
    return !touches_hazard(body, to) || touches_hazard(body, from);
}

static bool feels_open(const brain_body *body, vec3 feet, vec3 way, float length_m) {
    const movement_rules *rules = &body->rules;
    vec3 centre = {feet.x, feet.y + rules->body.height / 2, feet.z};
    map_hit hit;
    if (map_sweep_sphere(rules->map, centre, vec3_scale(way, length_m), rules->body.radius * 0.75f,
                         MAP_SOLID, &hit) &&
        hit.normal.y < trig_cos(rules->settings->max_slope_deg))
        return false;
    int steps = 1 + (int)(length_m / FEELER_STEP_M);
    for (int step = steps; step > 0; step--) {
        vec3 ahead = vec3_add_scaled(centre, way, length_m * (float)step / (float)steps);
        if (!is_safe_at(body, centre, ahead)) return false;
    }
    return true;
}

bool footing_is_open(const brain_body *body, nav_place from, vec3 way, float length_m) {
    if (from.polygon == NAV_NOWHERE)
        return feels_open(body, from.position, way, float_min(length_m, FARTHEST_FELT_M));
    vec3 to = vec3_add_scaled(from.position, way, length_m);
    return nav_walk_straight(body->mesh, from, to, NULL) &&
           !nav_way_is_barred(body->rules.map, &body->mesh->walker, from.position, to);
}

bool footing_surrounds(const brain_body *body) {
    vec3 centre = body->state->position;
    for (int yaw_deg = 0; yaw_deg < 360; yaw_deg += 45) {
        vec3 way = vec3_from_angles((float)yaw_deg, 0);
        if (!has_floor(body, vec3_add_scaled(centre, way, FEELER_STEP_M))) return false;
    }
    return true;
}

float footing_braking_m(const brain_body *body, float speed_m_s) {
    const movement_settings *moves = body->rules.settings;
    float grip = is_grounded(body) ? moves->acceleration : moves->air_acceleration;
    return speed_m_s * speed_m_s / (2 * float_max(grip, 1));
}
