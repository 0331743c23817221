#include "floor.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "tile.h"

enum { MOST_WALKS_A_POLYGON = 256, MOST_ATTEMPTS = 6 };

typedef struct assembly {
    nav_mesh *mesh;
    layout layout;
    tile_floor *floors; // only those of tiles that are their own twins are filled
    size_t portal_capacity;
} assembly;

static const tile_floor *floor_of(const assembly *a, uint32_t tile) {
    return &a->floors[a->layout.twins[tile]];
}

// From whole cells, so that two tiles agree on their rim to the bit.
static vec3 corner_of(const layout *l, uint32_t tile, const tile_polygon *p, int corner) {
    const int x = (int)(tile % l->grid.columns) * l->tile_cells + p->outline.x[corner];
    const int z = (int)(tile / l->grid.columns) * l->tile_cells + p->outline.z[corner];
    return (vec3){l->grid.x + (float)x * l->grid.cell_m, p->corner_y[corner],
                  l->grid.z + (float)z * l->grid.cell_m};
}

static nav_polygon place_polygon(const layout *l, uint32_t tile, const tile_polygon *from) {
    const int count = from->outline.corner_count;
    nav_polygon p = {.corner_count = (uint32_t)count,
                     .tile = tile,
                     .island = NAV_NOWHERE,
                     .flags = from->outline.hazard ? NAV_HAZARD : 0};
    for (int i = 0; i < count; i++) {
        const vec3 corner = p.corners[count - 1 - i] = corner_of(l, tile, from, i);
        p.box = i ? bounds_union(p.box, (bounds){corner, corner}) : (bounds){corner, corner};
    }
    p.box.min.y = from->low_y;
    p.box.max.y = from->high_y;
    return p;
}

static bool add_walk(assembly *a, nav_polygon *from, vec3 left, vec3 right, uint32_t to) {
    nav_mesh *m = a->mesh;
    if (from->portal_count == MOST_WALKS_A_POLYGON) return true;
    if (!ARRAY_RESERVE(m->portals, a->portal_capacity, (size_t)m->portal_count + 1)) return false;
    m->portals[m->portal_count++] = (nav_portal){left, right, to, NAV_WALK};
    from->portal_count++;
    return true;
}

// One edge of a polygon on the rim of its tile.
typedef struct rim {
    rim_edge edge;
    const float *heights; // from `edge.first` on
    vec3 from, to;
} rim;

static rim rim_of(const assembly *a, uint32_t tile, const tile_polygon *p, int corner) {
    const float *heights = floor_of(a, tile)->rim_y;
    return (rim){tile_rim_edge(&a->layout, &p->outline, corner),
                 heights ? heights + p->rim[corner] : NULL, corner_of(&a->layout, tile, p, corner),
                 corner_of(&a->layout, tile, p, (corner + 1) % p->outline.corner_count)};
}

static bool rims_meet(const rim *own, const rim *other, int first, int end, float climb_m) {
    int level = 0;
    for (int cell = first; cell < end; cell++) {
        level += fabsf(own->heights[cell - own->edge.first] -
                       other->heights[cell - other->edge.first]) <= climb_m;
    }
    return level > 0 && 2 * level >= end - first;
}

// The two edges run opposite ways, and each end of what they share is a corner of one of them.
static bool join_rims(assembly *a, nav_polygon *from, const rim *own, const rim *other,
                      uint32_t to) {
    const rim_edge *e = &own->edge, *o = &other->edge;
    const int first = e->first > o->first ? e->first : o->first;
    const int end = e->end < o->end ? e->end : o->end;
    const float climb_m = float_max(floor_of(a, from->tile)->climb_m,
                                    floor_of(a, a->mesh->polygons[to].tile)->climb_m);
    if (o->beyond_x != -e->beyond_x || o->beyond_z != -e->beyond_z ||
        !rims_meet(own, other, first, end, climb_m))
        return true;
    return add_walk(a, from, e->to >= first && e->to <= end ? own->to : other->from,
                    e->from >= first && e->from <= end ? own->from : other->to, to);
}

static bool cross_rim(assembly *a, nav_polygon *from, const rim *own) {
    const nav_grid *g = &a->layout.grid;
    const uint32_t column = from->tile % g->columns + (uint32_t)own->edge.beyond_x;
    const uint32_t row = from->tile / g->columns + (uint32_t)own->edge.beyond_z;
    if (column >= g->columns || row >= g->rows) return true;
    const uint32_t tile = row * g->columns + column;
    const tile_floor *beyond = floor_of(a, tile);
    for (uint32_t i = 0; i < beyond->count; i++) {
        const tile_polygon *p = &beyond->polygons[i];
        for (int corner = 0; corner < p->outline.corner_count; corner++) {
            if (p->outline.neighbour[corner] != RECAST_NO_NEIGHBOUR) continue;
            const rim other = rim_of(a, tile, p, corner);
            if (!join_rims(a, from, own, &other, a->mesh->tile_starts[tile] + i)) return false;
        }
    }
    return true;
}

static bool add_walks(assembly *a, uint32_t index) {
    nav_polygon *p = &a->mesh->polygons[index];
    const uint32_t first = a->mesh->tile_starts[p->tile];
    const tile_polygon *source = &floor_of(a, p->tile)->polygons[index - first];
    p->first_portal = a->mesh->portal_count;
    for (int corner = 0; corner < source->outline.corner_count; corner++) {
        const rim own = rim_of(a, p->tile, source, corner);
        const uint32_t neighbour = source->outline.neighbour[corner];
        if (neighbour != RECAST_NO_NEIGHBOUR) {
            if (!add_walk(a, p, own.to, own.from, first + neighbour)) return false;
        } else if (own.edge.beyond_x || own.edge.beyond_z) {
            if (!cross_rim(a, p, &own)) return false;
        }
    }
    return true;
}

