#include "navigation/navigation.h"

#include <assert.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/limits.h"

// A search's work is counted in polygons, so what one of them may cost is bounded too.
enum { MAX_PORTALS_A_POLYGON = 1024 };

navigation *navigation_create(uint64_t map_hash, uint32_t mesh_count) {
    assert(mesh_count <= MAX_NAV_MESHES);
    navigation *n = calloc(1, sizeof *n + mesh_count * sizeof *n->meshes);
    if (!n) return NULL;
    n->references = 1;
    n->map_hash = map_hash;
    n->mesh_count = mesh_count;
    return n;
}

navigation *navigation_retain(navigation *n) {
    if (n) n->references++;
    return n;
}

void navigation_release(navigation *n) {
    if (!n || --n->references > 0) return;
    for (uint32_t i = 0; i < n->mesh_count; i++) nav_mesh_free(&n->meshes[i]);
    free(n);
}

static const nav_mesh *find_exactly(const navigation *n, nav_walker walker) {
    for (uint32_t i = 0; n && i < n->mesh_count; i++)
        if (nav_walkers_equal(n->meshes[i].walker, walker)) return &n->meshes[i];
    return NULL;
}

const nav_mesh *navigation_find(const navigation *n, nav_walker walker) {
    const nav_mesh *own = find_exactly(n, walker);
    return own ? own : find_exactly(n, nav_walker_standing(walker));
}

bool navigation_is_for(const navigation *n, uint64_t map_hash, const nav_walker *walkers,
                       uint32_t count) {
    bool same = n->map_hash == map_hash && n->mesh_count == count;
    for (uint32_t i = 0; same && i < count; i++)
        same = nav_walkers_equal(n->meshes[i].walker, walkers[i]);
    return same;
}

static bool is_near(float coordinate) {
    return fabsf(coordinate) <= 4 * MAX_MAP_EXTENT_M;
}

static bool is_point(vec3 p) {
    return is_near(p.x) && is_near(p.y) && is_near(p.z);
}

static bool is_box(bounds b) {
    return is_point(b.min) && is_point(b.max) && b.min.x <= b.max.x && b.min.y <= b.max.y &&
           b.min.z <= b.max.z;
}

static bool polygon_is_sound(const nav_mesh *m, const nav_polygon *p) {
    for (int i = 0; i < NAV_POLYGON_CORNERS; i++)
        if (!is_point(p->corners[i])) return false;
    return p->corner_count >= 3 && p->corner_count <= NAV_POLYGON_CORNERS && is_box(p->box) &&
           p->first_portal <= m->portal_count &&
           p->portal_count <= m->portal_count - p->first_portal &&
           p->portal_count <= MAX_PORTALS_A_POLYGON && p->island < m->island_count &&
           p->tile < m->grid.columns * m->grid.rows && (p == m->polygons || p[-1].tile <= p->tile);
}

static bool grid_is_sound(const nav_grid *g) {
    return is_near(g->x) && is_near(g->z) && g->cell_m > 0 && g->tile_m >= g->cell_m &&
           isfinite(g->tile_m) && g->columns >= 1 && g->columns <= MAX_NAV_TILES_A_SIDE &&
           g->rows >= 1 && g->rows <= MAX_NAV_TILES_A_SIDE;
}

// Polygons that shared their portals could make a small file cost as much as a huge one.
static bool portals_suffice(const nav_mesh *m) {
    uint64_t used = 0;
    for (uint32_t i = 0; i < m->polygon_count; i++) used += m->polygons[i].portal_count;
    return used <= m->portal_count;
}

static const char *mesh_fault(const nav_mesh *m) {
    if (!grid_is_sound(&m->grid)) return "grid";
    if (m->spawn_count > MAX_NAV_SPAWNS || m->island_count > m->polygon_count) return "count";
    for (uint32_t i = 0; i < m->spawn_count; i++)
        if (!is_point(m->spawns[i].position) || !is_near(m->spawns[i].yaw_deg))
            return "spawn point";
    for (uint32_t i = 0; i < m->polygon_count; i++)
        if (!polygon_is_sound(m, &m->polygons[i])) return "polygon";
    if (!portals_suffice(m)) return "count";
    for (uint32_t i = 0; i < m->portal_count; i++) {
        const nav_portal *p = &m->portals[i];
        if (!is_point(p->a) || !is_point(p->b) || p->to >= m->polygon_count || p->move >= NAV_MOVES)
            return "portal";
    }
    return NULL;
}

bool navigation_validate(const navigation *n, lockon_error *error) {
    for (uint32_t i = 0; i < n->mesh_count; i++) {
        const char *fault = mesh_fault(&n->meshes[i]);
        if (fault) return error_fail(error, "navigation mesh %u has a bad %s", i + 1, fault);
    }
    return true;
}
