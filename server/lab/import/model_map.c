// From a scene's tree of objects to the triangles and spawn points of a map.
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "math/trig.h"
#include "model.h"
#include "model_names.h"

// An object named as a spawn and no larger than this marks one; a larger one is a spawn room.
#define LARGEST_MARKER_M 3.f

enum { MAX_NESTING = 256 };

typedef struct aiMatrix4x4 matrix;

typedef struct gathering {
    const struct aiScene *scene;
    map_triangle *triangles;
    map_spawn *spawns; // with a NaN yaw until they are turned to face the middle
    size_t triangle_count, spawn_count;
    model_skipped *skipped;
    lockon_error *error;
} gathering;

static vec3 transformed(const matrix *m, struct aiVector3D v) {
    aiTransformVecByMatrix4(&v, m);
    return (vec3){v.x, v.y, v.z};
}

static bool check_vertices(const gathering *g, const struct aiMesh *mesh, const matrix *to_map,
                           const char *name) {
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        vec3 p = transformed(to_map, mesh->mVertices[i]);
        if (!vec3_is_finite(p))
            return error_fail(g->error, "object \"%s\" has a vertex that is NaN or infinite", name);
        float farthest = float_max(fabsf(p.x), float_max(fabsf(p.y), fabsf(p.z)));
        if (farthest > MAX_MAP_EXTENT_M)
            return error_fail(g->error,
                              "object \"%s\" reaches %g m from the origin, and the limit is %d m; "
                              "a model in centimetres needs --scale 0.01",
                              name, farthest, MAX_MAP_EXTENT_M);
    }
    return true;
}

static bool add_mesh(gathering *g, const struct aiMesh *mesh, const matrix *to_map,
                     lockon_surface kind) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *corner = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices != 3) {
            g->skipped->points_and_lines++;
            continue;
        }
        map_triangle t = {transformed(to_map, mesh->mVertices[corner[0]]),
                          transformed(to_map, mesh->mVertices[corner[1]]),
                          transformed(to_map, mesh->mVertices[corner[2]]), kind};
        if (!map_triangle_has_area(&t))
            g->skipped->degenerate_triangles++;
        else if (g->triangle_count < MAX_MAP_TRIANGLES)
            g->triangles[g->triangle_count++] = t;
        else
            return error_fail(g->error,
                              "the model has more than %d triangles, which is the limit; export a "
                              "simpler one, or put `ignore` in the names of decorations",
                              MAX_MAP_TRIANGLES);
    }
    return true;
}

// A mirrored or inside-out mesh has a negative volume, and nothing would count as inside it.
static void turn_outwards(map_triangle *triangles, size_t count) {
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        const map_triangle *t = &triangles[i];
        vec3 cross = vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a));
        volume += vec3_dot(vec3_sub(t->a, triangles[0].a), cross);
    }
    for (size_t i = 0; volume < 0 && i < count; i++) {
        map_triangle *t = &triangles[i];
        *t = (map_triangle){t->a, t->c, t->b, t->kind};
    }
}

static bool add_spawn(gathering *g, vec3 feet, object_role role) {
    if (g->spawn_count == MAX_MAP_SPAWNS)
        return error_fail(g->error, "the model has more than %d spawn points", MAX_MAP_SPAWNS);
    g->spawns[g->spawn_count++] = (map_spawn){feet, role.has_yaw ? role.yaw_deg : NAN, role.team};
    return true;
}

static bounds bounds_of(const map_triangle *triangles, size_t count) {
    bounds b = {triangles[0].a, triangles[0].a};
    for (const map_triangle *t = triangles; t < triangles + count; t++)
        b = bounds_union(b, (bounds){vec3_min(t->a, vec3_min(t->b, t->c)),
                                     vec3_max(t->a, vec3_max(t->b, t->c))});
    return b;
}

// Replaces the triangles from `first` on with a spawn point under them, if they are small enough.
static bool take_as_marker(gathering *g, size_t first, object_role role) {
    bounds b = bounds_of(g->triangles + first, g->triangle_count - first);
    vec3 size = vec3_sub(b.max, b.min), middle = vec3_lerp(b.min, b.max, 0.5f);
    if (float_max(size.x, float_max(size.y, size.z)) > LARGEST_MARKER_M) return true;
    g->triangle_count = first;
    return add_spawn(g, (vec3){middle.x, b.min.y, middle.z}, role);
}

