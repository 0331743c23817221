#include "storeys.h"

#include <stdlib.h>
#include <string.h>

#define MOST_HIDDEN_SHARE 0.015f // of all the floor, in one storey

enum { CELLS = 256 }; // on a side of the picture in which overlaps are counted

static float height_of(const nav_polygon *p) {
    return (p->box.min.y + p->box.max.y) / 2;
}

static int by_height(const void *one, const void *other, void *polygons) {
    const uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    const nav_polygon *all = polygons;
    const float rise = height_of(&all[a]) - height_of(&all[b]);
    return rise != 0 ? (rise < 0 ? -1 : 1) : (int)a - (int)b;
}

// Marks the cells under a polygon, and returns the area of those that were marked already.
static float paint(bool *cells, bounds box, const nav_polygon *p) {
    const float cell_m = float_max(box.max.x - box.min.x, box.max.z - box.min.z) / (CELLS - 1);
    const vec3 low = vec3_sub(p->box.min, box.min), high = vec3_sub(p->box.max, box.min);
    float hidden_m2 = 0;
    for (int z = (int)(low.z / cell_m); z <= (int)(high.z / cell_m); z++) {
        for (int x = (int)(low.x / cell_m); x <= (int)(high.x / cell_m); x++) {
            const vec3 at = {box.min.x + ((float)x + 0.43f) * cell_m, 0,
                             box.min.z + ((float)z + 0.57f) * cell_m};
            const vec3 nearest = nav_polygon_nearest(p, at);
            if (nearest.x != at.x || nearest.z != at.z) continue;
            hidden_m2 += cells[z * CELLS + x] ? cell_m * cell_m : 0;
            cells[z * CELLS + x] = true;
        }
    }
    return hidden_m2;
}

// Where the storey that starts at `first` in the order ends.
static uint32_t find_end(const storeys *s, const nav_mesh *m, uint32_t first, float allowed_m2,
                         bool *cells) {
    memset(cells, 0, (size_t)CELLS * CELLS);
    for (uint32_t end = first; end < m->polygon_count; end++) {
        const nav_polygon *p = &m->polygons[s->order[end]];
        if (s->of[s->order[end]] == NO_STOREY || (allowed_m2 -= paint(cells, s->box, p)) >= 0)
            continue;
        // The floor that this polygon is part of goes to the next storey whole.
        while (end > first + 1 && height_of(&m->polygons[s->order[end - 1]]) > height_of(p) - 0.5f)
            end--;
        return end;
    }
    return m->polygon_count;
}

static void add_storey(storeys *s, const nav_mesh *m, uint32_t first, uint32_t end) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = first; i < end; i++) {
        if (s->of[s->order[i]] == NO_STOREY) continue;
        s->of[s->order[i]] = (uint8_t)s->count;
        low = float_min(low, height_of(&m->polygons[s->order[i]]));
        high = float_max(high, height_of(&m->polygons[s->order[i]]));
    }
    if (low > high) return;
    s->low_y[s->count] = low;
    s->high_y[s->count++] = high;
}

bool storeys_find(storeys *s, const nav_mesh *m) {
    *s = (storeys){.order = malloc((m->polygon_count + 1) * sizeof *s->order),
                   .of = calloc(m->polygon_count + 1, 1)};
    bool *cells = malloc((size_t)CELLS * CELLS);
    const bool made = s->order && s->of && cells;
    float area_m2 = 0;
    for (uint32_t i = 0; made && i < m->polygon_count; i++) {
        const nav_polygon *p = &m->polygons[s->order[i] = i];
        s->box = i ? bounds_union(s->box, p->box) : p->box;
        s->of[i] = m->spawn_count && !(p->flags & NAV_FROM_SPAWNS) ? NO_STOREY : 0;
        area_m2 += s->of[i] == NO_STOREY ? 0 : nav_polygon_area_m2(p);
    }
    if (made) qsort_r(s->order, m->polygon_count, sizeof *s->order, by_height, m->polygons);
    for (uint32_t first = 0, end; made && first < m->polygon_count; first = end) {
        end = s->count + 1 == MAX_STOREYS
                  ? m->polygon_count
                  : find_end(s, m, first, MOST_HIDDEN_SHARE * area_m2, cells);
        add_storey(s, m, first, end);
    }
    s->count += s->count == 0;
    free(cells);
    return made;
}

void storeys_free(storeys *s) {
    free(s->order);
    free(s->of);
}
