#include "survey.h"

#include <stdio.h>
#include <stdlib.h>

#include "bake/bake.h"
#include "base/names.h"
#include "os/file.h"
#include "output.h"
#include "plot/floor_plan.h"
#include "scenario/load.h"
#include "sim/walkers.h"

static char NAME[] = "lockon-lab map info";

enum { ISLANDS_LISTED = 8 };

void survey_print_parts(const map *m) {
    const map_parts *p = map_get_parts(m);
    const bounds b = map_bounds(m);
    size_t triangles[NAME_LIST_COUNT(LOCKON_SURFACES)] = {0};
    for (size_t i = 0; i < p->triangle_count; i++) triangles[p->triangles[i].kind]++;
    printf("triangles: %zu (", p->triangle_count);
    for (uint32_t kind = 0; kind < surface_names.count; kind++)
        printf("%s%zu %s", kind ? ", " : "", triangles[kind], name_of(&surface_names, kind));
    printf(")\nboxes: %zu\n", p->box_count);
    printf("bounds: [%g, %g, %g] to [%g, %g, %g] m\n", b.min.x + 0, b.min.y + 0, b.min.z + 0,
           b.max.x + 0, b.max.y + 0, b.max.z + 0);
    printf("spawn points: %zu\n", p->spawn_count);
}

void survey_warn_of_spawns(const map *m) {
    enum { MOST_WARNINGS = 10 };
    const map_parts *p = map_get_parts(m);
    if (p->spawn_count == 0)
        fputs("note: no spawn points, so the server spreads its own over the largest floor; to "
              "choose them, name objects `spawn` or set map.spawns\n",
              stderr);
    size_t faulty = 0;
    for (size_t i = 0; i < p->spawn_count; i++) {
        const vec3 feet = p->spawns[i].position;
        const capsule chest = {{feet.x, feet.y + 1, feet.z}, 0.3f, 1};
        const vec3 depths = {feet.x, map_bounds(m).min.y - 1, feet.z};
        const char *fault = map_overlaps(m, chest, MAP_SOLID)    ? "is in a wall"
                            : map_overlaps(m, chest, MAP_HAZARD) ? "is in a hazard"
                            : !map_blocked(m, chest.centre, depths, MAP_SOLID)
                                ? "has no ground below it; is the up axis right?"
                                : NULL;
        if (fault && faulty++ < MOST_WARNINGS)
            fprintf(stderr, "warning: the spawn point at [%g, %g, %g] %s\n", feet.x, feet.y, feet.z,
                    fault);
    }
    if (faulty > MOST_WARNINGS)
        fprintf(stderr, "warning: and %zu more spawn points\n", faulty - MOST_WARNINGS);
}

typedef struct request {
    const char *map_path, *settings_name, *class_name, *svg_path;
    flag_list sets;
} request;

typedef struct survey {
    settings settings;
    map *map;
    navigation *navigation;
    const class_settings *class;
    const nav_mesh *mesh;
    map_spawn chosen[MAX_NAV_SPAWNS];
    const map_spawn *spawns; // the map's, or else those
    size_t spawn_count;
} survey;

typedef struct island {
    float area_m2;
    bounds box;
    uint32_t flags;
} island;

static int by_area(const void *one, const void *other) {
    const island *a = one, *b = other;
    return (a->area_m2 < b->area_m2) - (a->area_m2 > b->area_m2);
}

static void print_island(const island *it) {
    const char *access = it->flags & NAV_HAZARD           ? "a hazard"
                         : !(it->flags & NAV_FROM_SPAWNS) ? "out of reach"
                         : it->flags & NAV_TO_SPAWNS      ? "in reach"
                                                          : "in reach, with no way back";
    printf("  %.0f m2 from [%.1f, %.1f, %.1f] to [%.1f, %.1f, %.1f], %s\n", it->area_m2,
           it->box.min.x, it->box.min.y, it->box.min.z, it->box.max.x, it->box.max.y, it->box.max.z,
           access);
}

static bool print_floor(const nav_mesh *m, lockon_error *error) {
    island *islands = calloc(m->island_count + 1, sizeof *islands);
    if (!islands) return error_fail(error, "out of memory");
    double walkable_m2 = 0, in_reach_m2 = 0;
    for (const nav_polygon *p = m->polygons; p < m->polygons + m->polygon_count; p++) {
        island *it = &islands[p->island];
        const float area_m2 = nav_polygon_area_m2(p);
        *it = (island){it->area_m2 + area_m2,
                       it->area_m2 > 0 ? bounds_union(it->box, p->box) : p->box, p->flags};
        if (p->flags & NAV_HAZARD) continue;
        walkable_m2 += area_m2;
        if (p->flags & NAV_FROM_SPAWNS) in_reach_m2 += area_m2;
    }
    printf("walkable area: %.0f m2, of which %.0f m2 can be reached from the spawn points\n",
           walkable_m2, in_reach_m2);
    uint32_t moves[NAV_MOVES] = {0};
    for (uint32_t i = 0; i < m->portal_count; i++) moves[m->portals[i].move]++;
    printf("links: %u drops, %u jumps\n", moves[NAV_DROP], moves[NAV_JUMP] + moves[NAV_SUPER_JUMP]);
    printf("islands: %u\n", m->island_count);
    qsort(islands, m->island_count, sizeof *islands, by_area);
    for (uint32_t i = 0; i < m->island_count && i < ISLANDS_LISTED; i++) print_island(&islands[i]);
    if (m->island_count > ISLANDS_LISTED)
        printf("  and %u smaller\n", m->island_count - ISLANDS_LISTED);
    free(islands);
    return true;
}

