// Looks outwards from points along the edges of the floor for other floor, and keeps a link where
// the real movement code gets there and walking would take much longer.
#include "links.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "floor.h"
#include "navigation/crossing.h"
#include "navigation/search.h"

#define DEEPEST_DROP_M 20.f
#define LONGEST_LINK_M 8.f
#define SAMPLE_SPACING_M 1.f
#define LINK_SPACING_M 3.f // between links that join the same two islands

enum {
    MOST_SAMPLES = 40000,
    MOST_TICKS = 2000000, // of trials, which is a few seconds
    TRIALS_A_SAMPLE = 4,
    STRIDES = 12,
    RECENT_LINKS = 512,
    DETOUR_POLYGONS = 96,
    MOST_LINKS_A_POLYGON = 256,
};

typedef struct link {
    uint32_t from, order;
    nav_portal portal;
} link;

typedef struct linker {
    const nav_mesh *mesh;
    movement_settings settings;
    movement_rules rules;
    nav_search *search;
    link *links;
    size_t count, capacity, most;
    float highest_m;    // that any jump gets
    int64_t ticks_left; // topped up as the work goes on, so that all of the map gets its share
    bool failed;
} linker;

// `error` is how far from the spot the body starts, and the way in which it is still drifting.
static bool makes_it(linker *l, vec3 from, vec3 to, nav_move move, vec3 error) {
    const nav_walker *w = &l->mesh->walker;
    nav_crossing crossing = {.from = vec3_add(from, error), .to = to, .move = move};
    const vec3 centre = {crossing.from.x, from.y + w->height / 2, crossing.from.z};
    movement_state state = {0};
    movement_place(&state, &l->rules, centre);
    movement_launch(&state, vec3_scale(error, 0.9f * NAV_TAKE_OFF_M_S / NAV_TAKE_OFF_M));
    for (int still_ticks = 0; still_ticks <= w->jump_squat_ticks + 4; l->ticks_left--) {
        lockon_input input = {0};
        const nav_progress outcome = nav_cross(&crossing, w, &state, &input);
        if (outcome != NAV_CROSSING) return outcome == NAV_ARRIVED;
        const vec3 before = state.position;
        movement_step(&state, &l->rules, &input);
        if (map_overlaps(l->rules.map, (capsule){state.position, w->radius, w->height}, MAP_HAZARD))
            return false;
        const bool still = vec3_distance(before, state.position) * (float)w->tick_rate < 0.1f;
        still_ticks = still ? still_ticks + 1 : 0;
    }
    return false;
}

// A body never takes off from the very spot, so a link must work from a little to every side.
static bool is_reliable(linker *l, vec3 from, vec3 to, nav_move move) {
    const vec3 way = vec3_unit_or(vec3_horizontal(vec3_sub(to, from)), (vec3){1, 0, 0});
    const vec3 errors[] = {
        {-way.x, 0, -way.z}, {way.z, 0, -way.x}, {-way.z, 0, way.x}, way, {0, 0, 0}};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (!makes_it(l, from, to, move, vec3_scale(errors[i], NAV_TAKE_OFF_M))) return false;
    return true;
}

static uint32_t island_of(const linker *l, uint32_t polygon) {
    return l->mesh->polygons[polygon].island;
}

static bool is_linked_nearby(const linker *l, nav_place from, nav_place to) {
    const float near_m = LINK_SPACING_M + 2 * l->mesh->walker.radius;
    for (size_t i = l->count; i-- > 0 && i + RECENT_LINKS > l->count;) {
        const link *k = &l->links[i];
        if (vec3_distance(k->portal.a, from.position) < near_m &&
            vec3_distance(k->portal.b, to.position) < 2 * near_m &&
            island_of(l, k->from) == island_of(l, from.polygon) &&
            island_of(l, k->portal.to) == island_of(l, to.polygon))
            return true;
    }
    return false;
}

static bool is_a_short_walk(const linker *l, nav_place from, nav_place to) {
    if (island_of(l, from.polygon) != island_of(l, to.polygon)) return false;
    nav_path path;
    nav_find_path(l->search, l->mesh,
                  &(nav_query){.from = from, .to = to, .most_work = DETOUR_POLYGONS}, &path);
    return path.reaches && path.length_m < 2 * vec3_distance(from.position, to.position) + 6;
}

// Up, across and down, which rules out walls and ceilings for the price of three rays.
static bool has_headway(const linker *l, vec3 from, vec3 to) {
    const float chest_m = 0.75f * l->mesh->walker.height;
    const float top = float_max(from.y, to.y) + chest_m;
    const vec3 way[] = {{from.x, from.y + chest_m / 2, from.z},
                        {from.x, top, from.z},
                        {to.x, top, to.z},
                        {to.x, to.y + chest_m / 2, to.z}};
    for (int i = 0; i < 3; i++)
        if (map_blocked(l->rules.map, way[i], way[i + 1], MAP_SOLID)) return false;
    return true;
}

