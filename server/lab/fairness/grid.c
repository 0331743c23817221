#include "grid.h"

#include "figures.h"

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

// Whether the step along an axis that led to this cell changed the hash.
static bool step_changed(const grid *g, size_t axis_index, const uint64_t *hashes, size_t index) {
    size_t stride = 1;
    for (size_t i = axis_index + 1; i < g->axis_count; i++) stride *= g->axes[i].series.count;
    return index / stride % g->axes[axis_index].series.count &&
           hashes[index] != hashes[index - stride];
}

// An axis has an effect if a step along it, from any cell, changes a key that the bench uses.
static bool note_effects(grid *g, const cell *c, const uint64_t *hashes, size_t index,
                         lockon_error *error) {
    for (size_t i = 0; i < g->axis_count; i++) {
        axis *a = &g->axes[i];
        key_facts facts;
        if (!grid_key_facts(g, a, c->weapon, &facts, error)) return false;
        a->has_effect |=
            !facts.is_idle && (step_changed(g, i, hashes, index) || a->series.count == 1);
    }
    return true;
}

void grid_note_trace(grid *g, size_t index, uint64_t trace) {
    g->traces[index] = trace;
    for (size_t i = 0; i < g->axis_count; i++)
        g->axes[i].has_mattered |= step_changed(g, i, g->traces, index);
}

bool grid_check(grid *g, lockon_error *error) {
    uint64_t hashes[MAX_CELLS];
    for (size_t i = 0; i < (size_t)grid_size(g); i++) {
        cell c;
        if (!grid_read(g, i, &c, error)) return false;
        duel_plan plan = plan_of(g, &c);
        if (!duel_check(&plan, &hashes[i], error) || !note_effects(g, &c, hashes, i, error))
            return false;
        g->routes |= routes_of_class(&g->settings, grid_class(g));
        g->controls |= controls_of_class(&g->settings, grid_class(g));
    }
    return true;
}

duel *grid_duel(grid *g, size_t index, cell *out, lockon_error *error) {
    if (!grid_read(g, index, out, error)) return NULL;
    duel_plan plan = plan_of(g, out);
    return duel_create(&plan, error);
}

bool grid_measure(const duel *d, trial_plan *plan, measured *out, lockon_error *error) {
    out->verdict = d->verdict;
    int32_t missed = figure_shots(d->weapon) - d->still.hits;
    out->full_damage = d->still.damage + (double)missed * d->weapon->damage;
    if (!duel_caveat(d, out->caveat, sizeof out->caveat)) *out->caveat = '\0';
    bool ok = trials_run(d, plan, &out->results, error);
    progress_clear(plan->progress);
    return ok;
}
