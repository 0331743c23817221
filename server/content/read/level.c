#include "level.h"

#include <stdlib.h>

#include "base/limits.h"
#include "document.h"
#include "keys/tables.h"
#include "math/hash.h"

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
    "map", "The map. Boxes, triangles and spawn points add to the file or the built-in map.",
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

static bool fail_at(const node *root, const char *key, const lockon_error *cause,
                    lockon_error *error) {
    bool reached;
    return node_fail(error, node_follow(root, key, &reached), key, "%s", cause->message);
}

static bool fail_at_file(const level *l, const node *root, lockon_error *cause,
                         lockon_error *error) {
    error_set(cause, "%s: %s", l->file, cause->message);
    return fail_at(root, "map.file", cause, error);
}

static uint64_t hash_parts(const level *l, const node *root) {
    const node *stated = node_get(root, "map");
    uint64_t hash = hash_u64(HASH_START, *l->file ? UINT64_MAX : l->built_in);
    hash = node_hash(hash_u64(hash, l->box_count), node_get(stated, "boxes"));
    hash = node_hash(hash_u64(hash, l->triangle_count), node_get(stated, "triangles"));
    return node_hash(hash_u64(hash, l->spawn_count), node_get(stated, "spawns"));
}

// `file` holds the bytes of the level's file, if it has one.
static bool build(const level *l, const node *root, const char *file, size_t size, map **out,
                  lockon_error *error) {
    const map_parts parts = {.triangles = l->triangles,
                             .boxes = l->boxes,
                             .spawns = l->spawns,
                             .triangle_count = l->triangle_count,
                             .box_count = l->box_count,
                             .spawn_count = l->spawn_count};
    lockon_error cause;
    bool empty = parts.triangle_count + parts.box_count == 0;
    if (file || l->built_in == BUILT_IN_ALWAYS || (l->built_in == BUILT_IN_IF_EMPTY && empty)) {
        map *base = file ? map_decode(file, size, &cause) : map_create_builtin(&cause);
        if (!base && file) return fail_at_file(l, root, &cause, error);
        *out = !base || (empty && !parts.spawn_count) ? base : map_extend(base, &parts, &cause);
        if (*out != base) map_destroy(base);
    } else {
        *out = map_create(&parts, &cause);
    }
    return *out || fail_at(root, "map", &cause, error);
}

bool level_build(const level *l, const node *root, map_filter *wanted, void *context, map **out,
                 lockon_error *error) {
    size_t size = 0;
    lockon_error cause;
    char *file = *l->file ? document_read_file(l->file, MAX_MAP_BYTES, &size, &cause) : NULL;
    if (*l->file && !file) return fail_at_file(l, root, &cause, error);
    bool skipped = wanted && !wanted(context, hash_bytes(hash_parts(l, root), file, size));
    bool ok = skipped || build(l, root, file, size, out, error);
    free(file);
    return ok;
}
