#include "roof.h"

#define ROOM_M 1.5f // the least headroom of a room
#define HALL_M 2.5f // and of a level that is modelled as one plain block
#define NUDGE_M 0.02f

enum { MOST_LAYERS = 16 };

typedef struct surface {
    float near_y, far_y; // where a ray meets it and leaves it, which differ for a box
    bool level;          // enough to stand on
    bool from_behind;    // it is a triangle that faces the way the ray goes
} surface;

// The first solid thing straight above (1) or below (-1) a point.
static bool find_surface(const map *m, vec3 from, float way, surface *found) {
    const bounds all = map_bounds(m);
    const vec3 motion = {0, (way > 0 ? all.max.y : all.min.y) + way - from.y, 0};
    map_hit hit;
    if (motion.y * way <= 0 || !map_sweep_sphere(m, from, motion, 0, MAP_SOLID, &hit)) return false;
    const float y = from.y + motion.y * hit.fraction;
    *found = (surface){.near_y = y, .far_y = y, .level = fabsf(hit.normal.y) > 0.7f};
    const map_parts *p = map_get_parts(m);
    uint32_t part = MAP_NO_PART;
    map_find_blocker(m, (vec3){from.x, y - way * NUDGE_M / 2, from.z},
                     (vec3){from.x, y + way * NUDGE_M / 2, from.z}, MAP_SOLID, &part);
    if (part < p->box_count) {
        found->far_y = way > 0 ? p->boxes[part].max.y : p->boxes[part].min.y;
    } else if (part != MAP_NO_PART) {
        const map_triangle *t = &p->triangles[part - p->box_count];
        found->from_behind = vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a)).y * way > 0;
    }
    return true;
}

// Both face outwards. A tall block with nothing on top of it is the level itself, seen from inside.
static bool enclose_a_solid(const map *m, bool lid_faces_up, float lid_y, const surface *floor) {
    const bool is_hall = lid_y - floor->near_y >= HALL_M && lid_y > map_bounds(m).max.y - NUDGE_M;
    return lid_faces_up && floor->from_behind && !is_hall;
}

bool is_buried(const map *m, vec3 feet) {
    const vec3 knees = {feet.x, feet.y + 0.2f, feet.z};
    surface lid, floor;
    return find_surface(m, knees, 1, &lid) && find_surface(m, knees, -1, &floor) &&
           enclose_a_solid(m, lid.from_behind, lid.near_y, &floor);
}

bool is_on_a_roof(const map *m, vec3 feet) {
    vec3 at = {feet.x, feet.y + 0.2f, feet.z};
    surface lid, floor;
    if (find_surface(m, at, 1, &lid) || !find_surface(m, at, -1, &lid)) return false;
    for (int layer = 0; layer < MOST_LAYERS; layer++, lid = floor) {
        at.y = lid.far_y - NUDGE_M;
        if (!find_surface(m, at, -1, &floor)) return false;
        const vec3 ankles = {at.x, floor.near_y + NUDGE_M, at.z};
        const bool lid_faces_up = lid.near_y == lid.far_y && !lid.from_behind;
        if (floor.level && lid.far_y - floor.near_y >= ROOM_M &&
            !enclose_a_solid(m, lid_faces_up, lid.far_y, &floor))
            return !map_blocked(m, at, ankles, MAP_HAZARD);
    }
    return false;
}
