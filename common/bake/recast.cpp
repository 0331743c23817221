#include "recast.h"

#include <Recast.h>
#include <RecastAlloc.h>
#include <new>

namespace {
const unsigned char HAZARD_AREA = 1;
const int SMALLEST_REGION_CELLS = 4, MERGED_REGION_CELLS = 400;
const int MOST_FLOORS = 60;
const float OUTLINE_ERROR_CELLS = 0.9f;

// Recast says that a surface is tangled only in its log, and goes on.
struct watchful_context : rcContext {
    bool complained = false;

  protected:
    void doLog(const rcLogCategory category, const char *, const int) override {
        complained |= category != RC_LOG_PROGRESS;
    }
};
} // namespace

struct recast_tile {
    recast_plan plan = {};
    watchful_context context;
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcPolyMesh meshes[2]; // of the first attempt and the second
    const rcPolyMesh *mesh = meshes;
    bool sound = true;
};

recast_tile *recast_begin(const recast_plan *plan) {
    // Not with new, which would bring C++'s exceptions and threads into the SDK's libraries.
    void *memory = rcAlloc(sizeof(recast_tile), RC_ALLOC_PERM);
    recast_tile *t = memory ? new (memory) recast_tile : nullptr;
    if (!t) return nullptr;
    t->plan = *plan;
    const int side = plan->cells + 2 * plan->border_cells;
    const float low[3] = {0, 0, 0}, high[3] = {float(side), RECAST_HEIGHTS, float(side)};
    if (rcCreateHeightfield(&t->context, t->solid, side, side, low, high, 1, 1)) return t;
    recast_destroy(t);
    return nullptr;
}

void recast_destroy(recast_tile *t) {
    if (t) t->~recast_tile();
    rcFree(t);
}

void recast_add_triangle(recast_tile *t, const float corners[3][3], bool walkable) {
    t->sound &= rcRasterizeTriangle(&t->context, corners[0], corners[1], corners[2],
                                    walkable ? RC_WALKABLE_AREA : RC_NULL_AREA, t->solid,
                                    t->plan.climb_steps);
}

void recast_add_column(recast_tile *t, int x, int z, int bottom, int top) {
    t->sound &= rcAddSpan(&t->context, t->solid, x, z, uint16_t(bottom), uint16_t(top),
                          RC_WALKABLE_AREA, t->plan.climb_steps);
}

static void mark_hazards(recast_tile *t) {
    const rcCompactHeightfield &open = t->open;
    for (int i = 0; i < open.width * open.height; i++) {
        const unsigned first = open.cells[i].index, end = first + open.cells[i].count;
        for (unsigned s = first; s < end; s++) {
            if (open.areas[s] != RC_NULL_AREA &&
                t->plan.is_hazard(t->plan.context, i % open.width, open.spans[s].y, i / open.width))
                open.areas[s] = HAZARD_AREA;
        }
    }
}

// Recast numbers a cell's floors in six bits, and writes out of bounds if there are far more.
static void drop_surplus_floors(rcHeightfield &solid) {
    for (int i = 0; i < solid.width * solid.height; i++) {
        int floors = 0;
        for (rcSpan *span = solid.spans[i]; span; span = span->next)
            if (span->area != RC_NULL_AREA && ++floors > MOST_FLOORS) span->area = RC_NULL_AREA;
    }
}

static bool make_polygons(recast_tile *t, rcPolyMesh &mesh) {
    rcContourSet outlines;
    return rcBuildContours(&t->context, t->open, OUTLINE_ERROR_CELLS, 0, outlines) &&
           (outlines.nconts == 0 || rcBuildPolyMesh(&t->context, outlines, RECAST_CORNERS, mesh));
}

