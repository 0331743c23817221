#include "navigation/obstacles.h"

#include <assert.h>

#define LEEWAY_M 0.05f  // between a body on a path and a barrier
#define OUTSIDE_M 0.01f // beyond an obstacle, so that rounding cannot put a point back in

// A barrier that is no higher than a step is walked over, and one above the head is walked under.
static void gather(nav_obstacles *out, const map *m, const nav_walker *w, bounds space,
                   float margin_m) {
    const vec3 below = {margin_m, w->height, margin_m};
    const vec3 above = {margin_m, -w->step_height, margin_m};
    const vec3 low = vec3_sub(space.min, above), high = vec3_add(space.max, below);
    map_barrier found[NAV_OBSTACLES];
    out->count = map_find_barriers(m, (bounds){vec3_min(low, high), high}, found, NAV_OBSTACLES);
    for (uint32_t i = 0; i < out->count; i++)
        out->boxes[i] =
            (bounds){vec3_sub(found[i].box.min, below), vec3_add(found[i].box.max, above)};
}

void nav_obstacles_in(nav_obstacles *out, const map *m, const nav_walker *w, bounds space) {
    gather(out, m, w, space, w->radius + LEEWAY_M);
}

static void narrow(float from, float to, float low, float high, float *enter, float *leave) {
    if (from == to) {
        if (from < low || from > high) *leave = -1;
        return;
    }
    const float at_low = (low - from) / (to - from), at_high = (high - from) / (to - from);
    *enter = float_max(*enter, float_min(at_low, at_high));
    *leave = float_min(*leave, float_max(at_low, at_high));
}

// The shares of the line at which it is first and last within the box.
static bool crosses(bounds box, vec3 from, vec3 to, float *enter, float *leave) {
    *enter = 0, *leave = 1;
    narrow(from.x, to.x, box.min.x, box.max.x, enter, leave);
    narrow(from.y, to.y, box.min.y, box.max.y, enter, leave);
    narrow(from.z, to.z, box.min.z, box.max.z, enter, leave);
    return *enter < *leave;
}

float nav_obstacles_trace(const nav_obstacles *o, vec3 from, vec3 to) {
    float share = 1, enter, leave;
    for (uint32_t i = 0; i < o->count; i++)
        if (crosses(o->boxes[i], from, to, &enter, &leave)) share = float_min(share, enter);
    return share;
}

bool nav_obstacles_next_gap(const nav_obstacles *o, vec3 from, vec3 to, float *start, float *end) {
    const float outside = OUTSIDE_M / float_max(vec3_distance(from, to), OUTSIDE_M);
    *start = *end;
    for (bool moved = true; moved && *start < 1;) {
        moved = false;
        *end = 1;
        for (uint32_t i = 0; i < o->count; i++) {
            float enter, leave;
            if (!crosses(o->boxes[i], from, to, &enter, &leave)) continue;
            if (enter - outside > *start) {
                *end = float_min(*end, enter - outside);
            } else if (leave + outside > *start) {
                *start = leave + outside;
                moved = true;
            }
        }
    }
    return *start < 1;
}

vec3 nav_obstacles_corner(const nav_obstacles *o, uint32_t index) {
    assert(index < 4 * o->count);
    const bounds *box = &o->boxes[index / 4];
    return (vec3){index & 1 ? box->max.x + OUTSIDE_M : box->min.x - OUTSIDE_M, 0,
                  index & 2 ? box->max.z + OUTSIDE_M : box->min.z - OUTSIDE_M};
}

static void gather_at(nav_obstacles *out, const nav_mesh *mesh, const map *m, vec3 feet) {
    nav_obstacles_in(out, m, &mesh->walker, (bounds){feet, feet});
}

nav_place nav_step_clear(const nav_mesh *mesh, const map *m, nav_place place) {
    const vec3 at = place.position;
    nav_obstacles here, there;
    gather_at(&here, mesh, m, at);
    nav_place best = place, end;
    float least_m = INFINITY;
    for (uint32_t i = 0; i < 4 * here.count; i++) {
        const vec3 corner = nav_obstacles_corner(&here, i / 4 * 4 + (i & 1 ? 3 : 0));
        const vec3 out = i & 2 ? (vec3){corner.x, at.y, at.z} : (vec3){at.x, at.y, corner.z};
        if (vec3_distance(at, out) >= least_m || !nav_walk_straight(mesh, place, out, &end) ||
            nav_way_is_barred(m, &mesh->walker, at, end.position))
            continue;
        gather_at(&there, mesh, m, end.position);
        if (there.count) continue;
        least_m = vec3_distance(at, out);
        best = end;
    }
    return best;
}

bool nav_way_is_barred(const map *m, const nav_walker *w, vec3 from, vec3 to) {
    if (!map_barriers(m)) return false;
    nav_obstacles o;
    gather(&o, m, w, (bounds){vec3_min(from, to), vec3_max(from, to)}, w->radius / 4);
    float enter, leave;
    for (uint32_t i = 0; i < o.count; i++)
        if (crosses(o.boxes[i], from, to, &enter, &leave) && enter > 0) return true;
    return false;
}
