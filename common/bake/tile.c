#include "tile.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "math/trig.h"

#define FINEST_STEP_M 0.025f

enum { MOST_BODY_STEPS = 200 }; // Recast keeps headroom in a byte

// From the map's metres to Recast's cells and steps.
typedef struct frame {
    const layout *layout;
    const nav_walker *walker;
    vec3 origin;
    float step_m;
    bool has_hazard;
} frame;

static frame frame_of(const layout *l, uint32_t tile, const nav_walker *walker) {
    const map_parts *parts = map_get_parts(l->map);
    frame f = {.layout = l, .walker = walker, .origin = layout_origin(l, tile)};
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = l->starts[tile]; i < l->starts[tile + 1]; i++) {
        const bounds box = part_bounds(parts, l->parts[i]);
        f.has_hazard |= part_kind(parts, l->parts[i]) == LOCKON_SURFACE_HAZARD;
        low = float_min(low, box.min.y);
        high = float_max(high, box.max.y);
    }
    f.step_m = float_max(float_max(FINEST_STEP_M, walker->height / MOST_BODY_STEPS),
                         (high - low) / (RECAST_HEIGHTS - 4));
    // The same steps in every tile, with round heights well within one.
    f.origin.y = (floorf(low / f.step_m) - 1.63f) * f.step_m;
    return f;
}

static float steps_at(const frame *f, float y) {
    return (y - f->origin.y) / f->step_m;
}

static float height_at(const frame *f, int steps) {
    return f->origin.y + ((float)steps - 0.37f) * f->step_m;
}

// With a cell to spare, since outlines are simplified and bodies cut corners.
static bool is_hazard(void *context, int x, int steps, int z) {
    const frame *f = context;
    const float cell_m = f->layout->grid.cell_m;
    const vec3 centre = {f->origin.x + ((float)x + 0.5f) * cell_m,
                         height_at(f, steps) + f->walker->height / 2,
                         f->origin.z + ((float)z + 0.5f) * cell_m};
    const float radius = f->walker->radius + 1.5f * cell_m;
    const vec3 ankles = {centre.x, height_at(f, steps) + 2 * f->step_m, centre.z};
    const map *m = f->layout->map;
    if (map_overlaps(m, (capsule){centre, radius, f->walker->height}, MAP_HAZARD)) return true;
    // That wider body has a rounder foot, which would miss a shallow pool beside it.
    return map_blocked(m, vec3_add(ankles, (vec3){-radius, 0, -radius}),
                       vec3_add(ankles, (vec3){radius, 0, radius}), MAP_HAZARD) ||
           map_blocked(m, vec3_add(ankles, (vec3){-radius, 0, radius}),
                       vec3_add(ankles, (vec3){radius, 0, -radius}), MAP_HAZARD);
}

static void add_box(recast_tile *r, const frame *f, uint32_t tile, bounds box) {
    const cell_range cells = layout_cells(f->layout, tile, box);
    const int bottom = (int)steps_at(f, box.min.y), top = 1 + (int)steps_at(f, box.max.y);
    for (int z = cells.first_z; z <= cells.last_z; z++)
        for (int x = cells.first_x; x <= cells.last_x; x++) recast_add_column(r, x, z, bottom, top);
}

static void add_triangle(recast_tile *r, const frame *f, const map_triangle *t, float ground_y) {
    const vec3 corners[3] = {t->a, t->b, t->c};
    float scaled[3][3];
    for (int i = 0; i < 3; i++) {
        scaled[i][0] = (corners[i].x - f->origin.x) / f->layout->grid.cell_m;
        scaled[i][1] = steps_at(f, corners[i].y);
        scaled[i][2] = (corners[i].z - f->origin.z) / f->layout->grid.cell_m;
    }
    const vec3 normal = vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a));
    recast_add_triangle(r, (const float(*)[3])scaled,
                        fabsf(normal.y) >= ground_y * vec3_length(normal));
}

static void add_parts(recast_tile *r, const frame *f, uint32_t tile) {
    const layout *l = f->layout;
    const map_parts *parts = map_get_parts(l->map);
    const float ground_y = trig_cos(f->walker->max_slope_deg) - 0.001f;
    for (uint32_t i = l->starts[tile]; i < l->starts[tile + 1]; i++) {
        const uint32_t part = l->parts[i];
        if (!(1u << part_kind(parts, part) & MAP_SOLID)) continue;
        if (part < parts->box_count)
            add_box(r, f, tile, part_bounds(parts, part));
        else
            add_triangle(r, f, &parts->triangles[part - parts->box_count], ground_y);
    }
}

