// lockon-lab plot: a scenario's paths, or a sweep's results, as SVG.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/quantity.h"
#include "charts.h"
#include "os/file.h"
#include "output.h"
#include "paths.h"
#include "scenario/load.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab plot";

enum { MAX_TAKES = 8, MAX_RESULTS_BYTES = 64 << 20 };

typedef struct request {
    const char *path, *output, *vary;
    bool laws, curves, heat_map, damage, has_end;
    double from_s, to_s;
    flag_list sets;
} request;

// Takes the scenario, which may be NULL after a failure.
static bool record(const request *r, scenario *s, take *out, lockon_error *error) {
    out->scenario = s;
    if (!s) return false;
    int32_t rate = (int32_t)s->settings.tick_rate;
    lockon_tick first = quantity_ticks(r->from_s, rate), end = quantity_ticks(r->to_s, rate);
    if (!r->has_end || end > s->duration_ticks) end = s->duration_ticks;
    if (first >= end)
        return error_fail(error, "--from must come before --to and the scenario's end");
    return tracks_record(s, first, end, &out->tracks, error);
}

// A weapon's key changes in each weapon that `plain` launched; with --laws, in those that steer.
static scenario *load_varied(const request *r, const take *plain, const char *key,
                             const char *value, lockon_error *error) {
    const settings *s = &plain->scenario->settings;
    bool launched[MAX_WEAPONS] = {false}, changed = false;
    for (size_t i = 0; i < plain->tracks.count; i++)
        launched[plain->tracks.items[i].weapon] |= plain->tracks.items[i].is_projectile;
    document *d = load_scenario_document(r->path, &r->sets, error);
    bool ok = d != NULL;
    for (uint32_t i = 0; ok && i < (s->weapon_count ? s->weapon_count : 1); i++) {
        char whole[256];
        content_weapon_key(s->weapons[i].name, key, whole, sizeof whole);
        bool applies = launched[i] && (!r->laws || s->weapons[i].guidance.law != LAW_NONE);
        if (!applies && strcmp(whole, key) != 0) continue;
        ok = document_set(d, "--vary", whole, value, error);
        changed = true;
    }
    if (ok && changed) return scenario_read(d, error);
    if (ok)
        error_set(error, "%s launches no %sprojectile whose %s could vary", r->path,
                  r->laws ? "guided " : "", key);
    document_destroy(d);
    return NULL;
}

// The unit that a bare number has for this key, if the value is one; otherwise "".
static const char *implied_unit(const settings *s, const char *key, const char *value) {
    char whole[256];
    key_facts facts;
    quantity q;
    content_weapon_key(s->weapons[0].name, key, whole, sizeof whole);
    bool is_bare = quantity_split(value, &q, NULL) && !*q.unit;
    if (!is_bare || !content_key_facts(s, whole, &facts, NULL) || !facts.unit) return "";
    return strcmp(facts.unit, "%") == 0 ? "" : facts.unit;
}

// `takes[0]` is the scenario as it is written, and its variations follow.
static bool record_variations(const request *r, take *takes, size_t *count, lockon_error *error) {
    char key[128];
    series values;
    const char *text = split_assignment(
        "--vary", r->laws ? "law=none,pursuit,intercept,pn" : r->vary, key, sizeof key, error);
    if (!text || !series_parse(key, text, &values, error)) return false;
    if (values.count < 2 || values.count > MAX_TAKES)
        return error_fail(error, "--vary: 2 to %d values fit side by side", MAX_TAKES);
    for (*count = 0; *count < values.count; ++*count) {
        take *t = &takes[1 + *count];
        const char *value = values.values[*count];
        const char *unit = implied_unit(&takes->scenario->settings, key, value);
        snprintf(t->title, sizeof t->title, "%s: %s%s%s", key, value, *unit ? " " : "", unit);
        if (!record(r, load_varied(r, takes, key, value, error), t, error)) return false;
    }
    return true;
}

