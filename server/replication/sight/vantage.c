#include "vantage.h"

enum {
    ABOVE = COMPASS_POINTS,
    CAMERA,
    EDGE_HALVINGS = 5, // find an edge to within 1/32 of a sweep
    MAX_EDGES = 16,    // in one test, which bounds its cost on a finely divided wall
};

#define CLEARANCE_M 0.05f // keeps a point off the surface that stopped it
#define DIAGONAL 0.70710678f
#define TAN_22_5 0.41421356f

static const vec3 compass[COMPASS_POINTS] = {
    {1, 0, 0},  {DIAGONAL, 0, DIAGONAL},   {0, 0, 1},  {-DIAGONAL, 0, DIAGONAL},
    {-1, 0, 0}, {-DIAGONAL, 0, -DIAGONAL}, {0, 0, -1}, {DIAGONAL, 0, -DIAGONAL},
};

// The compass point nearest to a direction.
static int bearing_of(vec3 v) {
    float x = fabsf(v.x), z = fabsf(v.z);
    if (z <= x * TAN_22_5) return v.x >= 0 ? 0 : 4;
    if (x <= z * TAN_22_5) return v.z >= 0 ? 2 : 6;
    if (v.z >= 0) return v.x >= 0 ? 1 : 3;
    return v.x >= 0 ? 7 : 5;
}

void vantage_set(vantage *v, const map *m, const settings *rules, const culling_settings *culling,
                 const lockon_actor *actor, vec3 camera) {
    float half_m = float_max(actor->height / 2 - CLEARANCE_M, 0);
    v->actor = actor;
    v->eye = v->head = v->feet = actor->position;
    v->eye.y += actor->eye;
    v->head.y += float_max(half_m, actor->eye);
    v->feet.y -= half_m;

    const movement_settings *movement = &rules->classes[actor->class_index].movement;
    float level_speed = vec3_length(vec3_horizontal(actor->velocity));
    v->reach_m = actor->radius + float_max(movement->speed, level_speed) * culling->look_ahead_s;
    v->rise_m = float_max(float_min(movement->jump_height, movement->speed * culling->look_ahead_s),
                          actor->velocity.y * culling->look_ahead_s);

    v->camera = culling->camera_distance_m > 0 ? camera : (vec3){0};
    v->camera_limits = (camera_limits){culling->camera_distance_m, rules->rules.camera_height_m};
    const targeting_profile *profile = &rules->profiles[actor->profile];
    camera_limits for_locks = {profile->camera_distance_m, rules->rules.camera_height_m};
    v->viewpoint = profile->viewpoint == VIEWPOINT_CAMERA
                       ? camera_position(m, v->eye, camera, for_locks)
                       : v->eye;
    v->found = 0;
}

static bool has_camera(const vantage *v) {
    return v->camera.x != 0 || v->camera.y != 0 || v->camera.z != 0;
}

// As far from the head as it gets without passing through anything that hides.
static vec3 reached(const sight_test *test, const vantage *v, vec3 motion) {
    float length_m = vec3_length(motion);
    map_hit hit;
    if (length_m > 0 &&
        map_sweep_sphere(test->map, v->head, motion, 0, test->opaque & MAP_SOLID, &hit))
        motion = vec3_scale(motion, float_max(hit.fraction - CLEARANCE_M / length_m, 0));
    return vec3_add(v->head, motion);
}

static vec3 point_of(const sight_test *test, vantage *v, int index) {
    if (v->found >> index & 1) return v->points[index];
    ++*test->ray_count;
    v->found |= 1u << index;
    if (index == CAMERA)
        return v->points[index] = camera_position(test->map, v->eye, v->camera, v->camera_limits);
    vec3 motion = index == ABOVE ? (vec3){0, v->rise_m, 0} : vec3_scale(compass[index], v->reach_m);
    return v->points[index] = reached(test, v, motion);
}

static int turned(int bearing, int eighths) {
    return (bearing + eighths + COMPASS_POINTS) % COMPASS_POINTS;
}

