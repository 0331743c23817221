#include "sight.h"

#include "common/trig.h"

// Keeps a camera this far from a wall, so that it cannot look along or through the surface.
static const float CAMERA_RADIUS_M = 0.1f;

// A point that is on a cone's edge by arithmetic is inside it, whichever way float32 rounds.
static const float EDGE_TOLERANCE = 1e-6f;

static vec3 camera_point(const world *w, const actor *a, const targeting_profile *profile) {
    vec3 eye = actor_eye(a), offset = a->input.input.camera;
    float length = vec3_length(offset);
    if (length == 0) return eye;
    if (length > profile->camera_distance_m) {
        offset = vec3_scale(offset, profile->camera_distance_m / length);
    }
    map_hit hit = {.fraction = 1};
    map_sweep_sphere(w->map, eye, offset, CAMERA_RADIUS_M, MAP_SOLID, &hit);
    return vec3_add_scaled(eye, offset, hit.fraction);
}

static uint32_t blocking_kinds(sight_rule sight) {
    switch (sight) {
    case SIGHT_HARD: return MAP_WALL | MAP_COVER | MAP_SMOKE;
    case SIGHT_SOFT: return MAP_WALL | MAP_SMOKE;
    case SIGHT_NONE: break;
    }
    return 0;
}

cone acquisition_cone(const actor *a, const targeting_profile *profile) {
    if (!(a->input.input.held & LOCKON_BUTTON_PRECISION)) return profile->cone;
    return (cone){float_min(profile->cone.horizontal_deg, profile->precision_cone.horizontal_deg),
                  float_min(profile->cone.vertical_deg, profile->precision_cone.vertical_deg)};
}

cone_edges cone_edges_of(cone angles) {
    float horizontal_deg = float_min(angles.horizontal_deg / 2, 180);
    float vertical_deg = float_min(angles.vertical_deg / 2, 90);
    return (cone_edges){angles, trig_sin(horizontal_deg), trig_cos(horizontal_deg),
                        trig_sin(vertical_deg)};
}

view view_of(const world *w, const actor *a, const targeting_profile *profile) {
    vec3 aim = a->pub.aim, eye = actor_eye(a);
    // A vertical aim has no heading of its own, so the body's says where its right is.
    vec3 heading = vec3_unit_or(vec3_horizontal(aim), a->pub.facing);
    vec3 right = {-heading.z, 0, heading.x};
    return (view){
        .world = w,
        .owner = a,
        .profile = profile,
        .precise = a->input.input.held & LOCKON_BUTTON_PRECISION,
        .eye = eye,
        .origin = profile->viewpoint == VIEWPOINT_CAMERA ? camera_point(w, a, profile) : eye,
        .forward = aim,
        .right = right,
        .up = vec3_cross(right, aim),
        .cone = cone_edges_of(acquisition_cone(a, profile)),
        .blocking = blocking_kinds(profile->sight) & map_kinds(w->map),
    };
}

float view_alignment(const view *v, vec3 point) {
    return vec3_dot(v->forward, vec3_unit_or(vec3_sub(point, v->origin), v->forward));
}

float view_horizontal_deg(const view *v, vec3 point) {
    vec3 offset = vec3_sub(point, v->origin);
    return trig_atan2(vec3_dot(offset, v->right), vec3_dot(offset, v->forward));
}

float view_vertical_deg(const view *v, vec3 point) {
    return trig_asin(vec3_dot(v->up, vec3_unit_or(vec3_sub(point, v->origin), v->forward)));
}

bool profile_targets(const targeting_profile *profile, const actor *a, const actor *other) {
    return profile->targets == TARGETS_ALL ||
           actors_hostile(a, other) == (profile->targets == TARGETS_ENEMIES);
}

exclusion view_state_excludes(const view *v, const actor *other) {
    if (!other->alive) return EXCLUDED_DEAD;
    if (!profile_targets(v->profile, v->owner, other)) return EXCLUDED_TEAM;
    if (other->pub.flags & LOCKON_FLAG_STEALTHED) return EXCLUDED_STEALTHED;
    if (other->pub.flags & LOCKON_FLAG_PHASED) return EXCLUDED_PHASED;
    return actor_is_invulnerable(other) ? EXCLUDED_INVULNERABLE : EXCLUDED_NOT;
}

exclusion view_range_excludes(const view *v, const actor *other, vec3 point) {
    float distance = vec3_distance(point, v->eye);
    if (distance < v->profile->range_min_m) return EXCLUDED_TOO_NEAR;
    if (distance > v->profile->range_max_m) return EXCLUDED_TOO_FAR;
    bool flying = other->pub.flags & LOCKON_FLAG_FLYING;
    return flying && distance > v->profile->flyer_range_m ? EXCLUDED_FLYER_TOO_FAR : EXCLUDED_NOT;
}

exclusion view_cone_excludes(const view *v, const cone_edges *edges, vec3 point) {
    vec3 offset = vec3_sub(point, v->origin);
    float distance = vec3_length(offset), slack = distance * EDGE_TOLERANCE;
    // The sine of the angle from the point to the nearer side edge, scaled; this holds up to 360.
    float inside = vec3_dot(offset, v->forward) * edges->horizontal_sin -
                   fabsf(vec3_dot(offset, v->right)) * edges->horizontal_cos;
    if (inside < -slack) return EXCLUDED_CONE_HORIZONTAL;
    float height = fabsf(vec3_dot(offset, v->up));
    return height > distance * edges->vertical_sin + slack ? EXCLUDED_CONE_VERTICAL : EXCLUDED_NOT;
}

measurement view_measure(const view *v, exclusion excluded, const cone_edges *edges, vec3 point) {
    float distance = vec3_distance(point, v->eye);
    switch (excluded) {
    case EXCLUDED_TOO_NEAR:
        return (measurement){MEASURE_DISTANCE, distance, v->profile->range_min_m};
    case EXCLUDED_TOO_FAR:
        return (measurement){MEASURE_DISTANCE, distance, v->profile->range_max_m};
    case EXCLUDED_FLYER_TOO_FAR:
        return (measurement){MEASURE_DISTANCE, distance, v->profile->flyer_range_m};
    case EXCLUDED_CONE_HORIZONTAL:
        return (measurement){MEASURE_HORIZONTAL_ANGLE, fabsf(view_horizontal_deg(v, point)),
                             edges->angles.horizontal_deg / 2};
    case EXCLUDED_CONE_VERTICAL:
        return (measurement){MEASURE_VERTICAL_ANGLE, fabsf(view_vertical_deg(v, point)),
                             edges->angles.vertical_deg / 2};
    default: return (measurement){0};
    }
}

static bool capsule_blocked(const view *v, vec3 point, uint32_t kinds) {
    map_hit hit;
    return v->profile->sight_radius_m > 0 && kinds &&
           map_sweep_sphere(v->world->map, v->origin, vec3_sub(point, v->origin),
                            v->profile->sight_radius_m, kinds, &hit);
}

bool view_sees(const view *v, vec3 point) {
    return !v->blocking || (!map_blocked(v->world->map, v->origin, point, v->blocking) &&
                            !capsule_blocked(v, point, v->blocking));
}

uint32_t view_blockers(const view *v, vec3 point) {
    uint32_t blockers = map_crossed(v->world->map, v->origin, point, v->blocking);
    if (!capsule_blocked(v, point, v->blocking & ~blockers)) return blockers;
    for (uint32_t kind = MAP_WALL; kind <= MAP_SMOKE; kind <<= 1) {
        if (capsule_blocked(v, point, kind & v->blocking & ~blockers)) blockers |= kind;
    }
    return blockers;
}
