#include "recast.h"

#include <Recast.h>
#include <new>

namespace {
const unsigned char HAZARD_AREA = 1;
const int SMALLEST_REGION_CELLS = 4, MERGED_REGION_CELLS = 400;
const float OUTLINE_ERROR_CELLS = 0.9f;
} // namespace

struct recast_tile {
    recast_plan plan = {};
    rcContext context{false};
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcContourSet outlines;
    rcPolyMesh mesh;
    bool sound = true;
};

recast_tile *recast_begin(const recast_plan *plan) {
    recast_tile *t = new (std::nothrow) recast_tile;
    if (!t) return nullptr;
    t->plan = *plan;
    const int side = plan->cells + 2 * plan->border_cells;
    const float low[3] = {0, 0, 0}, high[3] = {float(side), RECAST_HEIGHTS, float(side)};
    if (rcCreateHeightfield(&t->context, t->solid, side, side, low, high, 1, 1)) return t;
    delete t;
    return nullptr;
}

void recast_destroy(recast_tile *t) {
    delete t;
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

int recast_finish(recast_tile *t) {
    rcContext *c = &t->context;
    const recast_plan &p = t->plan;
    if (!t->sound) return -1;
    rcFilterLowHangingWalkableObstacles(c, p.climb_steps, t->solid);
    // It compares the cells on both sides of each, so with one climb it would take steep ramps.
    rcFilterLedgeSpans(c, p.body_steps, 2 * p.climb_steps, t->solid);
    rcFilterWalkableLowHeightSpans(c, p.body_steps, t->solid);
    if (rcGetHeightFieldSpanCount(c, t->solid) == 0) return 0;
    if (!rcBuildCompactHeightfield(c, p.body_steps, p.climb_steps, t->solid, t->open) ||
        !rcErodeWalkableArea(c, p.radius_cells, t->open))
        return -1;
    if (p.is_hazard) mark_hazards(t);
    if (!rcBuildDistanceField(c, t->open) ||
        !rcBuildRegions(c, t->open, p.border_cells, SMALLEST_REGION_CELLS, MERGED_REGION_CELLS) ||
        !rcBuildContours(c, t->open, OUTLINE_ERROR_CELLS, 0, t->outlines))
        return -1;
    if (t->outlines.nconts == 0) return 0;
    return rcBuildPolyMesh(c, t->outlines, RECAST_CORNERS, t->mesh) ? t->mesh.npolys : -1;
}

recast_polygon recast_get_polygon(const recast_tile *t, int index) {
    const unsigned short *corners = t->mesh.polys + size_t(index) * 2 * RECAST_CORNERS;
    recast_polygon p = {};
    p.hazard = t->mesh.areas[index] == HAZARD_AREA;
    for (int i = 0; i < RECAST_CORNERS && corners[i] != RC_MESH_NULL_IDX; i++, p.corner_count++) {
        const unsigned short *at = t->mesh.verts + size_t(corners[i]) * 3;
        const unsigned short neighbour = corners[RECAST_CORNERS + i];
        p.x[i] = at[0], p.height[i] = at[1], p.z[i] = at[2];
        p.neighbour[i] = neighbour < t->mesh.npolys ? neighbour : uint16_t(RECAST_NO_NEIGHBOUR);
    }
    return p;
}

int recast_floor_height(const recast_tile *t, int index, int x, int z) {
    const int border = t->plan.border_cells;
    const rcCompactCell &cell = t->open.cells[x + border + (z + border) * t->open.width];
    const unsigned short region = t->mesh.regs[index];
    const int corner = t->mesh.verts[t->mesh.polys[size_t(index) * 2 * RECAST_CORNERS] * 3 + 1];
    int nearest = -1;
    for (unsigned s = cell.index; s < unsigned(cell.index + cell.count); s++) {
        const rcCompactSpan &span = t->open.spans[s];
        if (span.reg == 0) continue;
        if (span.reg == region) return span.y;
        if (nearest < 0 || rcAbs(span.y - corner) < rcAbs(nearest - corner)) nearest = span.y;
    }
    // An outline is simplified, so a polygon may cover cells of the region beside its own.
    const bool mixed = region == RC_MULTIPLE_REGS;
    return mixed || rcAbs(nearest - corner) < t->plan.body_steps ? nearest : -1;
}