// Chosen points are shown as two teams share them.
static void gather_spawns(survey *s) {
    s->spawns = map_get_parts(s->map)->spawns;
    s->spawn_count = map_get_parts(s->map)->spawn_count;
    if (s->spawn_count) return;
    const nav_mesh *first = s->navigation->meshes;
    for (uint32_t i = 0; i < first->spawn_count; i++)
        s->chosen[i] = (map_spawn){first->spawns[i].position, first->spawns[i].yaw_deg, 0};
    for (uint32_t team = 1; first->spawn_count > 1 && team <= 2; team++) {
        const nav_stretch own = nav_team_spawns(first, team, 2);
        for (uint32_t i = 0; i < own.count; i++) s->chosen[own.first + i].team = team;
    }
    s->spawns = s->chosen;
    s->spawn_count = first->spawn_count;
}

static void print_spawns(const survey *s) {
    if (s->spawns == s->chosen) printf("chosen spawn points: %zu\n", s->spawn_count);
    for (const map_spawn *at = s->spawns; at < s->spawns + s->spawn_count; at++)
        printf(s->spawns == s->chosen ? "  [%.1f, %.1f, %.1f] yaw %.0f team %u\n"
                                      : "  [%g, %g, %g] yaw %g team %u\n",
               at->position.x, at->position.y, at->position.z, at->yaw_deg, at->team);
}

static bool draw(const survey *s, const request *r, lockon_error *error) {
    char subtitle[2 * LOCKON_NAME_BYTES + 64];
    snprintf(subtitle, sizeof subtitle,
             "Where the class %s can walk, from above. X runs right and Z down, in metres.",
             s->class->name);
    const char *title = r->map_path ? r->map_path : r->settings_name;
    memory_file file;
    if (!memory_file_open(&file, error)) return false;
    file.failed = !floor_plan_draw(
        file.stream, &(floor_plan){title, subtitle, s->map, s->mesh, s->spawns, s->spawn_count});
    return memory_file_save(&file, r->svg_path, error);
}

static bool read_map(const char *path, map **out, lockon_error *error) {
    size_t size;
    char *bytes = file_read(path, MAX_MAP_BYTES, &size, error);
    if (!bytes) return false;
    *out = map_decode(bytes, size, error);
    free(bytes);
    return *out || error_fail(error, "%s: %s", path, error->message);
}

static bool load(survey *s, const request *r, lockon_error *error) {
    if (!load_arena(r->settings_name, &r->sets, &s->settings, r->map_path ? NULL : &s->map,
                    error) ||
        (r->map_path && !read_map(r->map_path, &s->map, error)))
        return false;
    const int index = r->class_name ? settings_find_class(&s->settings, r->class_name)
                                    : (int)settings_default_class(&s->settings);
    if (index < 0) return error_fail(error, "there is no class \"%s\"", r->class_name);
    s->class = &s->settings.classes[index];
    return true;
}

// As in a match, the default class chooses the floor.
static bool bake(survey *s, lockon_error *error) {
    const nav_walker walkers[] = {
        class_walker(&s->settings, settings_default_class(&s->settings)),
        class_walker(&s->settings, (uint32_t)(s->class - s->settings.classes))};
    const uint32_t count = nav_walkers_equal(walkers[0], walkers[1]) ? 1 : 2;
    const bake_options options = {.progress = bake_print_progress, .context = NAME};
    if (!(s->navigation = bake_navigation(s->map, walkers, count, &options, error))) return false;
    s->mesh = &s->navigation->meshes[count - 1];
    gather_spawns(s);
    return true;
}

static bool report(survey *s, const request *r, lockon_error *error) {
    if (!bake(s, error)) return false;
    survey_print_parts(s->map);
    print_spawns(s);
    printf("class: %s, %g m wide and %g m tall, measured in cells of %.2g m\n", s->class->name,
           2 * s->class->body.radius, s->class->body.height, s->mesh->grid.cell_m);
    if (!print_floor(s->mesh, error)) return false;
    survey_warn_of_spawns(s->map);
    if (!s->mesh->spawn_count)
        fprintf(stderr, "warning: the class %s has no floor to walk on\n", s->class->name);
    return !r->svg_path || draw(s, r, error);
}

int verb_map_info(int argc, char **argv) {
    request r = {0};
    const flag flags[] = {
        {"svg", "FILE", "Draw a floor plan", .text = &r.svg_path},
        {"settings", "SETTINGS", "A file or preset with the classes and, without MAP, the map",
         .text = &r.settings_name},
        {"class", "NAME", "Whose body to measure with [the default class]", .text = &r.class_name},
        SET_FLAG(&r.sets),
        {0},
    };
    const usage u = {.name = NAME,
                     .operands = "[MAP]",
                     .summary = "Checks a map, and says what is in it and where a class can walk.",
                     .flags = flags,
                     .max_operands = 1};
    const flag_list operands = flags_parse(&u, argc, argv);
    r.map_path = operands.count ? operands.items[0] : NULL;
    if (!r.map_path && !r.settings_name)
        return program_fail(NAME, EXIT_USAGE, "name a MAP file, or give --settings");
    if (r.svg_path &&
        (file_is_same(r.svg_path, r.map_path) || file_is_same(r.svg_path, r.settings_name)))
        return program_fail(NAME, EXIT_USAGE, "--svg would overwrite %s", r.svg_path);
    survey *s = calloc(1, sizeof *s);
    if (!s) return program_fail(NAME, EXIT_FAILED, "out of memory");
    lockon_error error;
    const int code = !load(s, &r, &error)     ? EXIT_USAGE
                     : !report(s, &r, &error) ? EXIT_FAILED
                                              : EXIT_OK;
    navigation_release(s->navigation);
    map_destroy(s->map);
    free(s);
    return code == EXIT_OK ? code : program_fail(NAME, code, "%s", error.message);
}
