#include "vantage.h"

enum {
    ABOVE = COMPASS_POINTS,
    CAMERA,
    // Cover is left out: it is low, and a profile may see through it.
    OPAQUE = MAP_WALL | MAP_SMOKE,
};

typedef enum ray {
    RAY_STRAIGHT,
    RAY_LEFT,
    RAY_RIGHT,
    RAY_OVER,
    RAY_AHEAD,
    RAY_DOWN,
    RAY_UP,
    RAY_COUNT
} ray;

#define CLEARANCE_M 0.05f // keeps a point off the surface that stopped it
#define DIAGONAL 0.70710678f
#define TAN_22_5 0.41421356f
#define STILL_M_S 0.5f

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

void vantage_set(vantage *v, const lockon_actor *actor, float speed, float jump_m,
                 float look_ahead_s) {
    float half_m = float_max(actor->height / 2 - CLEARANCE_M, 0);
    float level_speed = vec3_length(vec3_horizontal(actor->velocity));
    v->head = v->feet = actor->position;
    v->head.y += float_max(half_m, actor->eye);
    v->feet.y -= half_m;
    v->velocity = actor->velocity;
    v->reach_m = actor->radius + float_max(speed, level_speed) * look_ahead_s;
    v->rise_m =
        float_max(float_min(jump_m, speed * look_ahead_s), actor->velocity.y * look_ahead_s);
    v->camera = (vec3){0};
    v->found = 0;
}

void vantage_set_camera(vantage *v, const lockon_actor *actor, vec3 offset, float max_distance_m) {
    float distance_m = vec3_length(offset);
    if (distance_m == 0 || max_distance_m == 0) return;
    v->camera = vec3_scale(offset, float_min(1, max_distance_m / distance_m));
    v->camera.y += actor->position.y + actor->eye - v->head.y;
}

static bool has_camera(const vantage *v) {
    return v->camera.x != 0 || v->camera.y != 0 || v->camera.z != 0;
}

static vec3 point_of(const sight_test *test, vantage *v, int index) {
    if (v->found >> index & 1) return v->points[index];
    vec3 motion = index == CAMERA  ? v->camera
                  : index == ABOVE ? (vec3){0, v->rise_m, 0}
                                   : vec3_scale(compass[index], v->reach_m);
    float length_m = vec3_length(motion);
    map_hit hit;
    if (length_m > 0 && map_sweep_sphere(test->map, v->head, motion, 0, MAP_WALL, &hit))
        motion = vec3_scale(motion, float_max(hit.fraction - CLEARANCE_M / length_m, 0));
    ++*test->ray_count;
    v->found |= 1u << index;
    return v->points[index] = vec3_add(v->head, motion);
}

static bool is_clear(const sight_test *test, vec3 from, vec3 to) {
    ++*test->ray_count;
    return !map_blocked(test->map, from, to, OPAQUE);
}

static int turned(int bearing, int eighths) {
    return (bearing + eighths + COMPASS_POINTS) % COMPASS_POINTS;
}

static bool is_moving(const vantage *v) {
    return vec3_length_squared(vec3_horizontal(v->velocity)) > STILL_M_S * STILL_M_S;
}

// Half way along its course, which finds a gap that the rays to either side straddle.
static vec3 point_ahead(const sight_test *test, vantage *v) {
    if (!is_moving(v)) return v->head;
    return vec3_lerp(v->head, point_of(test, v, bearing_of(v->velocity)), 0.5f);
}

static bool ray_is_clear(const sight_test *test, ray which, vantage *a, vantage *b) {
    int side;
    switch (which) {
    case RAY_LEFT:
    case RAY_RIGHT:
        side = turned(bearing_of(vec3_sub(b->head, a->head)), which == RAY_LEFT ? -2 : 2);
        return is_clear(test, point_of(test, a, side), point_of(test, b, side));
    case RAY_OVER: return is_clear(test, point_of(test, a, ABOVE), point_of(test, b, ABOVE));
    case RAY_AHEAD:
        return (is_moving(a) || is_moving(b)) &&
               is_clear(test, point_ahead(test, a), point_ahead(test, b));
    case RAY_DOWN: return is_clear(test, a->head, b->feet);
    case RAY_UP: return is_clear(test, a->feet, b->head);
    default: return is_clear(test, a->head, b->head);
    }
}

bool vantage_could_meet(const sight_test *test, vantage *a, vantage *b) {
    for (int i = 0; i < RAY_COUNT; i++) {
        ray which = (test->memory->clear_ray + i) % RAY_COUNT;
        if (!ray_is_clear(test, which, a, b)) continue;
        test->memory->clear_ray = (uint8_t)which;
        return true;
    }
    return false;
}

bool vantage_camera_sees(const sight_test *test, vantage *from, vantage *to) {
    if (!has_camera(from)) return false;
    vec3 camera = point_of(test, from, CAMERA);
    int bearing = bearing_of(vec3_sub(to->head, camera));
    return is_clear(test, camera, to->head) ||
           is_clear(test, camera, point_of(test, to, turned(bearing, -2))) ||
           is_clear(test, camera, point_of(test, to, turned(bearing, 2)));
}

bool vantage_sees_point(const sight_test *test, vantage *from, vec3 point) {
    return is_clear(test, from->head, point) ||
           (has_camera(from) && is_clear(test, point_of(test, from, CAMERA), point));
}