static bool can_rise(const nav_walker *w, nav_move move, float rise_m) {
    if (move == NAV_DROP) return rise_m <= w->step_height + w->radius;
    const float first_m = move == NAV_JUMP ? w->jump_height : w->super_jump_height;
    return first_m > 0 && rise_m <= first_m + (float)w->air_jumps * w->jump_height + w->step_height;
}

// Returns whether it came to a trial.
static bool try_link(linker *l, nav_place from, nav_place to) {
    const float rise_m = to.position.y - from.position.y;
    if (rise_m > l->highest_m || l->count == l->most || is_linked_nearby(l, from, to)) return false;
    for (nav_move move = NAV_DROP; move < NAV_MOVES; move++) {
        if (!can_rise(&l->mesh->walker, move, rise_m) ||
            !is_reliable(l, from.position, to.position, move))
            continue;
        l->failed |= !ARRAY_RESERVE(l->links, l->capacity, l->count + 1);
        if (l->failed) break;
        l->links[l->count] = (link){
            from.polygon, (uint32_t)l->count, {from.position, to.position, to.polygon, move}};
        l->count++;
        break;
    }
    return true;
}

// The floor under an overhang has no edge to look out from, so each link is tried both ways.
static bool try_both_ways(linker *l, nav_place from, nav_place to) {
    const nav_polygon *p = &l->mesh->polygons[to.polygon];
    const vec3 inward = vec3_horizontal(vec3_sub(nav_polygon_centre(p), to.position));
    const float inset_m = float_min(vec3_length(inward), l->mesh->walker.radius / 2);
    to.position = vec3_add_scaled(to.position, vec3_unit_or(inward, inward), inset_m);
    if ((is_linked_nearby(l, from, to) && is_linked_nearby(l, to, from)) ||
        !has_headway(l, from.position, to.position) || is_a_short_walk(l, from, to) ||
        !floor_stand(l->mesh, l->rules.map, to.polygon, &to.position))
        return false;
    const bool tried = try_link(l, from, to);
    return try_link(l, to, from) || tried;
}

// The highest floor near a point that is lower than `*below`, which becomes its height.
static nav_place next_floor_down(const nav_mesh *m, vec3 point, float reach_m, float *below) {
    const nav_tiles tiles = nav_tiles_near(&m->grid, point, reach_m);
    nav_place best = {{0, point.y - DEEPEST_DROP_M, 0}, NAV_NOWHERE};
    for (int row = tiles.first_row; row <= tiles.last_row; row++) {
        const uint32_t *starts = m->tile_starts + (size_t)row * m->grid.columns;
        for (uint32_t i = starts[tiles.first_column]; i < starts[tiles.last_column + 1]; i++) {
            const nav_polygon *p = &m->polygons[i];
            if (p->flags & NAV_HAZARD || p->box.min.x > point.x + reach_m ||
                p->box.max.x < point.x - reach_m || p->box.min.z > point.z + reach_m ||
                p->box.max.z < point.z - reach_m)
                continue;
            const vec3 at = nav_polygon_nearest(p, point);
            if (at.y < *below && at.y > best.position.y &&
                vec3_length(vec3_horizontal(vec3_sub(at, point))) <= reach_m)
                best = (nav_place){at, i};
        }
    }
    *below = best.position.y - m->walker.step_height;
    return best;
}

static void look_out(linker *l, nav_place from, vec3 outward) {
    const nav_walker *w = &l->mesh->walker;
    const float air_s = 2 * sqrtf(2 * float_max(l->highest_m, 1) / w->gravity);
    const float nearest_m = 2.5f * w->radius;
    const float stride_m = float_min(w->speed * air_s, LONGEST_LINK_M) / STRIDES;
    from.position = vec3_add_scaled(from.position, outward, -w->radius / 3);
    from.position = nav_polygon_nearest(&l->mesh->polygons[from.polygon], from.position);
    if (!floor_stand(l->mesh, l->rules.map, from.polygon, &from.position)) return;
    int trials = 0;
    for (int i = 0; i < STRIDES && trials < TRIALS_A_SAMPLE && l->ticks_left > 0; i++) {
        const vec3 point = vec3_add_scaled(from.position, outward, nearest_m + (float)i * stride_m);
        float below = from.position.y + l->highest_m;
        for (int layer = 0; layer < 3; layer++) {
            nav_place to = next_floor_down(l->mesh, point, float_min(stride_m, w->radius), &below);
            if (to.polygon == NAV_NOWHERE) break;
            if (to.polygon == from.polygon) continue;
            trials += try_both_ways(l, from, to);
            // What lies past floor at its own level is for the far edge of that floor to find.
            if (fabsf(to.position.y - from.position.y) <= w->step_height && i > 2) trials++;
        }
    }
}

static bool is_walked_across(const nav_mesh *m, const nav_polygon *p, vec3 point) {
    const nav_portal *way = nav_walk_across(m, p, point);
    return way && !(m->polygons[way->to].flags & NAV_HAZARD);
}

