#include "layout.h"

#include <stdlib.h>

#include "math/hash.h"

// Two cells are kept clear on each side of a third, so a gap that passes is as wide as the body.
#define CELLS_A_RADIUS 2.5f
#define FINEST_CELL_M 0.05f

// Work is counted in cells that go through the whole of Recast, at up to a microsecond each.
#define MOST_WORK 16e6f
#define MOST_WORK_A_TILE 1e6f
#define WORK_TO_FILL_A_CELL 0.15f
#define WORK_A_FLOOR_CELL 0.5f
#define WORK_A_PAIR_OF_LAYERS 0.02f

enum {
    FEWEST_TILE_CELLS = 64,
    MOST_TILE_CELLS = 256,
    TILES_A_SIDE = MAX_NAV_TILES_A_SIDE - 2,
    MOST_ENTRIES = 8 << 20,
};

static const map_triangle *triangle_of(const map_parts *p, uint32_t part) {
    return part < p->box_count ? NULL : &p->triangles[part - p->box_count];
}

bounds part_bounds(const map_parts *p, uint32_t part) {
    const map_triangle *t = triangle_of(p, part);
    if (!t) return (bounds){p->boxes[part].min, p->boxes[part].max};
    return (bounds){vec3_min(t->a, vec3_min(t->b, t->c)), vec3_max(t->a, vec3_max(t->b, t->c))};
}

lockon_surface part_kind(const map_parts *p, uint32_t part) {
    const map_triangle *t = triangle_of(p, part);
    return t ? t->kind : p->boxes[part].kind;
}

static int side_cells(const layout *l) {
    return l->tile_cells + 2 * l->border_cells;
}

vec3 layout_origin(const layout *l, uint32_t tile) {
    const int column = (int)(tile % l->grid.columns), row = (int)(tile / l->grid.columns);
    return (vec3){l->grid.x + (float)(column * l->tile_cells - l->border_cells) * l->grid.cell_m, 0,
                  l->grid.z + (float)(row * l->tile_cells - l->border_cells) * l->grid.cell_m};
}

static int cell_at(const layout *l, float offset_m, int least, int most) {
    return (int)float_clamp(floorf(offset_m / l->grid.cell_m), (float)least, (float)most);
}

cell_range layout_cells(const layout *l, uint32_t tile, bounds box) {
    const vec3 origin = layout_origin(l, tile);
    const int side = side_cells(l);
    return (cell_range){
        cell_at(l, box.min.x - origin.x, 0, side), cell_at(l, box.max.x - origin.x, -1, side - 1),
        cell_at(l, box.min.z - origin.z, 0, side), cell_at(l, box.max.z - origin.z, -1, side - 1)};
}

// Whether a triangle misses a tile, crosses it at a slant, or fills all that its bounds do.
typedef enum coverage { MISSES, SLANTS, FILLS } coverage;

static coverage cover(const layout *l, uint32_t tile, const map_triangle *t) {
    const vec3 origin = layout_origin(l, tile), corners[4] = {t->a, t->b, t->c, t->a};
    const float side_m = (float)side_cells(l) * l->grid.cell_m;
    const float inward = nav_side(t->a, t->b, t->c) < 0 ? -1 : 1;
    coverage found = FILLS;
    for (const vec3 *c = corners; c < corners + 3; c++) {
        int inside = 0;
        for (int i = 0; i < 4; i++) {
            vec3 corner = {origin.x + (i & 1 ? side_m : 0), 0, origin.z + (i & 2 ? side_m : 0)};
            inside += inward * nav_side(c[0], c[1], corner) >= 0;
        }
        if (inside == 0) return MISSES;
        if (inside < 4 && c[0].x != c[1].x && c[0].z != c[1].z) found = SLANTS;
    }
    return found;
}

static nav_tiles tiles_under(const layout *l, uint32_t part) {
    const map_parts *p = map_get_parts(l->map);
    const map_triangle *t = triangle_of(p, part);
    if (part_kind(p, part) == LOCKON_SURFACE_SMOKE || (t && !map_triangle_has_area(t)))
        return (nav_tiles){0, -1, 0, -1};
    const bounds box = part_bounds(p, part);
    const float border_m = (float)l->border_cells * l->grid.cell_m;
    const nav_tiles low = nav_tiles_near(&l->grid, box.min, border_m);
    const nav_tiles high = nav_tiles_near(&l->grid, box.max, border_m);
    return (nav_tiles){low.first_column, high.last_column, low.first_row, high.last_row};
}

