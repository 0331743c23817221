#include "navigation/mesh.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { STRAIGHT_WALK_POLYGONS = 64 };

nav_walker nav_walker_of(body_settings body, const movement_settings *movement, int32_t tick_rate) {
    return (nav_walker){.radius = body.radius,
                        .height = body.height,
                        .step_height = movement->step_height,
                        .max_slope_deg = movement->max_slope_deg,
                        .speed = movement->speed,
                        .acceleration = movement->acceleration,
                        .air_acceleration = movement->air_acceleration,
                        .gravity = movement->gravity,
                        .max_fall_speed = movement->max_fall_speed,
                        .jump_height = movement->jump_height,
                        .super_jump_height = movement->super_jump_height,
                        .jump_squat_ticks = movement->jump_squat_ticks,
                        .air_jumps = movement->air_jumps,
                        .tick_rate = tick_rate};
}

nav_walker nav_walker_standing(nav_walker walker) {
    return (nav_walker){.radius = walker.radius,
                        .height = walker.height,
                        .step_height = walker.step_height,
                        .max_slope_deg = walker.max_slope_deg};
}

bool nav_walkers_equal(nav_walker a, nav_walker b) {
    return memcmp((const char *)&a, (const char *)&b, sizeof a) == 0;
}

static float level_distance_squared(vec3 a, vec3 b) {
    return vec3_length_squared(vec3_horizontal(vec3_sub(a, b)));
}

static vec3 corner_after(const nav_polygon *p, uint32_t corner) {
    return p->corners[corner + 1 < p->corner_count ? corner + 1 : 0];
}

static bool is_over(const nav_polygon *p, vec3 point) {
    for (uint32_t i = 0; i < p->corner_count; i++)
        if (nav_side(p->corners[i], corner_after(p, i), point) < 0) return false;
    return true;
}

// In the triangle of the fan round the first corner that holds the point.
static float height_within(const nav_polygon *p, vec3 point) {
    const vec3 *c = p->corners;
    uint32_t i = 1;
    while (i + 2 < p->corner_count && nav_side(c[0], c[i + 1], point) > 0) i++;
    float whole = nav_side(c[0], c[i], c[i + 1]);
    if (whole < 1e-6f) return c[i].y;
    float height = c[0].y + (c[i].y - c[0].y) * nav_side(c[i + 1], c[0], point) / whole +
                   (c[i + 1].y - c[0].y) * nav_side(c[0], c[i], point) / whole;
    return float_clamp(height, p->box.min.y, p->box.max.y);
}

vec3 nav_polygon_nearest(const nav_polygon *p, vec3 point) {
    if (is_over(p, point)) return (vec3){point.x, height_within(p, point), point.z};
    vec3 nearest = p->corners[0];
    for (uint32_t i = 0; i < p->corner_count; i++) {
        vec3 a = p->corners[i], b = corner_after(p, i), edge = vec3_horizontal(vec3_sub(b, a));
        float along = vec3_dot(vec3_sub(point, a), edge) / float_max(vec3_dot(edge, edge), 1e-12f);
        vec3 on_edge = vec3_lerp(a, b, float_clamp(along, 0, 1));
        if (level_distance_squared(on_edge, point) < level_distance_squared(nearest, point))
            nearest = on_edge;
    }
    return nearest;
}

vec3 nav_polygon_centre(const nav_polygon *p) {
    vec3 sum = {0};
    for (uint32_t i = 0; i < p->corner_count; i++) sum = vec3_add(sum, p->corners[i]);
    return vec3_scale(sum, 1 / (float)p->corner_count);
}

float nav_polygon_area_m2(const nav_polygon *p) {
    float twice = 0;
    for (uint32_t i = 2; i < p->corner_count; i++)
        twice += nav_side(p->corners[0], p->corners[i - 1], p->corners[i]);
    return twice / 2;
}

static int tile_at(float offset_m, float tile_m, uint32_t count) {
    return (int)float_clamp(offset_m / tile_m, 0, (float)count - 1);
}

nav_tiles nav_tiles_near(const nav_grid *g, vec3 point, float reach_m) {
    return (nav_tiles){tile_at(point.x - reach_m - g->x, g->tile_m, g->columns),
                       tile_at(point.x + reach_m - g->x, g->tile_m, g->columns),
                       tile_at(point.z - reach_m - g->z, g->tile_m, g->rows),
                       tile_at(point.z + reach_m - g->z, g->tile_m, g->rows)};
}

// The range of the real floor counts in full. The estimate only settles a tie, as between a ramp
// and the floor beneath it.
static float remoteness(const nav_polygon *p, vec3 nearest, vec3 feet) {
    float outside_m = feet.y - float_clamp(feet.y, p->box.min.y, p->box.max.y);
    float estimate_m = feet.y - nearest.y;
    return level_distance_squared(nearest, feet) + outside_m * outside_m +
           0.1f * estimate_m * estimate_m;
}

