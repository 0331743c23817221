#include "ground.h"

#include "map/barriers.h"
#include "navigation/crossing.h"

#define WALKING \
    .speed = 6, .acceleration = 60, .air_acceleration = 15, .gravity = 22, .max_fall_speed = 55, \
    .step_height = 0.35f, .max_slope_deg = 50

enum { TICK_RATE = 60 };

const body_settings person = {0.4f, 1.8f, .eye = 0.7f};
const movement_settings plodder = {WALKING};
const movement_settings runner = {WALKING, .jump_height = 1.3f, .super_jump_height = 3,
                                  .jump_squat_ticks = 3, .air_jumps = 1};

ground ground_bake(map_parts parts, movement_settings movement) {
    lockon_error error;
    ground g = {.map = map_create(&parts, &error), .movement = movement};
    cr_assert(g.map, "%s", error.message);
    const nav_walker walker = nav_walker_of(person, &movement, TICK_RATE);
    g.navigation = bake_navigation(g.map, &walker, 1, NULL, &error);
    cr_assert(g.navigation && navigation_validate(g.navigation, &error), "%s", error.message);
    g.mesh = g.navigation->meshes;
    g.search = nav_search_create(g.mesh->polygon_count);
    return g;
}

ground ground_of_boxes(const map_box *boxes, size_t count, movement_settings movement) {
    return ground_bake((map_parts){.boxes = boxes, .box_count = count}, movement);
}

void ground_free(ground *g) {
    nav_search_destroy(g->search);
    navigation_release(g->navigation);
    map_destroy(g->map);
}

nav_path ground_path(const ground *g, vec3 from, vec3 to) {
    nav_query query = {.from = nav_locate(g->mesh, from, 1, 1),
                       .to = nav_locate(g->mesh, to, 1, 1),
                       .map = g->map};
    nav_path path;
    nav_find_path(g->search, g->mesh, &query, &path);
    return path;
}

bool ground_travel(const ground *g, vec3 from, vec3 to) {
    const movement_rules rules = {g->map, &g->movement, person, .tick_rate = TICK_RATE};
    const vec3 waist = {0, person.height / 2, 0};
    movement_state state = {0};
    movement_rules before_barriers = rules;
    before_barriers.map = map_base(g->map);
    movement_place(&state, &before_barriers, vec3_add(from, waist));
    nav_path path = {0};
    nav_crossing crossing = {0};
    for (uint32_t tick = 0, next = 0; tick < 60 * TICK_RATE; tick++) {
        const vec3 feet = vec3_sub(state.position, waist);
        if (vec3_distance(feet, to) < 0.6f) return true;
        const bool is_due = tick % TICK_RATE == 0 && crossing.ticks == 0 && !crossing.launched;
        if (next == path.count || is_due) path = ground_path(g, feet, to), next = 0;
        if (path.count == 0) return false;
        const nav_waypoint *goal = &path.waypoints[next];
        const vec3 offset = vec3_horizontal(vec3_sub(goal->position, feet));
        lockon_input input = {.move = vec3_unit_or(offset, offset)};
        if (goal->move != NAV_WALK) {
            if (crossing.ticks == 0 && !crossing.launched)
                crossing = (nav_crossing){
                    .from = goal[-1].position, .to = goal->position, .move = goal->move};
            const nav_progress outcome = nav_cross(&crossing, &g->mesh->walker, &state, &input);
            if (outcome == NAV_MISSED) return false;
            if (outcome == NAV_ARRIVED) crossing = (nav_crossing){0}, next++;
        } else if (vec3_length(offset) < 0.15f) {
            next++;
        }
        movement_step(&state, &rules, &input);
        if (map_overlaps(g->map, (capsule){state.position, person.radius, person.height},
                         MAP_HAZARD))
            return false;
    }
    return false;
}

void block_triangles(vec3 min, vec3 max, map_triangle *out) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec3 c[8];
    for (int i = 0; i < 8; i++)
        c[i] = (vec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
    for (const int(*f)[4] = faces; f < faces + 6; f++) {
        *out++ = (map_triangle){c[(*f)[0]], c[(*f)[1]], c[(*f)[2]], LOCKON_SURFACE_WALL};
        *out++ = (map_triangle){c[(*f)[0]], c[(*f)[2]], c[(*f)[3]], LOCKON_SURFACE_WALL};
    }
}