static uint32_t part_count(const layout *l) {
    return (uint32_t)(map_get_parts(l->map)->box_count + map_get_parts(l->map)->triangle_count);
}

static bool entries_fit(const layout *l) {
    int64_t entries = 0;
    for (uint32_t part = 0; part < part_count(l); part++) {
        nav_tiles t = tiles_under(l, part);
        entries += (int64_t)(t.last_column - t.first_column + 1) * (t.last_row - t.first_row + 1);
    }
    return entries <= MOST_ENTRIES;
}

// Without `parts`, counts each tile's in `starts`. With it, lists them, back from each tile's end.
static void visit_parts(layout *l) {
    for (uint32_t part = part_count(l); part-- > 0;) {
        const map_triangle *triangle = triangle_of(map_get_parts(l->map), part);
        const nav_tiles t = tiles_under(l, part);
        for (int row = t.first_row; row <= t.last_row; row++) {
            for (int column = t.first_column; column <= t.last_column; column++) {
                const uint32_t tile = (uint32_t)row * l->grid.columns + (uint32_t)column;
                if (triangle && cover(l, tile, triangle) == MISSES) continue;
                if (l->parts)
                    l->parts[--l->starts[tile]] = part;
                else
                    l->starts[tile]++;
            }
        }
    }
}

static bool list_parts(layout *l, uint32_t tile_count) {
    if (!(l->starts = calloc(tile_count + 1, sizeof *l->starts))) return false;
    visit_parts(l);
    for (uint32_t tile = 1; tile <= tile_count; tile++) l->starts[tile] += l->starts[tile - 1];
    if (!(l->parts = malloc((l->starts[tile_count] + 1) * sizeof *l->parts))) return false;
    visit_parts(l);
    return true;
}

// Equal for tiles that boxes and level triangles cover alike, as most of a bare floor's are.
static uint64_t tile_looks(const layout *l, uint32_t tile) {
    const map_parts *p = map_get_parts(l->map);
    uint64_t hash = HASH_START;
    for (uint32_t i = l->starts[tile]; i < l->starts[tile + 1]; i++) {
        const map_triangle *t = triangle_of(p, l->parts[i]);
        const bounds box = part_bounds(p, l->parts[i]);
        if (t && (box.min.y != box.max.y || cover(l, tile, t) != FILLS)) return hash_mix(tile + 1);
        const cell_range cells = layout_cells(l, tile, box);
        hash = hash_float(hash_float(hash, box.min.y), box.max.y);
        hash = hash_u64(hash, part_kind(p, l->parts[i]));
        hash = hash_u64(hash_u64(hash, (uint64_t)cells.first_x), (uint64_t)cells.last_x);
        hash = hash_u64(hash_u64(hash, (uint64_t)cells.first_z), (uint64_t)cells.last_z);
    }
    return hash;
}

typedef struct look {
    uint64_t hash;
    uint32_t tile;
} look;

static int by_look(const void *one, const void *other) {
    const look *a = one, *b = other;
    return a->hash != b->hash ? (a->hash < b->hash ? -1 : 1) : (int)a->tile - (int)b->tile;
}

static bool find_twins(layout *l, uint32_t tile_count) {
    look *looks = malloc(tile_count * sizeof *looks);
    l->twins = calloc(tile_count, sizeof *l->twins);
    const bool made = looks && l->twins;
    for (uint32_t i = 0; made && i < tile_count; i++) looks[i] = (look){tile_looks(l, i), i};
    if (made) qsort(looks, tile_count, sizeof *looks, by_look);
    for (uint32_t i = 0, first = 0; made && i < tile_count; i++) {
        if (looks[i].hash != looks[first].hash) first = i;
        l->twins[looks[i].tile] = looks[first].tile;
        l->distinct_count += first == i;
    }
    free(looks);
    return made;
}

static float cell_count(cell_range c) {
    return (float)((c.last_x - c.first_x + 1) * (c.last_z - c.first_z + 1));
}

