#include "level.h"

#include <stdlib.h>

#include "common/limits.h"
#include "document.h"
#include "tables.h"

#define POINT(key, member, help) \
    KEY_VEC3(key, member, KEY_REQUIRED, -MAX_MAP_EXTENT_M, MAX_MAP_EXTENT_M, help)
#define SURFACE \
    KEY_ENUM("kind", kind, "wall", &surface_names, "What it does to movement and sight.")

static bool check_box(void *owner, key_fault *fault) {
    const map_box *box = owner;
    return (box->min.x <= box->max.x && box->min.y <= box->max.y && box->min.z <= box->max.z) ||
           key_fail(fault, "max", "must be at least min on every axis");
}

#define KEY_OWNER map_box
static const key_table box_keys = {KEY_ROWS(POINT("min", min, "The lowest corner."),
                                            POINT("max", max, "The highest corner."), SURFACE),
                                   .check = check_box};
#undef KEY_OWNER

#define KEY_OWNER map_triangle
static const key_table triangle_keys = {KEY_ROWS(POINT("a", a, "The first corner."),
                                                 POINT("b", b, "The second corner."),
                                                 POINT("c", c, "The third corner."), SURFACE)};
#undef KEY_OWNER

#define KEY_OWNER map_spawn
static const key_table spawn_keys = {
    KEY_ROWS(POINT("position", position, "Where the feet are."),
             KEY_DEGREES("yaw", yaw_deg, "0", -360, 360, "0 faces +X and 90 faces +Z."),
             KEY_INTEGER("team", team, "any", 1, MAX_TEAMS, "The team's number in `match.teams`.",
                         KEY_WORD("any", LOCKON_NO_TEAM)))};
#undef KEY_OWNER

#define KEY_OWNER level
const key_table level_keys = {KEY_ROWS(KEY_GROUP(
    "map", "The level. Boxes, triangles and spawn points add to the file or the built-in map.",
    KEY_ENUM("builtIn", built_in, "never", KEY_NAMES("never", "ifEmpty", "always"),
             "When the built-in map serves, if there is no file. The built-in arena says "
             "`ifEmpty`: until there are boxes or triangles."),
    KEY_PATH("file", file, KEY_UNSET, "A file from `lockon-lab map import`."),
    KEY_ALLOCATED_LIST("boxes", boxes, box_count, MAX_MAP_BOXES, &box_keys,
                       "Solid boxes along the axes."),
    KEY_ALLOCATED_LIST("triangles", triangles, triangle_count, MAX_MAP_TRIANGLES, &triangle_keys,
                       "Two-sided triangles."),
    KEY_ALLOCATED_LIST("spawns", spawns, spawn_count, MAX_MAP_SPAWNS, &spawn_keys,
                       "Spawn points.")))};
#undef KEY_OWNER

static map *read_map_file(const char *path, lockon_error *error) {
    size_t size;
    char *bytes = document_read_file(path, MAX_MAP_BYTES, &size, error);
    map *m = bytes ? map_decode(bytes, size, error) : NULL;
    if (!m) error_set(error, "%s: %s", path, error->message);
    free(bytes);
    return m;
}

static map *fail_at(const node *root, const char *key, const lockon_error *cause,
                    lockon_error *error) {
    bool reached;
    node_fail(error, node_follow(root, key, &reached), key, "%s", cause->message);
    return NULL;
}

map *level_build(const level *l, const node *root, lockon_error *error) {
    const map_parts parts = {.triangles = l->triangles,
                             .boxes = l->boxes,
                             .spawns = l->spawns,
                             .triangle_count = l->triangle_count,
                             .box_count = l->box_count,
                             .spawn_count = l->spawn_count};
    lockon_error cause;
    map *built;
    bool empty = parts.triangle_count + parts.box_count == 0;
    if (*l->file || l->built_in == BUILT_IN_ALWAYS || (l->built_in == BUILT_IN_IF_EMPTY && empty)) {
        map *base = *l->file ? read_map_file(l->file, &cause) : map_create_builtin(&cause);
        if (!base) return fail_at(root, *l->file ? "map.file" : "map", &cause, error);
        if (empty && !parts.spawn_count) return base;
        built = map_extend(base, &parts, &cause);
        map_destroy(base);
    } else {
        built = map_create(&parts, &cause);
    }
    return built ? built : fail_at(root, "map", &cause, error);
}