static float open_edge_m(const nav_mesh *m, const nav_polygon *p) {
    float length_m = 0;
    for (uint32_t i = 0; i < p->corner_count; i++)
        length_m += vec3_distance(p->corners[i], p->corners[(i + 1) % p->corner_count]);
    for (uint32_t i = p->first_portal; i < p->first_portal + p->portal_count; i++) {
        if (!(m->polygons[m->portals[i].to].flags & NAV_HAZARD))
            length_m -= vec3_distance(m->portals[i].a, m->portals[i].b);
    }
    return p->flags & NAV_HAZARD ? 0 : float_max(length_m, 0);
}

// Every edge is tried at least once, unless the floor has too many for that.
static void sample_edges(linker *l, uint32_t index, float spacing_m, float *owed) {
    const nav_polygon *p = &l->mesh->polygons[index];
    for (uint32_t corner = 0; corner < p->corner_count; corner++) {
        const vec3 a = p->corners[corner], b = p->corners[(corner + 1) % p->corner_count];
        const vec3 along = vec3_unit_or(vec3_horizontal(vec3_sub(b, a)), (vec3){0});
        *owed += vec3_distance(a, b) / spacing_m;
        const int due = (int)*owed, count = due == 0 && spacing_m <= SAMPLE_SPACING_M ? 1 : due;
        *owed -= (float)due;
        for (int i = 0; i < count; i++) {
            const vec3 point = vec3_lerp(a, b, ((float)i + 0.5f) / (float)count);
            if (!is_walked_across(l->mesh, p, point))
                look_out(l, (nav_place){point, index}, (vec3){along.z, 0, -along.x});
        }
    }
}

static void find_links(linker *l, progress *p) {
    const nav_mesh *m = l->mesh;
    float total_m = 0, done_m = 0, owed = 0;
    for (uint32_t i = 0; i < m->polygon_count; i++) total_m += open_edge_m(m, &m->polygons[i]);
    const float spacing_m = float_max(SAMPLE_SPACING_M, total_m / MOST_SAMPLES);
    for (uint32_t i = 0; i < m->polygon_count && !l->failed; i++) {
        const float edge_m = open_edge_m(m, &m->polygons[i]);
        if (edge_m < 0.01f) continue;
        progress_tell(p, done_m / total_m);
        done_m += edge_m;
        l->ticks_left += (int64_t)(edge_m / total_m * MOST_TICKS);
        sample_edges(l, i, spacing_m, &owed);
    }
}

static int by_polygon(const void *one, const void *other) {
    const link *a = one, *b = other;
    return a->from != b->from ? (int)a->from - (int)b->from : (int)a->order - (int)b->order;
}

static bool merge_links(nav_mesh *m, link *links, size_t count) {
    nav_portal *all = malloc((m->portal_count + count) * sizeof *all);
    if (!all) return false;
    qsort(links, count, sizeof *links, by_polygon);
    const link *next = links, *end = links + count;
    uint32_t used = 0;
    for (uint32_t i = 0; i < m->polygon_count; i++) {
        nav_polygon *p = &m->polygons[i];
        const uint32_t first = used;
        for (uint32_t n = 0; n < p->portal_count; n++)
            all[used++] = m->portals[p->first_portal + n];
        for (int added = 0; next < end && next->from == i; next++)
            if (added++ < MOST_LINKS_A_POLYGON) all[used++] = next->portal;
        p->first_portal = first;
        p->portal_count = used - first;
    }
    free(m->portals);
    m->portals = all;
    m->portal_count = used;
    return true;
}

bool links_bake(nav_mesh *mesh, const map *m, uint32_t most_links, progress *p) {
    const nav_walker *w = &mesh->walker;
    if (w->speed <= 0 || w->gravity <= 0) return true;
    linker l = {
        .mesh = mesh,
        .settings = {.speed = w->speed,
                     .acceleration = w->acceleration,
                     .air_acceleration = w->air_acceleration,
                     .gravity = w->gravity,
                     .max_fall_speed = w->max_fall_speed,
                     .step_height = w->step_height,
                     .max_slope_deg = w->max_slope_deg,
                     .jump_height = w->jump_height,
                     .super_jump_height = w->super_jump_height,
                     .jump_squat_ticks = w->jump_squat_ticks,
                     .air_jumps = w->air_jumps},
        .rules = {.map = m,
                  .settings = &l.settings,
                  .body = {.radius = w->radius, .height = w->height},
                  .tick_rate = w->tick_rate},
        .search = nav_search_create(mesh->polygon_count),
        .most = most_links,
        .highest_m = float_max(w->jump_height, w->super_jump_height) +
                     (float)w->air_jumps * w->jump_height + w->step_height,
        .ticks_left = MOST_TICKS / 4,
    };
    if (l.search) find_links(&l, p);
    const bool baked = l.search && !l.failed && (!l.count || merge_links(mesh, l.links, l.count));
    nav_search_destroy(l.search);
    free(l.links);
    return baked;
}