static bool number_islands(nav_mesh *m) {
    uint32_t *pending = malloc((m->polygon_count + 1) * sizeof *pending), count = 0;
    if (!pending) return false;
    for (uint32_t seed = 0; seed < m->polygon_count; seed++) {
        if (m->polygons[seed].island != NAV_NOWHERE) continue;
        m->polygons[seed].island = m->island_count++;
        for (pending[count++] = seed; count > 0;) {
            const nav_polygon *p = &m->polygons[pending[--count]];
            for (uint32_t i = 0; i < p->portal_count; i++) {
                const uint32_t to = m->portals[p->first_portal + i].to;
                nav_polygon *next = &m->polygons[to];
                if (next->island != NAV_NOWHERE || next->flags != p->flags) continue;
                next->island = p->island;
                pending[count++] = to;
            }
        }
    }
    free(pending);
    return true;
}

static bool assemble(assembly *a, uint32_t tile_count, uint32_t polygon_count) {
    nav_mesh *m = a->mesh;
    m->grid = a->layout.grid;
    if (!(m->polygons = calloc(polygon_count + 1, sizeof *m->polygons))) return false;
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        const tile_floor *floor = floor_of(a, tile);
        for (uint32_t i = 0; i < floor->count; i++)
            m->polygons[m->polygon_count++] = place_polygon(&a->layout, tile, &floor->polygons[i]);
    }
    if (!nav_mesh_index(m)) return false;
    for (uint32_t i = 0; i < m->polygon_count; i++)
        if (!add_walks(a, i)) return false;
    return number_islands(m);
}

// False if there are too many polygons, as Recast also says of one tile, or memory is short.
static bool bake_layout(assembly *a, uint32_t most_polygons, progress *p) {
    const layout *l = &a->layout;
    const uint32_t tile_count = l->grid.columns * l->grid.rows;
    uint32_t polygon_count = 0, baked = 0;
    bool sound = (a->floors = calloc(tile_count, sizeof *a->floors)) != NULL;
    for (uint32_t tile = 0; sound && tile < tile_count; tile++) {
        if (l->twins[tile] == tile) {
            progress_tell(p, (float)baked++ / (float)l->distinct_count);
            sound = tile_bake(&a->floors[tile], l, tile, &a->mesh->walker);
        }
        polygon_count += floor_of(a, tile)->count;
        sound &= polygon_count <= most_polygons;
    }
    sound = sound && assemble(a, tile_count, polygon_count);
    for (uint32_t tile = 0; a->floors && tile < tile_count; tile++) tile_free(&a->floors[tile]);
    free(a->floors);
    return sound;
}

bool floor_bake(nav_mesh *mesh, const map *m, uint32_t most_polygons, progress *p) {
    const nav_walker walker = mesh->walker;
    float least_cell_m = 0;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        assembly a = {.mesh = mesh};
        if (!layout_create(&a.layout, m, &walker, least_cell_m)) return false;
        const bool baked = bake_layout(&a, most_polygons, p);
        least_cell_m = 2 * a.layout.grid.cell_m;
        layout_free(&a.layout);
        if (baked) return true;
        nav_mesh_free(mesh);
        mesh->walker = walker;
    }
    return false;
}

bool floor_copy(nav_mesh *to, const nav_mesh *from) {
    to->grid = from->grid;
    to->polygon_count = from->polygon_count;
    to->island_count = from->island_count;
    to->polygons = malloc((from->polygon_count + 1) * sizeof *to->polygons);
    to->portals = malloc((from->portal_count + 1) * sizeof *to->portals);
    if (!to->polygons || !to->portals) return false;
    for (uint32_t i = 0; i < from->polygon_count; i++) {
        const nav_polygon *source = &from->polygons[i];
        nav_polygon *p = &to->polygons[i];
        *p = *source;
        p->flags &= NAV_HAZARD;
        p->first_portal = to->portal_count;
        for (uint32_t n = 0; n < source->portal_count; n++) {
            const nav_portal *way = &from->portals[source->first_portal + n];
            if (way->move == NAV_WALK) to->portals[to->portal_count++] = *way;
        }
        p->portal_count = to->portal_count - p->first_portal;
    }
    return nav_mesh_index(to);
}

// The polygon's height is an estimate, which may be under the real floor, so the body is let down
// from higher and higher.
bool floor_stand(const nav_mesh *mesh, const map *m, uint32_t polygon, vec3 *feet) {
    enum { MOST_LIFTS = 16 };
    const nav_walker *w = &mesh->walker;
    const bounds box = mesh->polygons[polygon].box;
    const float slack_m = w->step_height + w->radius, skin_m = 0.002f;
    const float lift_m = float_max(slack_m / 3, (box.max.y - feet->y) / (MOST_LIFTS - 4));
    for (int lift = 0; lift < MOST_LIFTS; lift++) {
        const float y = feet->y + 0.03f + (float)lift * lift_m;
        if (y > box.max.y + slack_m) break;
        const capsule body = {{feet->x, y + w->height / 2, feet->z}, w->radius, w->height};
        const float depth_m = y - box.min.y + slack_m;
        map_hit hit;
        if (map_overlaps(m, body, MAP_SOLID) ||
            !map_sweep_capsule(m, body, (vec3){0, -depth_m, 0}, MAP_SOLID, &hit))
            continue;
        feet->y = y - depth_m * hit.fraction + skin_m;
        return true;
    }
    return false;
}
