#include "targeting/sight.h"

#include "map/camera.h"
#include "math/trig.h"
#include "objects/objects.h"
#include "world/sockets.h"

// A point that is on a cone's edge by arithmetic is inside it, whichever way float32 rounds.
static const float EDGE_TOLERANCE = 1e-6f;

static vec3 viewpoint_of(const world *w, const actor *a, const targeting_profile *profile) {
    if (profile->viewpoint == VIEWPOINT_EYE) return actor_eye(a);
    camera_limits limits = {profile->camera_distance_m, w->settings.rules.camera_height_m};
    return camera_position(w->map, actor_eye(a), a->input.input.camera, limits);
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
                        trig_sin(vertical_deg), trig_cos(vertical_deg)};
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
        .origin = viewpoint_of(w, a, profile),
        .forward = aim,
        .right = right,
        .up = vec3_cross(right, aim),
        .cone = cone_edges_of(acquisition_cone(a, profile)),
        .blocking = blocking_kinds(profile->sight) & (map_kinds(w->map) | objects_hiding_kinds(w)),
    };
}

float view_alignment(const view *v, vec3 point) {
    return vec3_dot(v->forward, vec3_unit_or(vec3_sub(point, v->origin), v->forward));
}

float view_horizontal_deg(const view *v, vec3 point) {
    vec3 offset = vec3_sub(point, v->origin);
    return trig_atan2(vec3_dot(offset, v->right), vec3_dot(offset, v->forward));
}