int recast_finish(recast_tile *t) {
    rcContext *c = &t->context;
    const recast_plan &p = t->plan;
    if (!t->sound) return -1;
    rcFilterLowHangingWalkableObstacles(c, p.climb_steps, t->solid);
    // It compares the cells on both sides of each, so with one climb it would take steep ramps.
    rcFilterLedgeSpans(c, p.body_steps, 2 * p.climb_steps, t->solid);
    rcFilterWalkableLowHeightSpans(c, p.body_steps, t->solid);
    drop_surplus_floors(t->solid);
    if (rcGetHeightFieldSpanCount(c, t->solid) == 0) return 0;
    if (!rcBuildCompactHeightfield(c, p.body_steps, p.climb_steps, t->solid, t->open) ||
        !rcErodeWalkableArea(c, p.radius_cells, t->open))
        return -1;
    if (p.is_hazard) mark_hazards(t);
    // Watershed regions make the better polygons, but one may wind over itself, as beneath a ramp.
    if (rcBuildDistanceField(c, t->open) &&
        rcBuildRegions(c, t->open, p.border_cells, SMALLEST_REGION_CELLS, MERGED_REGION_CELLS) &&
        make_polygons(t, t->meshes[0]) && !t->context.complained)
        return t->mesh->npolys;
    t->mesh = &t->meshes[1];
    const bool made =
        rcBuildRegionsMonotone(c, t->open, p.border_cells, SMALLEST_REGION_CELLS, 0) &&
        make_polygons(t, t->meshes[1]);
    return made ? t->mesh->npolys : -1;
}

recast_polygon recast_get_polygon(const recast_tile *t, int index) {
    const unsigned short *corners = t->mesh->polys + size_t(index) * 2 * RECAST_CORNERS;
    recast_polygon p = {};
    p.hazard = t->mesh->areas[index] == HAZARD_AREA;
    for (int i = 0; i < RECAST_CORNERS && corners[i] != RC_MESH_NULL_IDX; i++, p.corner_count++) {
        const unsigned short *at = t->mesh->verts + size_t(corners[i]) * 3;
        const unsigned short neighbour = corners[RECAST_CORNERS + i];
        p.x[i] = at[0], p.height[i] = at[1], p.z[i] = at[2];
        p.neighbour[i] = neighbour < t->mesh->npolys ? neighbour : uint16_t(RECAST_NO_NEIGHBOUR);
    }
    return p;
}

static const rcCompactCell &cell_at(const recast_tile *t, int x, int z) {
    const int border = t->plan.border_cells;
    return t->open.cells[x + border + (z + border) * t->open.width];
}

int recast_floor_near(const recast_tile *t, int x, int z, int near) {
    const rcCompactCell &cell = cell_at(t, x, z);
    int nearest = -1;
    for (unsigned s = cell.index; s < unsigned(cell.index + cell.count); s++) {
        const int y = t->open.spans[s].y;
        if (nearest < 0 || rcAbs(y - near) < rcAbs(nearest - near)) nearest = y;
    }
    return nearest;
}

int recast_floor_height(const recast_tile *t, int index, int x, int z) {
    const rcCompactCell &cell = cell_at(t, x, z);
    const rcCompactSpan *first = t->open.spans + cell.index, *end = first + cell.count;
    for (const rcCompactSpan *span = first; span < end; span++)
        if (span->reg != 0 && span->reg == t->mesh->regs[index]) return span->y;
    // A polygon may be made of several regions, or reach a little into the next.
    const recast_polygon p = recast_get_polygon(t, index);
    int low = p.height[0], high = low;
    for (int i = 1; i < p.corner_count; i++)
        low = rcMin<int>(low, p.height[i]), high = rcMax<int>(high, p.height[i]);
    int nearest = -1, least = t->plan.body_steps / 2;
    for (const rcCompactSpan *span = first; span < end; span++) {
        const int outside = rcAbs(span->y - rcClamp<int>(span->y, low, high));
        if (span->reg != 0 && outside < least) nearest = span->y, least = outside;
    }
    return nearest;
}
