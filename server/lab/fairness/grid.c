#include "grid.h"

double grid_size(const grid *g) {
    double size = (double)g->weapons.count * (double)g->range_count;
    for (size_t i = 0; i < g->axis_count; i++) size *= (double)g->axes[i].series.count;
    return size;
}

const class_settings *grid_class(const grid *g) {
    return duel_class(&g->settings, g->class_name, NULL);
}

bool grid_read(grid *g, size_t index, cell *out, lockon_error *error) {
    *out = (cell){0};
    for (size_t i = g->axis_count; i-- > 0; index /= g->axes[i].series.count)
        out->values[i] = g->axes[i].series.values[index % g->axes[i].series.count];
    out->range_m = g->ranges_m[index % g->range_count];
    out->weapon = g->weapons.values[index / g->range_count];

    document_checkpoint saved = document_save(g->document);
    bool ok = true;
    for (size_t i = 0; ok && i < g->axis_count; i++) {
        char key[256];
        content_weapon_key(out->weapon, g->axes[i].key, key, sizeof key);
        ok = document_set(g->document, g->axes[i].flag_name, key, out->values[i], error);
    }
    ok = ok && content_arena(g->document, &g->settings, NULL, error);
    document_restore(g->document, saved);
    return ok;
}

bool grid_key_facts(const grid *g, const axis *a, const char *weapon, key_facts *out,
                    lockon_error *error) {
    char key[256];
    lockon_error cause;
    content_weapon_key(weapon, a->key, key, sizeof key);
    return content_key_facts(&g->settings, key, out, &cause) ||
           error_fail(error, "%s: %s: %s", a->flag_name, key, cause.message);
}

static duel_plan plan_of(const grid *g, const cell *c) {
    return (duel_plan){&g->settings, c->weapon, g->class_name, c->range_m};
}

// An axis has an effect if a step along it, from any cell, changes a key that the bench uses.
static bool note_effects(grid *g, const cell *c, const uint64_t *hashes, size_t index,
                         lockon_error *error) {
    size_t stride = 1;
    for (size_t i = g->axis_count; i-- > 0; stride *= g->axes[i].series.count) {
        axis *a = &g->axes[i];
        key_facts facts;
        if (!grid_key_facts(g, a, c->weapon, &facts, error)) return false;
        bool stepped = index / stride % a->series.count && hashes[index] != hashes[index - stride];
        a->has_effect |= !facts.is_idle && (stepped || a->series.count == 1);
    }
    return true;
}

bool grid_check(grid *g, lockon_error *error) {
    uint64_t hashes[MAX_CELLS];
    for (size_t i = 0; i < (size_t)grid_size(g); i++) {
        cell c;
        if (!grid_read(g, i, &c, error)) return false;
        duel_plan plan = plan_of(g, &c);
        if (!duel_check(&plan, &hashes[i], error) || !note_effects(g, &c, hashes, i, error))
            return false;
    }
    return true;
}

duel *grid_duel(grid *g, size_t index, cell *out, lockon_error *error) {
    if (!grid_read(g, index, out, error)) return NULL;
    duel_plan plan = plan_of(g, out);
    return duel_create(&plan, error);
}
