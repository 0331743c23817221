#include "match/room.h"

#include "math/trig.h"

#define GAP_M 0.2f // between bodies that stand side by side
#define SKIN_M 0.002f

enum { RINGS = 12, PLACES_A_RING = 6 }; // times the ring's number

typedef struct search {
    const map *map;
    const class_settings *class;
    room_taken *taken;
    const void *context;
    vec3 middle; // of the rings, on the ground if there is any
    bool grounded;
} search;

static capsule body_at(const class_settings *class, vec3 feet) {
    return (capsule){
        {feet.x, feet.y + class->body.height / 2, feet.z}, class->body.radius, class->body.height};
}

static bool is_taken(const search *s, vec3 feet) {
    return s->taken && s->taken(s->context, body_at(s->class, feet));
}

static bool let_down(const map *m, capsule body, float depth_m, map_hit *hit) {
    return depth_m > 0 && map_sweep_capsule(m, body, (vec3){0, -depth_m, 0}, MAP_SOLID, hit);
}

static float depth_of_map_m(const map *m, vec3 point) {
    return point.y - map_bounds(m).min.y + 1;
}

// A point that is sunk a little into the floor, or hard against a wall, is still meant as it is.
static bool fits_on_the_spot(const search *s, vec3 *feet) {
    const capsule given = body_at(s->class, *feet);
    capsule body = given;
    if (!map_push_out(s->map, &body)) return false;
    const vec3 push = vec3_sub(body.centre, given.centre), moved = vec3_add(*feet, push);
    if (vec3_length(push) > given.radius + s->class->movement.step_height || is_taken(s, moved))
        return false;
    *feet = moved;
    return true;
}

// Takes the point out of whatever it is in, and down to the ground.
static bool find_middle(search *s, vec3 feet) {
    const float radius = float_min(s->class->body.radius, 0.1f);
    capsule probe = {{feet.x, feet.y + radius + SKIN_M, feet.z}, radius, 0};
    if (!map_push_out(s->map, &probe)) return false;
    const float depth_m = depth_of_map_m(s->map, probe.centre);
    map_hit hit;
    s->grounded = class_needs_ground(s->class) && let_down(s->map, probe, depth_m, &hit);
    s->middle = probe.centre;
    s->middle.y -= radius - SKIN_M + (s->grounded ? depth_m * hit.fraction : 0);
    return true;
}

static bool settle(const search *s, vec3 *feet, float lift_m, float depth_m) {
    const capsule body = body_at(s->class, vec3_add(*feet, (vec3){0, lift_m, 0}));
    map_hit hit;
    if (map_overlaps(s->map, body, MAP_SOLID) || !let_down(s->map, body, lift_m + depth_m, &hit) ||
        hit.normal.y < trig_cos(float_min(s->class->movement.max_slope_deg, 45) + 1))
        return false;
    feet->y += lift_m - (lift_m + depth_m) * hit.fraction + SKIN_M;
    return true;
}

static bool fits_beside(const search *s, vec3 *feet, float distance_m) {
    const vec3 waist = {0, float_min(s->class->body.height / 2, 0.9f), 0};
    const float slope_m = s->class->movement.step_height + distance_m / 4;
    if (is_taken(s, *feet)) return false;
    if (s->grounded && !settle(s, feet, 0.01f, slope_m) && !settle(s, feet, slope_m, slope_m))
        return false;
    return !map_blocked(s->map, vec3_add(s->middle, waist), vec3_add(*feet, waist), MAP_SOLID) &&
           !map_overlaps(s->map, body_at(s->class, *feet), MAP_SOLID | MAP_HAZARD) &&
           !is_taken(s, *feet);
}

bool room_find(const map *m, const class_settings *class, vec3 *feet, room_taken *taken,
               const void *context) {
    search s = {.map = m, .class = class, .taken = taken, .context = context};
    if (fits_on_the_spot(&s, feet)) return true;
    if (!find_middle(&s, *feet)) return false;
    for (int ring = 0; ring <= RINGS; ring++) {
        const float distance_m = (float)ring * (2 * class->body.radius + GAP_M);
        const int count = ring ? ring * PLACES_A_RING : 1;
        for (int i = 0; i < count; i++) {
            const vec3 way = vec3_from_angles(360 * (float)i / (float)count, 0);
            vec3 place = vec3_add_scaled(s.middle, way, distance_m);
            if (!fits_beside(&s, &place, distance_m)) continue;
            *feet = place;
            return true;
        }
    }
    return false;
}

bool room_to_stand_near(const map *m, const class_settings *class, vec3 feet) {
    if (!room_find(m, class, &feet, NULL, NULL)) return false;
    const capsule body = body_at(class, feet);
    map_hit hit;
    return !class_needs_ground(class) || class->movement.flight != FLIGHT_NONE ||
           let_down(m, body, depth_of_map_m(m, body.centre), &hit);
}