static float view_vertical_deg(const view *v, vec3 point) {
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

// The sine of the angle that a body's radius takes up, seen from `distance_m`.
static float margin_sine(float radius_m, float distance_m) {
    return radius_m < distance_m ? radius_m / distance_m : 1;
}

// Taking the body's margin off its angles is the same as adding it to the cone's, which needs only
// the sums of sines and cosines.
exclusion view_cone_excludes(const view *v, const cone_edges *edges, capsule body) {
    vec3 offset = vec3_sub(capsule_axis_nearest_ray(body, v->origin, v->forward), v->origin);
    float distance = vec3_length(offset), slack = distance * EDGE_TOLERANCE;
    float sine = margin_sine(body.radius, distance), cosine = sqrtf(1 - sine * sine);

    float side_sin = edges->horizontal_sin * cosine + edges->horizontal_cos * sine;
    float side_cos = edges->horizontal_cos * cosine - edges->horizontal_sin * sine;
    bool all_round = edges->horizontal_cos < 0 && side_sin <= 0;
    // The sine of the angle from the point to the nearer side edge, scaled; this holds up to 360.
    float inside =
        vec3_dot(offset, v->forward) * side_sin - fabsf(vec3_dot(offset, v->right)) * side_cos;
    if (!all_round && inside < -slack) return EXCLUDED_CONE_HORIZONTAL;

    float top_sin = edges->vertical_sin * cosine + edges->vertical_cos * sine;
    bool overhead = edges->vertical_cos * cosine <= edges->vertical_sin * sine;
    float height = fabsf(vec3_dot(offset, v->up));
    return !overhead && height > distance * top_sin + slack ? EXCLUDED_CONE_VERTICAL : EXCLUDED_NOT;
}

exclusion view_place_excludes(const view *v, const actor *other) {
    exclusion excluded = view_range_excludes(v, other, other->pub.position);
    return excluded ? excluded : view_cone_excludes(v, &v->cone, actor_body(other));
}

measurement view_measure(const view *v, exclusion excluded, const cone_edges *edges, capsule body) {
    float distance = vec3_distance(body.centre, v->eye);
    vec3 point = capsule_axis_nearest_ray(body, v->origin, v->forward);
    float margin_deg = trig_asin(margin_sine(body.radius, vec3_distance(point, v->origin)));
    switch (excluded) {
    case EXCLUDED_TOO_NEAR:
        return (measurement){MEASURE_DISTANCE, distance, v->profile->range_min_m};
    case EXCLUDED_TOO_FAR:
        return (measurement){MEASURE_DISTANCE, distance, v->profile->range_max_m};
    case EXCLUDED_FLYER_TOO_FAR:
        return (measurement){MEASURE_DISTANCE, distance, v->profile->flyer_range_m};
    case EXCLUDED_CONE_HORIZONTAL:
        return (measurement){MEASURE_HORIZONTAL_ANGLE,
                             fabsf(view_horizontal_deg(v, point)) - margin_deg,
                             edges->angles.horizontal_deg / 2};
    case EXCLUDED_CONE_VERTICAL:
        return (measurement){MEASURE_VERTICAL_ANGLE,
                             fabsf(view_vertical_deg(v, point)) - margin_deg,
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

// Whether smoke that is an object is in the way.
static bool clouded(const view *v, vec3 point) {
    return v->blocking & objects_hiding_kinds(v->world) &&
           objects_hide(v->world, v->origin, point, v->profile->sight_radius_m);
}

bool view_sees(const view *v, vec3 point) {
    return !v->blocking || (!map_blocked(v->world->map, v->origin, point, v->blocking) &&
                            !capsule_blocked(v, point, v->blocking) && !clouded(v, point));
}

static bool eye_counts(const targeting_profile *profile, const actor *other) {
    return profile->sight_to == SIGHT_TO_BODY && other->pub.eye != 0;
}

static bool sees_eye(const view *v, const actor *other) {
    return eye_counts(v->profile, other) && view_sees(v, actor_eye(other));
}

bool view_sees_actor(const view *v, const actor *other) {
    return view_sees(v, other->pub.position) || sees_eye(v, other);
}

static uint32_t point_blockers(const view *v, vec3 point) {
    uint32_t blockers = map_crossed(v->world->map, v->origin, point, v->blocking);
    if (clouded(v, point)) blockers |= MAP_SMOKE;
    if (!capsule_blocked(v, point, v->blocking & ~blockers)) return blockers;
    for (uint32_t kind = MAP_WALL; kind <= MAP_SMOKE; kind <<= 1) {
        if (capsule_blocked(v, point, kind & v->blocking & ~blockers)) blockers |= kind;
    }
    return blockers;
}

uint32_t view_blockers(const view *v, const actor *other) {
    uint32_t blockers = point_blockers(v, other->pub.position);
    return blockers && sees_eye(v, other) ? 0 : blockers;
}

static bool line_blocked(const world *w, vec3 from, vec3 to, uint32_t kinds) {
    return map_blocked(w->map, from, to, kinds) ||
           (kinds & objects_hiding_kinds(w) && objects_hide(w, from, to, 0));
}

uint32_t socket_in_sight(const world *w, const actor *a, const actor *other, vec3 centre) {
    const targeting_profile *profile = &w->settings.profiles[a->pub.profile];
    // What a profile sees through still stops its shots.
    uint32_t kinds = blocking_kinds(profile->sight) | MAP_SOLID;
    vec3 from = actor_eye(a), eye = {centre.x, centre.y + other->pub.eye, centre.z};
    bool only_eye = eye_counts(profile, other) && line_blocked(w, from, centre, kinds) &&
                    !line_blocked(w, from, eye, kinds);
    return only_eye ? SOCKET_EYE : 0;
}

uint32_t socket_preferred(const view *v, const actor *other) {
    if (!v->precise) return 0;
    uint32_t best = 0;
    float best_alignment = -INFINITY;
    for (uint32_t socket = 1; socket <= actor_class(v->world, other)->weak_point_count; socket++) {
        if (!socket_is_intact(v->world, other, socket)) continue;
        vec3 point = socket_position(v->world, other, socket, other->pub.position);
        float alignment = view_alignment(v, point);
        if (alignment > best_alignment && !view_range_excludes(v, other, point) &&
            !view_cone_excludes(v, &v->cone, (capsule){.centre = point}) && view_sees(v, point)) {
            best_alignment = alignment;
            best = socket;
        }
    }
    return best;
}