// Whether any of the way from `start` to `end` can be seen from `pivot`, given that the blocker
// hides `start`. A blocker is convex, so what it hides is all in one piece: only the first ray past
// its edge needs the whole map.
static bool sweep(const sight_test *test, vec3 pivot, vec3 start, vec3 end, int *edges_left) {
    while (!sight_blocker_holds(test, pivot, end)) {
        if (*test->blocker == MAP_NO_PART || --*edges_left < 0)
            return sight_is_clear(test, pivot, end);
        vec3 past = end;
        for (int i = 0; i < EDGE_HALVINGS; i++) {
            vec3 middle = vec3_lerp(start, past, 0.5f);
            *(sight_blocker_holds(test, pivot, middle) ? &start : &past) = middle;
        }
        if (sight_is_clear(test, pivot, past)) return true;
        start = past;
    }
    return false;
}

// The same by way of an actor's head, since the straight way could be through a pillar.
static bool sweep_by(const sight_test *test, vec3 pivot, vec3 start, const vantage *by, vec3 end,
                     int *edges_left) {
    return sweep(test, pivot, start, by->head, edges_left) ||
           sweep(test, pivot, by->head, end, edges_left);
}

// One end at a time steps from one side to the other, and then back. A gap between two things lets
// through some ray with an end at its limit, so this finds it. The sides are `eighths` of a turn
// from the way to the other.
static bool sees_from_the_sides(const sight_test *test, vantage *a, vantage *b, int eighths,
                                int *edges_left) {
    int there = bearing_of(vec3_sub(b->head, a->head)), back = turned(there, COMPASS_POINTS / 2);
    vec3 a_left = point_of(test, a, turned(there, -eighths));
    vec3 b_left = point_of(test, b, turned(back, eighths));
    if (sight_is_clear(test, a_left, b_left)) return true;
    vec3 a_right = point_of(test, a, turned(there, eighths));
    vec3 b_right = point_of(test, b, turned(back, -eighths));
    return sweep_by(test, a_left, b_left, b, b_right, edges_left) ||
           sweep_by(test, b_right, a_left, a, a_right, edges_left) ||
           sweep_by(test, a_right, b_right, b, b_left, edges_left) ||
           sweep_by(test, b_left, a_right, a, a_left, edges_left);
}

static bool sees_across(const sight_test *test, vec3 from, vantage *to, int *edges_left) {
    int bearing = bearing_of(vec3_sub(to->head, from));
    vec3 left = point_of(test, to, turned(bearing, -2));
    return sight_is_clear(test, from, left) ||
           sweep(test, from, left, point_of(test, to, turned(bearing, 2)), edges_left);
}

bool vantage_could_meet(const sight_test *test, vantage *a, vantage *b) {
    int edges_left = MAX_EDGES;
    return sight_is_clear(test, a->head, b->head) ||
           sees_from_the_sides(test, a, b, 2, &edges_left) ||
           sight_is_clear(test, point_of(test, a, ABOVE), point_of(test, b, ABOVE)) ||
           sees_from_the_sides(test, a, b, 1, &edges_left) ||
           sees_across(test, point_of(test, a, ABOVE), b, &edges_left) ||
           sees_across(test, point_of(test, b, ABOVE), a, &edges_left) ||
           sight_is_clear(test, a->head, b->feet) || sight_is_clear(test, a->feet, b->head);
}

bool vantage_camera_sees(const sight_test *test, vantage *from, vantage *to) {
    int edges_left = MAX_EDGES;
    return has_camera(from) && sees_across(test, point_of(test, from, CAMERA), to, &edges_left);
}

bool vantage_sees_cloud(const sight_test *test, vantage *from, sphere cloud) {
    sight_test to_its_surface = *test;
    to_its_surface.goal = &cloud;
    capsule body = {cloud.centre, cloud.radius, 0};
    return silhouette_shows(&to_its_surface, from->head, body) ||
           (has_camera(from) &&
            silhouette_shows(&to_its_surface, point_of(test, from, CAMERA), body));
}

bool vantage_meets_box(const sight_test *test, vantage *from, bounds box) {
    const vec3 centre = from->actor->position;
    const float touch_m = from->reach_m + from->actor->height / 2;
    return vec3_distance(centre, bounds_nearest(box, centre)) <= touch_m ||
           silhouette_of_box_shows(test, from->head, box) ||
           (has_camera(from) && silhouette_of_box_shows(test, point_of(test, from, CAMERA), box));
}

bool vantage_sees_point(const sight_test *test, vantage *from, vec3 point) {
    return sight_is_clear(test, from->head, point) ||
           (has_camera(from) && sight_is_clear(test, point_of(test, from, CAMERA), point));
}