rim_edge tile_rim_edge(const layout *l, const recast_polygon *p, int corner) {
    const int next = (corner + 1) % p->corner_count, last = l->tile_cells;
    rim_edge e = {0};
    if (p->x[corner] == p->x[next]) e.beyond_x = (p->x[next] == last) - (p->x[next] == 0);
    if (p->z[corner] == p->z[next]) e.beyond_z = (p->z[next] == last) - (p->z[next] == 0);
    e.from = e.beyond_x ? p->z[corner] : p->x[corner];
    e.to = e.beyond_x ? p->z[next] : p->x[next];
    e.first = e.from < e.to ? e.from : e.to;
    e.end = e.from + e.to - e.first;
    return e;
}

// Edges are straight where the floor is not, so tiles are joined by the heights of their cells,
// which are followed along the edge from its corner.
static bool note_rim(tile_floor *floor, const recast_tile *r, const frame *f, int index) {
    tile_polygon *p = &floor->polygons[index];
    const int last = f->layout->tile_cells - 1;
    for (int corner = 0; corner < p->outline.corner_count; corner++) {
        const rim_edge e = tile_rim_edge(f->layout, &p->outline, corner);
        p->rim[corner] = (uint32_t)floor->rim_count;
        int steps = p->outline.height[(corner + (e.from != e.first)) % p->outline.corner_count];
        for (int along = e.first; (e.beyond_x || e.beyond_z) && along < e.end; along++) {
            if (!ARRAY_RESERVE(floor->rim_y, floor->rim_capacity, floor->rim_count + 1))
                return false;
            steps = e.beyond_x ? recast_floor_near(r, e.beyond_x > 0 ? last : 0, along, steps)
                               : recast_floor_near(r, along, e.beyond_z > 0 ? last : 0, steps);
            floor->rim_y[floor->rim_count++] = steps < 0 ? NAN : height_at(f, steps);
        }
    }
    return true;
}

// Recast winds its polygons with the inside to the left.
static bool holds_cell(const recast_polygon *p, int x, int z) {
    for (int i = 0, j = p->corner_count - 1; i < p->corner_count; j = i++) {
        if ((p->x[i] - p->x[j]) * (2 * (z - p->z[j]) + 1) >
            (p->z[i] - p->z[j]) * (2 * (x - p->x[j]) + 1))
            return false;
    }
    return true;
}

static void measure_heights(tile_polygon *p, const recast_tile *r, const frame *f, int index) {
    const recast_polygon *o = &p->outline;
    bounds box = {{INFINITY, INFINITY, INFINITY}, {0, 0, 0}}; // in cells and steps
    for (int i = 0; i < o->corner_count; i++) {
        const vec3 corner = {o->x[i], o->height[i], o->z[i]};
        box = bounds_union(box, (bounds){corner, corner});
        p->corner_y[i] = height_at(f, o->height[i]);
    }
    int low = (int)box.min.y, high = (int)box.max.y;
    for (int z = (int)box.min.z; z < (int)box.max.z; z += 2) {
        for (int x = (int)box.min.x; x < (int)box.max.x; x += 2) {
            const int steps = holds_cell(o, x, z) ? recast_floor_height(r, index, x, z) : -1;
            if (steps >= 0 && steps < low) low = steps;
            if (steps > high) high = steps;
        }
    }
    p->low_y = height_at(f, low);
    p->high_y = height_at(f, high);
}

static bool collect(tile_floor *floor, const recast_tile *r, const frame *f, int count) {
    if (count < 0 || !(floor->polygons = calloc((size_t)count + 1, sizeof *floor->polygons)))
        return false;
    floor->count = (uint32_t)count;
    for (int i = 0; i < count; i++) {
        floor->polygons[i].outline = recast_get_polygon(r, i);
        measure_heights(&floor->polygons[i], r, f, i);
        if (!note_rim(floor, r, f, i)) return false;
    }
    return true;
}

bool tile_bake(tile_floor *floor, const layout *l, uint32_t tile, const nav_walker *walker) {
    if (l->starts[tile] == l->starts[tile + 1]) return true;
    frame f = frame_of(l, tile, walker);
    // From one cell to the next, the steepest slope rises as a step does.
    const float climb_m =
        float_max(walker->step_height, l->grid.cell_m * trig_tan(walker->max_slope_deg) + f.step_m);
    const recast_plan plan = {
        .cells = l->tile_cells,
        .border_cells = l->border_cells,
        .radius_cells = l->radius_cells,
        .body_steps = (int)float_max(ceilf(walker->height / f.step_m - 0.01f), 3),
        .climb_steps = (int)float_min(climb_m / f.step_m + 0.01f, RECAST_HEIGHTS),
        .is_hazard = f.has_hazard ? is_hazard : NULL,
        .context = &f,
    };
    floor->climb_m = climb_m + f.step_m;
    recast_tile *r = recast_begin(&plan);
    if (!r) return false;
    add_parts(r, &f, tile);
    const bool baked = collect(floor, r, &f, recast_finish(r));
    recast_destroy(r);
    return baked;
}

void tile_free(tile_floor *floor) {
    free(floor->polygons);
    free(floor->rim_y);
}