nav_place nav_locate(const nav_mesh *mesh, vec3 feet, float reach_m, float depth_m) {
    const nav_tiles tiles = nav_tiles_near(&mesh->grid, feet, reach_m);
    const float highest = feet.y + mesh->walker.step_height + mesh->walker.height / 4;
    nav_place best = {feet, NAV_NOWHERE};
    float least = INFINITY;
    for (int row = tiles.first_row; row <= tiles.last_row; row++) {
        const uint32_t *starts = mesh->tile_starts + (size_t)row * mesh->grid.columns;
        for (uint32_t i = starts[tiles.first_column]; i < starts[tiles.last_column + 1]; i++) {
            const nav_polygon *p = &mesh->polygons[i];
            if (p->box.min.y > highest || p->box.max.y < feet.y - depth_m) continue;
            float box_m2 = level_distance_squared(bounds_nearest(p->box, feet), feet);
            if (box_m2 > reach_m * reach_m || box_m2 >= least) continue;
            vec3 nearest = nav_polygon_nearest(p, feet);
            float far = remoteness(p, nearest, feet);
            if (far >= least || level_distance_squared(nearest, feet) > reach_m * reach_m) continue;
            least = far;
            best = (nav_place){nearest, i};
        }
    }
    return best;
}

static const nav_portal *portal_ahead(const nav_mesh *mesh, const nav_polygon *p, vec3 from,
                                      vec3 to) {
    // A line from a place on the very edge must not be lost to rounding.
    const float slack = 0.002f * sqrtf(level_distance_squared(from, to));
    for (uint32_t i = 0; i < p->portal_count; i++) {
        const nav_portal *way = &mesh->portals[p->first_portal + i];
        if (way->move != NAV_WALK || mesh->polygons[way->to].flags & ~p->flags & NAV_HAZARD)
            continue;
        float left = nav_side(from, to, way->a), right = nav_side(from, to, way->b);
        if (left <= slack && right >= -slack && left < right && nav_side(way->a, way->b, to) < 0)
            return way;
    }
    return NULL;
}

// Where a line that starts within the polygon leaves it, or its end.
static vec3 last_point_within(const nav_polygon *p, vec3 from, vec3 to) {
    float share = 1;
    for (uint32_t i = 0; i < p->corner_count; i++) {
        float start = nav_side(p->corners[i], corner_after(p, i), from);
        float finish = nav_side(p->corners[i], corner_after(p, i), to);
        if (finish < 0 && start > finish) share = float_min(share, start / (start - finish));
    }
    return nav_polygon_nearest(p, vec3_lerp(from, to, float_max(share, 0)));
}

bool nav_walk_straight(const nav_mesh *mesh, nav_place from, vec3 to, nav_place *end) {
    if (end) *end = from;
    if (from.polygon == NAV_NOWHERE) return false;
    uint32_t at = from.polygon;
    for (int i = 0; i < STRAIGHT_WALK_POLYGONS; i++) {
        const nav_portal *way = portal_ahead(mesh, &mesh->polygons[at], from.position, to);
        if (!way) break;
        at = way->to;
    }
    const nav_polygon *last = &mesh->polygons[at];
    const vec3 nearest = nav_polygon_nearest(last, to);
    const bool arrives = level_distance_squared(nearest, to) < 1e-5f;
    if (end) *end = (nav_place){arrives ? nearest : last_point_within(last, from.position, to), at};
    return arrives;
}

const nav_portal *nav_walk_across(const nav_mesh *mesh, const nav_polygon *p, vec3 point) {
    point = vec3_horizontal(point);
    for (uint32_t i = 0; i < p->portal_count; i++) {
        const nav_portal *way = &mesh->portals[p->first_portal + i];
        const vec3 nearest =
            segment_nearest(vec3_horizontal(way->a), vec3_horizontal(way->b), point);
        if (way->move == NAV_WALK && vec3_distance(nearest, point) < 0.01f) return way;
    }
    return NULL;
}

nav_stretch nav_team_spawns(const nav_mesh *mesh, uint32_t team, uint32_t team_count) {
    const uint32_t all = mesh->spawn_count, teams = team_count > team ? team_count : team;
    assert(all > 0);
    if (team == LOCKON_NO_TEAM) return (nav_stretch){0, all};
    const uint32_t stretches = teams > 2 ? 2 * teams - 1 : 3;
    const uint32_t count = all > stretches ? all / stretches : 1;
    return (nav_stretch){(all - count) * 2 * (team - 1) / (stretches - 1), count};
}

bool nav_mesh_index(nav_mesh *mesh) {
    const uint32_t tile_count = mesh->grid.columns * mesh->grid.rows;
    assert(tile_count > 0 && !mesh->tile_starts);
    mesh->tile_starts = malloc((tile_count + 1) * sizeof *mesh->tile_starts);
    if (!mesh->tile_starts) return false;
    for (uint32_t tile = 0, i = 0; tile <= tile_count; tile++) {
        while (i < mesh->polygon_count && mesh->polygons[i].tile < tile) i++;
        mesh->tile_starts[tile] = i;
    }
    return true;
}

void nav_mesh_free(nav_mesh *mesh) {
    free(mesh->polygons);
    free(mesh->portals);
    free(mesh->tile_starts);
    *mesh = (nav_mesh){0};
}