static bool plot_scenario(const request *r, FILE *out, lockon_error *error) {
    take takes[1 + MAX_TAKES] = {0};
    bool varies = r->laws || r->vary;
    size_t count = 1;
    bool ok = record(r, load_scenario(r->path, &r->sets, error), takes, error) &&
              (!varies || record_variations(r, takes, &count, error));
    const char *slash = strrchr(r->path, '/');
    if (ok) paths_draw(out, slash ? slash + 1 : r->path, takes + varies, count);
    for (size_t i = 0; i <= MAX_TAKES; i++) {
        tracks_free(&takes[i].tracks);
        scenario_destroy(takes[i].scenario);
    }
    return ok;
}

static bool plot_sweep(const request *r, FILE *out, lockon_error *error) {
    static results all;
    size_t size;
    const char *path = strcmp(r->path, "-") == 0 ? "/dev/stdin" : r->path;
    char *text = file_read(path, MAX_RESULTS_BYTES, &size, error);
    bool ok = text && results_parse(&all, path, text, size, error) &&
              (r->curves ? charts_draw_curves : charts_draw_heat_map)(out, &all, r->damage, error);
    free(all.rows);
    free(text);
    return ok;
}

// Opens only a regular file, since what is taken from a pipe would be missing later.
static bool holds_a_sweep(const char *path) {
    static const char opening[] = "{\"weapon\":";
    char start[sizeof opening];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return strcmp(path, "-") == 0;
    bool matches = fgets(start, sizeof start, file) && strcmp(start, opening) == 0;
    fclose(file);
    return matches;
}

int verb_plot(int argc, char **argv) {
    request r = {0};
    const flag flags[] = {
        {"output", "FILE", "Where the SVG goes [standard output]", .text = &r.output},
        {"laws", NULL, "The scenario under each guidance law, side by side", .on = &r.laws},
        {"vary", "KEY=A,B,C", "The same for the values of any key", .text = &r.vary},
        {"from", "D", "Leave out what happens before this", .seconds = &r.from_s, .max = 3600},
        {"to", "D", "Leave out what happens after this", .seconds = &r.to_s, .max = 3600,
         .given = &r.has_end},
        SET_FLAG(&r.sets),
        {"curves", NULL, "Draw a sweep's hit rates as curves [the default for one]",
         .on = &r.curves},
        {"heat-map", NULL, "Draw a sweep of two things as a heat map", .on = &r.heat_map},
        {"damage", NULL, "Draw its expected damage in place of the hit rate", .on = &r.damage},
        {0},
    };
    const usage u = {
        NAME,
        "FILE",
        "Draws a scenario's paths from above and from the side, or a sweep's results.",
        "FILE is a scenario, or what `sweep --json` printed; - reads a sweep from a pipe.",
        flags,
        1,
        1};
    r.path = flags_parse(&u, argc, argv).items[0];
    if (!r.laws && !r.vary && !r.heat_map && (r.damage || holds_a_sweep(r.path))) r.curves = true;
    bool is_sweep = r.curves || r.heat_map;
    if (r.laws + !!r.vary + r.curves + r.heat_map > 1)
        return program_fail(NAME, EXIT_USAGE, "choose one of --laws, --vary, --curves, --heat-map");
    if (r.damage && !is_sweep) return program_fail(NAME, EXIT_USAGE, "--damage goes with a sweep");
    if (is_sweep && (r.sets.count || r.has_end || r.from_s > 0))
        return program_fail(NAME, EXIT_USAGE, "--set, --from and --to go with a scenario");

    lockon_error error;
    memory_file file;
    if (!memory_file_open(&file, &error))
        return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    if (!(is_sweep ? plot_sweep : plot_scenario)(&r, file.stream, &error)) {
        free(memory_file_close(&file, NULL));
        return program_fail(NAME, EXIT_USAGE, "%s", error.message);
    }
    if (!memory_file_save(&file, r.output, &error))
        return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    return program_finish_output(NAME);
}