static bool add_own_meshes(gathering *g, const struct aiNode *node, const matrix *to_map,
                           object_role role) {
    const size_t first = g->triangle_count;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = g->scene->mMeshes[node->mMeshes[i]];
        if (!check_vertices(g, mesh, to_map, node->mName.data) ||
            !add_mesh(g, mesh, to_map, role.kind))
            return false;
    }
    if (!(1u << role.kind & MAP_SOLID))
        turn_outwards(g->triangles + first, g->triangle_count - first);
    return true;
}

// Assimp names the root of an OBJ after the file, and a glTF node without a name by its index.
static const char *object_name(const gathering *g, const struct aiNode *node) {
    if (node == g->scene->mRootNode && strcasestr(node->mName.data, ".obj")) return "";
    const bool unnamed = node->mName.length == 0 || strncmp(node->mName.data, "nodes[", 6) == 0;
    return unnamed && node->mNumMeshes ? g->scene->mMeshes[node->mMeshes[0]]->mName.data
                                       : node->mName.data;
}

static bool add_object(gathering *g, const struct aiNode *node, matrix to_map,
                       object_role inherited, int depth) {
    const char *name = object_name(g, node);
    if (depth > MAX_NESTING)
        return error_fail(g->error, "objects are nested more than %d deep", MAX_NESTING);
    const object_role role = role_from_name(inherited, name);
    if (role.ignored) {
        g->skipped->ignored_objects++;
        return true;
    }
    aiMultiplyMatrix4(&to_map, &node->mTransformation);
    const size_t first_triangle = g->triangle_count, first_spawn = g->spawn_count;
    if (!add_own_meshes(g, node, &to_map, role)) return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_object(g, node->mChildren[i], to_map, role, depth + 1)) return false;
    if (!role.spawn || g->spawn_count > first_spawn) return true;
    // The crates of a spawn room are no markers: an object with a shape must say so itself.
    if (g->triangle_count > first_triangle)
        return !role_from_name((object_role){0}, name).spawn ||
               take_as_marker(g, first_triangle, role);
    if (node->mNumMeshes == 0)
        return add_spawn(g, transformed(&to_map, (struct aiVector3D){0}), role);
    const struct aiMesh *points = g->scene->mMeshes[node->mMeshes[0]];
    // Its point was counted as skipped, and is of use after all.
    if (points->mNumFaces && points->mFaces[0].mNumIndices < 3) g->skipped->points_and_lines--;
    return add_spawn(g, transformed(&to_map, points->mVertices[0]), role);
}

static matrix to_metres_y_up(model_options options) {
    const float s = options.scale;
    switch (options.up) {
    case MODEL_X_UP: return (matrix){.a2 = -s, .b1 = s, .c3 = s, .d4 = 1};
    case MODEL_Z_UP: return (matrix){.a1 = s, .b3 = s, .c2 = -s, .d4 = 1};
    default: return (matrix){.a1 = s, .b2 = s, .c3 = s, .d4 = 1};
    }
}

static map *gather(gathering *g, model_options options) {
    const struct aiNode *root = g->scene->mRootNode;
    if (!add_object(g, root, to_metres_y_up(options), (object_role){0}, 0)) return NULL;
    if (g->triangle_count == 0) {
        error_set(g->error, "the model is empty: it has no triangles to use (%zu are degenerate)",
                  g->skipped->degenerate_triangles);
        return NULL;
    }
    bounds all = bounds_of(g->triangles, g->triangle_count);
    for (map_spawn *s = g->spawns; s < g->spawns + g->spawn_count; s++)
        if (isnan(s->yaw_deg))
            s->yaw_deg = vec3_yaw(vec3_sub(vec3_lerp(all.min, all.max, 0.5f), s->position));
    return map_create(&(map_parts){.triangles = g->triangles,
                                   .triangle_count = g->triangle_count,
                                   .spawns = g->spawns,
                                   .spawn_count = g->spawn_count},
                      g->error);
}

map *model_to_map(const struct aiScene *scene, model_options options, model_skipped *skipped,
                  lockon_error *error) {
    *skipped = (model_skipped){0};
    gathering g = {.scene = scene,
                   .triangles = malloc(MAX_MAP_TRIANGLES * sizeof *g.triangles),
                   .spawns = malloc(MAX_MAP_SPAWNS * sizeof *g.spawns),
                   .skipped = skipped,
                   .error = error};
    map *m = NULL;
    if (g.triangles && g.spawns)
        m = gather(&g, options);
    else
        error_set(error, "out of memory");
    free(g.triangles);
    free(g.spawns);
    return m;
}
