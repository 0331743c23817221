#include "grid.h"

double grid_size(const grid *g) {
    double size = (double)g->weapons.count * (double)g->range_count;
    for (size_t i = 0; i < g->axis_count; i++) size *= (double)g->axes[i].series.count;
    return size;
}

bool grid_read(grid *g, size_t index, cell *out, lockon_error *error) {
    *out = (cell){0};
    for (size_t i = g->axis_count; i-- > 0; index /= g->axes[i].series.count)
        out->values[i] = g->axes[i].series.values[index % g->axes[i].series.count];
    out->range_m = g->ranges_m[index % g->range_count];
    out->weapon = g->weapons.values[index / g->range_count];

    document_mark mark = document_save(g->document);
    bool ok = true;
    for (size_t i = 0; ok && i < g->axis_count; i++) {
        char key[256];
        content_weapon_key(out->weapon, g->axes[i].key, key, sizeof key);
        ok = document_set(g->document, g->axes[i].flag_name, key, out->values[i], error);
    }
    ok = ok && content_arena(g->document, &g->settings, NULL, error);
    document_restore(g->document, mark);
    return ok;
}

duel *grid_duel(grid *g, size_t index, cell *out, lockon_error *error) {
    if (!grid_read(g, index, out, error)) return NULL;
    return duel_create(&(duel_plan){&g->settings, out->weapon, g->class_name, out->range_m}, error);
}