// From above, in cells.
static float part_area(const layout *l, uint32_t part) {
    const map_parts *p = map_get_parts(l->map);
    const map_triangle *t = triangle_of(p, part);
    const vec3 size = vec3_sub(part_bounds(p, part).max, part_bounds(p, part).min);
    const float area_m2 = t ? fabsf(nav_side(t->a, t->b, t->c)) / 2 : size.x * size.z;
    return area_m2 / (l->grid.cell_m * l->grid.cell_m);
}

// Recast compares each layer of a cell with every layer of the next.
static float tile_work(const layout *l, uint32_t tile) {
    if (l->twins[tile] != tile || l->starts[tile] == l->starts[tile + 1]) return 0;
    float filled = 0, floors = 0;
    bounds used = part_bounds(map_get_parts(l->map), l->parts[l->starts[tile]]);
    for (uint32_t i = l->starts[tile]; i < l->starts[tile + 1]; i++) {
        const bounds box = part_bounds(map_get_parts(l->map), l->parts[i]);
        const float cells = cell_count(layout_cells(l, tile, box));
        filled += cells;
        floors += float_min(cells, part_area(l, l->parts[i]));
        used = bounds_union(used, box);
    }
    const float layers = floors / float_max(cell_count(layout_cells(l, tile, used)), 1);
    return WORK_TO_FILL_A_CELL * (filled + (float)(side_cells(l) * side_cells(l))) +
           floors * (WORK_A_FLOOR_CELL + layers * WORK_A_PAIR_OF_LAYERS);
}

// How many times too much work the layout is.
static float excess(const layout *l, uint32_t tile_count) {
    float sum = 0, most = 0;
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        float work = tile_work(l, tile);
        sum += work;
        most = float_max(most, work);
    }
    return float_max(sum / MOST_WORK, most / MOST_WORK_A_TILE);
}

static void lay_grid(layout *l, const nav_walker *walker, float cell_m) {
    const bounds all = map_bounds(l->map);
    const float span_m = float_max(all.max.x - all.min.x, all.max.z - all.min.z);
    cell_m = float_max(cell_m, span_m / (TILES_A_SIDE * MOST_TILE_CELLS));
    l->tile_cells = (int)float_max(ceilf(span_m / cell_m / TILES_A_SIDE), FEWEST_TILE_CELLS);
    l->radius_cells = (int)ceilf(walker->radius / cell_m - 0.51f);
    l->border_cells = l->radius_cells + 3;
    // Levels are built to round numbers, which must not fall on the line between two cells.
    nav_grid *g = &l->grid;
    *g = (nav_grid){.x = all.min.x - 0.37f * cell_m,
                    .z = all.min.z - 0.37f * cell_m,
                    .tile_m = cell_m * (float)l->tile_cells,
                    .cell_m = cell_m};
    g->columns = 1 + (uint32_t)((all.max.x - g->x) / g->tile_m);
    g->rows = 1 + (uint32_t)((all.max.z - g->z) / g->tile_m);
}

// Lists what is in each tile, unless that alone is too much. False without memory.
static bool fill_grid(layout *l, float *too_much) {
    const uint32_t tile_count = l->grid.columns * l->grid.rows;
    *too_much = 4;
    if (!entries_fit(l)) return true;
    if (!list_parts(l, tile_count) || !find_twins(l, tile_count)) return false;
    *too_much = excess(l, tile_count);
    return true;
}

bool layout_create(layout *l, const map *m, const nav_walker *walker, float least_cell_m) {
    float cell_m = float_max(walker->radius / CELLS_A_RADIUS, FINEST_CELL_M), too_much;
    for (cell_m = float_max(cell_m, least_cell_m);;) {
        layout tried = {.map = m};
        lay_grid(&tried, walker, cell_m);
        const bool filled = fill_grid(&tried, &too_much);
        if (filled && too_much <= 1) {
            *l = tried;
            return true;
        }
        cell_m = tried.grid.cell_m * float_max(sqrtf(too_much), 1.1f);
        layout_free(&tried);
        if (!filled) return false;
    }
}

void layout_free(layout *l) {
    free(l->starts);
    free(l->parts);
    free(l->twins);
    *l = (layout){0};
}
